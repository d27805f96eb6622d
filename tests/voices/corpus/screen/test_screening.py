from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr

from voices.builder import build_voice
from voices.corpus.screen.sound import Profile, good_sounds, screen

RATE = 24_000


def noisy(audio, decibels=14):
    noise = np.random.default_rng(0).normal(0, audio.std(), len(audio))
    return audio + noise / 10 ** (decibels / 20)


def clipped(audio):
    return (4 * audio / abs(audio).max()).clip(-1, 1)


def larger(audio):
    """Played slowly, a voice is another's."""
    return soxr.resample(audio, RATE, 1.4 * RATE)


@pytest.fixture
def sounds(recordings):
    return [recording.audio / 32768 for recording in recordings[:20]]


def verdicts(sounds):
    return screen({i: Profile.of(sound, RATE) for i, sound in enumerate(sounds)})


def test_a_clean_corpus_loses_nothing(recordings):
    assert verdicts([recording.audio / 32768 for recording in recordings]) == ({}, {})


def test_each_spoiled_take_is_left_out_with_its_own_reason(sounds):
    sounds[:3] = clipped(sounds[0]), noisy(sounds[1]), larger(sounds[2])
    left_out, flawed = verdicts(sounds)
    assert (sorted(left_out), flawed) == ([0, 1, 2], {})
    for i, cause in enumerate(["clipped", "noisy", "another speaker"]):
        assert cause in left_out[i]


def test_a_flaw_of_all_the_takes_is_borne_but_a_worse_take_is_not(sounds):
    left_out, flawed = verdicts([noisy(sounds[0], 5), *map(noisy, sounds[1:])])
    assert (list(left_out), len(flawed)) == ([0], 19)


def test_a_conversions_target_loses_only_the_bad_part_of_a_long_file(sounds, caplog):
    good, bad = np.concatenate(sounds), clipped(np.concatenate(sounds[:3]))
    ((kept, _),) = good_sounds([("memo", (np.concatenate([good, bad]), RATE))], 600)
    assert len(good) - 15 * RATE < len(kept) < len(good) + RATE
    assert "left out memo@" in caplog.text
    assert "clipped" in caplog.text


def test_noise_is_not_blamed_on_the_transcript(corpus, recordings, sounds):
    soundfile.write(corpus / f"wav/{recordings[0].name}.wav", noisy(sounds[0], -3) / 4, RATE)
    (reason,) = build_voice(corpus, corpus.parent / "voice", jobs=1).left_out.values()
    assert "noisy" in reason
    assert "transcript" not in reason


def test_a_telephone_corpus_builds_with_warnings(unisel, tmp_path, recordings, sounds):
    pytest.importorskip("pocketsphinx")
    for recording, sound in zip(recordings[:3], sounds, strict=False):
        soundfile.write(tmp_path / f"{recording.name}.wav", soxr.resample(sound, RATE, 8000), 8000)
        (tmp_path / f"{recording.name}.txt").write_text(recording.text)
    summary = build_voice(tmp_path, tmp_path / "voice", jobs=1)
    assert (summary.recordings, len(summary.flawed)) == (3, 3)
    assert "bandwidth is narrow" in unisel("voice", "info", tmp_path / "voice")[1]


@pytest.mark.parametrize("labels", [False, True])
def test_one_wrong_missing_or_added_word_is_found(tmp_path, recordings, write_corpus, labels):
    pytest.importorskip("pocketsphinx")
    takes = [r for r in recordings if len(r.text.split()) > 7][:7]
    for i, change in enumerate([lambda _: "chimney", lambda _: "", lambda word: f"{word} chimney"]):
        longest = max(takes[i].text.split(), key=len)
        takes[i] = replace(takes[i], text=takes[i].text.replace(longest, change(longest)))
    summary = build_voice(write_corpus(tmp_path / "corpus", takes, labels), tmp_path / "v", jobs=1)
    assert sorted(summary.left_out) == sorted(r.name for r in takes[:3])
    assert all("transcript does not match" in reason for reason in summary.left_out.values())
