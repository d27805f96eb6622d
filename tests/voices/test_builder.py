import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr

from costs.audio.samples import to_pcm
from costs.common.errors import UniselError
from synth import Synthesizer
from voices.builder import build_voice
from voices.catalogue import VOICES
from voices.corpus.align import sphinx
from voices.corpus.read.rebuilding import is_built_from
from voices.store.voice import Voice


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def build(corpus, name="voice", **options):
    return build_voice(corpus, corpus.parent / name, jobs=1, **options)


def test_the_summary_counts_what_is_there(corpus, recordings):
    summary = build(corpus, exclude=[recordings[0].name[:-1] + "[" + recordings[0].name[-1] + "]"])
    phones = [len(recording.ends) for recording in recordings[1:4]]
    assert (summary.recordings, summary.units, summary.left_out) == (3, 2 * sum(phones), {})
    assert summary.minutes == pytest.approx(sum(len(r.audio) for r in recordings[1:4]) / 24e3 / 60)
    assert 0 < summary.diphones <= sum(phones) - 3


def test_a_voice_that_lacks_phones_still_says_them(corpus):
    assert len(build(corpus).missing_phones) > 2
    text = "The beige boy should thank Joe, who chews five young peas; how good her car was!"
    speech = Synthesizer(corpus.parent / "voice").synthesize(text)
    assert len(speech.words) == len(text.split())
    assert all(word.end > word.start for word in speech.words)


def test_any_number_of_processes_builds_the_same_voice(corpus):
    build(corpus)
    build_voice(corpus, corpus.parent / "other", jobs=2)
    assert contents(corpus.parent / "voice") == contents(corpus.parent / "other")


def test_aligns_a_corpus_without_labels(tmp_path, recordings, write_corpus):
    pytest.importorskip("pocketsphinx")
    corpus = write_corpus(tmp_path / "corpus", recordings[:2], labels=False)
    # Two sentences with a known silence between them: the aligner must find it where it is.
    first, second = recordings[:2]
    both = np.concatenate([first.audio, np.zeros(24_000, np.int16), second.audio])
    soundfile.write(corpus / "wav" / "both.wav", both, 24_000)
    with (corpus / "etc" / "txt.done.data").open("a") as prompts:
        prompts.write(f'( both "{first.text} {second.text}" )\n')
    assert build(corpus).left_out == {}
    found = Voice.open(tmp_path / "voice").recordings()[0]
    assert [w.text for w in found.words] == [w.text for w in first.words + second.words[1:]]
    longest = np.diff(found.ends).argmax()
    assert found.ends[longest] == pytest.approx(first.ends[-2], abs=1200)
    resumes = len(first.audio) + 24_000 + second.ends[0]
    assert found.ends[longest + 1] == pytest.approx(resumes, abs=1200)


def test_says_how_to_get_pocketsphinx_if_it_is_asked_for(
    tmp_path, recordings, write_corpus, monkeypatch
):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)
    with pytest.raises(UniselError, match=r"pip install .*\[sphinx\].*C compiler"):
        build(
            write_corpus(tmp_path / "corpus", recordings[:1], labels=False), aligner="pocketsphinx"
        )


def test_rates_channels_and_levels_are_evened_out(corpus, recordings):
    path = corpus / "wav" / f"{recordings[0].name}.wav"
    quiet = soxr.resample(soundfile.read(path)[0], 24_000, 44_100) / 20
    path.unlink()
    soundfile.write(path.with_suffix(".FLAC"), np.column_stack([quiet, quiet]), 44_100, "PCM_24")
    assert build(corpus).sample_rate == 24_000
    stored = Voice.open(corpus.parent / "voice").recordings()[0]
    assert stored.audio.std() == pytest.approx(recordings[0].audio.std(), rel=0.1)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda wav: wav.unlink(), "no audio file"),
        (lambda wav: wav.write_text("not audio"), "cannot be read as audio"),
        (lambda wav: soundfile.write(wav, np.zeros(48_000), 24_000), "silent"),
        (lambda wav: soundfile.write(wav, np.zeros(0), 24_000), "silent"),
        (lambda wav: soundfile.write(wav, np.full(9, np.nan), 24_000, "FLOAT"), "not numbers"),
        (lambda wav: soundfile.write(wav, np.zeros(121 * 8000), 8000), "silent"),
        (
            lambda wav: wav.write_bytes(wav.read_bytes()[: wav.stat().st_size * 2 // 3]),
            "truncated",
        ),
    ],
)
def test_a_bad_recording_is_left_out_with_its_reason(corpus, recordings, spoil, reason):
    spoil(corpus / "wav" / f"{recordings[1].name}.wav")
    summary = build(corpus)
    assert reason in summary.left_out[recordings[1].name]
    assert summary.recordings == 3
    assert Voice.open(corpus.parent / "voice").summary == summary


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "  \n\n").replace("( ", "(").replace(" )", ")"),
        lambda text: "".join(reversed(text.splitlines(True))) + text,
    ],
)
def test_prompts_as_people_save_them_give_the_same_voice(corpus, retype):
    build(corpus, "clean")
    prompts = corpus / "etc" / "txt.done.data"
    prompts.write_bytes(retype(prompts.read_text()).encode())
    build(corpus)
    assert contents(corpus.parent / "voice") == contents(corpus.parent / "clean")


def test_faulty_prompts_are_named(corpus, recordings):
    prompts = corpus / "etc" / "txt.done.data"
    lines = prompts.read_text().splitlines()
    prompts.write_text("\n".join(["My prompts", *lines[1:], f'( {recordings[1].name} "Other." )']))
    left_out = build(corpus).left_out
    assert "not of the form" in left_out["txt.done.data, line 1"]
    assert "no transcript" in left_out[recordings[0].name]
    assert "different transcripts" in left_out[recordings[1].name]


def test_a_failed_build_leaves_the_old_voice_and_no_litter(corpus, voice_copy):
    before = contents(voice_copy)

    def interrupt(steps, title, total):
        if "learning" in title:
            raise KeyboardInterrupt
        return steps

    with pytest.raises(KeyboardInterrupt):
        build(corpus, "copy", replace=True, progress=interrupt)
    with pytest.raises(UniselError, match="no usable recording"):
        build(corpus, "copy", replace=True, exclude=["*"])
    assert contents(voice_copy) == before
    assert sorted(path.name for path in corpus.parent.iterdir()) == ["copy", "corpus"]


def test_a_rebuild_keeps_the_users_own_files(corpus, voice_copy):
    (voice_copy / "notes.txt").write_text("mine")
    build(corpus, "copy", replace=True)
    assert Voice.open(voice_copy).summary.recordings == 4
    assert (voice_copy / "notes.txt").read_text() == "mine"


def test_a_users_folder_in_a_voice_stops_a_rebuild(corpus, voice_copy):
    (notes := voice_copy / "notes").mkdir()
    with pytest.raises(UniselError, match="notes would be lost"):
        build(corpus, "copy", force=True)
    assert notes.is_dir()


def test_only_a_voice_is_replaced(corpus):
    for other in ("corpus", "corpus/etc/txt.done.data"):
        with pytest.raises(UniselError, match="is not a voice"):
            build(corpus, other)
    assert (corpus / "etc" / "txt.done.data").is_file()


def test_swapped_transcripts_are_caught_and_a_rerun_aligns_only_what_changed(
    tmp_path, recordings, write_corpus, monkeypatch
):
    pytest.importorskip("pocketsphinx")
    chosen = sorted(recordings, key=lambda recording: len(recording.ends))[20:26]  # alike in length
    swapped = [
        replace(r, text=other.text) for r, other in zip(chosen[:4], chosen[3::-1], strict=True)
    ]
    corpus = write_corpus(tmp_path / "corpus", [*swapped, *chosen[4:]], labels=False)
    assert build(corpus).left_out == {
        r.name: "its transcript does not match its audio" for r in swapped
    }

    align, aligned = sphinx.align, []
    monkeypatch.setattr(sphinx, "align", lambda *given: aligned.append(1) or align(*given))
    (corpus / "etc" / "txt.done.data").write_text(
        "".join(f'( {r.name} "{r.text}" )\n' for r in chosen)
    )
    assert (build(corpus).left_out, len(aligned)) == ({}, 4)


def test_a_lexicon_and_long_silences_reach_the_aligner(tmp_path, recordings):
    pytest.importorskip("pocketsphinx")
    (corpus := tmp_path / "corpus").mkdir()
    recording, word = recordings[0], recordings[0].words[2]
    soundfile.write(corpus / "a.ogg", np.pad(recording.audio, 120_000) / 32768, 24_000)
    (corpus / "a.txt").write_text(" ".join("xq7" if w is word else w.text for w in recording.words))
    (lexicon := tmp_path / "lexicon").write_text(f"xq7 {' '.join(word.phones)}")
    build(corpus, lexicon=lexicon)
    (found,) = Voice.open(tmp_path / "voice").recordings()
    assert found.words[2][:2] == ("xq7", word.phones)
    assert found.ends[0] == pytest.approx(120_000 + recording.ends[0], abs=1200)


def test_a_build_that_loses_most_of_its_corpus_needs_force_to_replace(unisel, corpus):
    build(corpus)
    voice = corpus.parent / "voice"
    prompts = corpus / "etc" / "txt.done.data"
    prompts.write_text(prompts.read_text().splitlines()[0] + "\n")
    for labels in sorted(corpus.glob("lab/*"))[1:]:
        labels.unlink()
    before = contents(voice)
    code, _, errors = unisel("voice", "build", corpus, "-o", voice)
    assert (code, contents(voice)) == (1, before)
    assert "3 of 4 recordings were left out" in errors
    assert "--force" in errors

    code, _, errors = unisel("voice", "build", corpus, "-o", voice, "--force")
    assert (code, Voice.open(voice).summary.recordings) == (0, 1)
    assert f"replaced the voice {voice}, which had 4 recordings" in errors
    assert build(corpus, "new").recordings == 1


def test_another_speakers_reading_of_the_same_script_needs_force(
    unisel, corpus, tmp_path, recordings, write_corpus, new_home
):
    tts = Synthesizer(convert="john")
    other = [replace(r, audio=to_pcm(tts.synthesize(r.text).audio)) for r in recordings[:4]]
    theirs = write_corpus(tmp_path / "theirs", other, labels=False)
    build_voice(corpus, mine := VOICES.place_for("mine"), jobs=1)
    before = contents(mine)
    for where in (("--name", "mine"), ("-o", mine)):
        code, _, errors = unisel("voice", "build", theirs, *where)
        assert (code, errors.count("\n"), contents(mine)) == (1, 1, before)
        assert "--force" in errors
    with pytest.raises(UniselError, match="already"):
        build_voice(theirs, mine, jobs=1)
    build_voice(theirs, mine, jobs=1, force=True)
    assert contents(mine) != before


def test_a_rebuild_may_add_drop_and_recode_recordings_and_mend_the_voice(
    corpus, tmp_path, recordings, write_corpus
):
    build(corpus)
    moved = write_corpus(tmp_path / "moved", recordings[1:6])
    for wav in sorted(moved.glob("wav/*")):
        audio = soxr.resample(soundfile.read(wav)[0], 24_000, 44_100)
        soundfile.write(wav.with_suffix(".flac"), audio / 2, 44_100)
        wav.unlink()
    (tmp_path / "voice" / "measures.npy").write_text("damaged")
    assert build(moved).recordings == 5
    assert build(moved, exclude=[r.name for r in recordings[1:5]]).recordings == 1


def test_a_few_of_a_voices_recordings_do_not_replace_it(corpus, voice_copy):
    with pytest.raises(UniselError, match="already"):
        build(corpus, voice_copy.name)


def test_a_voice_is_known_by_the_long_recording_that_it_was_cut_from(tmp_path, recordings):
    def write_chapter(read):
        audio = np.concatenate([np.pad(recording.audio, 4000) for recording in read])
        soundfile.write(corpus / "one.flac", audio, 24_000)

    (corpus := tmp_path / "corpus").mkdir()
    write_chapter(recordings[:16])
    (corpus / "one.txt").write_text(" ".join(recording.text for recording in recordings[:16]))
    build(corpus)
    assert all("@" in name for name in Voice.open(tmp_path / "voice").names)
    assert is_built_from(tmp_path / "voice", corpus)
    write_chapter(recordings[16:32])
    assert not is_built_from(tmp_path / "voice", corpus)


def test_a_rebuild_takes_the_new_licence_unless_the_user_edited_the_old(corpus):
    licence = corpus.parent / "voice" / "LICENSE"
    for text in ("first", "second"):
        (corpus / "LICENSE").write_text(text)
        build(corpus)
        assert licence.read_text() == text
    licence.write_text("mine")
    build(corpus)
    assert licence.read_text() == "mine"


def test_wrong_or_unusable_labels_are_named_and_aligned_afresh(corpus, recordings):
    pytest.importorskip("pocketsphinx")
    late, ipa, unknown, hts = recordings[:4]
    soundfile.write(corpus / f"wav/{late.name}.wav", np.pad(late.audio, (7200, 0)), 24_000)
    for recording, label in ((ipa, "ɛ"), (unknown, "spn")):
        path = corpus / f"lab/{recording.name}.lab"
        path.write_text(path.read_text().replace("pau", label, 1), "utf-8")
    rows = [line.split() for line in (corpus / f"lab/{hts.name}.lab").read_text().splitlines()[1:]]
    times = [0, *(round(float(row[0]) * 1e7) for row in rows)]
    lines = [f"{times[i]} {times[i + 1]} {row[2]}\n" for i, row in enumerate(rows)]
    (corpus / f"lab/{hts.name}.lab").write_text("".join(lines))

    summary = build(corpus)
    assert summary.left_out == {}
    causes = ["ms too early", "own phones, or all IPA", "(spn)", "100 ns"]
    found = Voice.open(corpus.parent / "voice").recordings()
    for right, stored, cause in zip(recordings, found, causes, strict=False):
        assert cause in summary.realigned[right.name]
        assert f"{right.name}: {summary.realigned[right.name]}" in str(summary)
        # Counted from the end, which the added silence did not move.
        onset, right_onset = (r.ends[-1] - r.ends[0] for r in (stored, right))
        assert onset == pytest.approx(right_onset, abs=1200)


def test_without_pocketsphinx_the_learned_aligner_mends_wrong_labels(
    corpus, recordings, monkeypatch
):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)
    late = recordings[0]
    soundfile.write(corpus / f"wav/{late.name}.wav", np.pad(late.audio, (7200, 0)), 24_000)
    summary = build(corpus)
    assert not summary.left_out and "too early" in summary.realigned[late.name]
    stored = Voice.open(corpus.parent / "voice").recordings()[0]
    assert stored.ends[0] == pytest.approx(late.ends[0] + 7200, abs=1200)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives an orphan no new parent")
def test_a_killed_build_leaves_no_workers(corpus):
    program = """
import os, sys
from voices.builder import build_voice
def kill(steps, title, total):
    next(steps)
    os.kill(os.getpid(), 9)
build_voice(*sys.argv[1:], jobs=2, progress=kill)
"""
    command = [sys.executable, "-c", program, corpus, corpus.parent / "voice"]
    # The workers inherit the pipe, so it ends only when the last of them has.
    ended = subprocess.run(command, stdout=subprocess.PIPE, timeout=120)
    assert ended.returncode == -9
