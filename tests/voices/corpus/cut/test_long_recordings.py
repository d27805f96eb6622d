import re

import numpy as np
import pytest
import soundfile

from costs.audio.reading import read_audio, stream_audio
from voices.builder import build_voice
from voices.corpus.cut.passages import Heard, find_passages
from voices.corpus.read.windows import excerpts, windows
from voices.language import words_of
from voices.store.voice import Voice

RATE = 24_000
TEXT = [
    "The king rode out at dawn.",
    "The queen stayed in her tower all day.",
    "Nobody came to the gate.",
    "At night a stranger knocked three times.",
]


def passages_of(said, text=TEXT):
    """Each word takes 0.3 s, and each sentence is followed by a pause."""
    heard, now = [], 0
    for sentence in said:
        for word in words_of(sentence):
            heard.append(Heard(word.text, now, now := now + 0.3))
        now += 0.5
    words = words_of(" ".join(text))
    found = find_passages(heard, words, now)
    return [p.words and " ".join(words[i].text for i in p.words).capitalize() + "." for p in found]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 3), (0, 0, 1, 2), (2, 3, 0, 1), (3,)])
def test_the_reader_is_followed_through_skips_and_repeats(order):
    said = [TEXT[i] for i in order]
    assert passages_of(said) == said


def test_only_a_preamble_is_lost_and_a_misheard_word_is_left_to_the_aligner():
    said = ["This is chapter six.", TEXT[0], TEXT[1].replace("tower", "flower"), TEXT[2]]
    assert passages_of(said) == [None, *TEXT[:3]]


def test_a_text_may_go_far_beyond_the_audio():
    filler = [f"The king had {number} horses." for number in range(300)]
    assert passages_of(TEXT, [*filler, *TEXT, *filler]) == TEXT


def test_windows_lose_nothing_and_end_in_pauses():
    audio = np.random.default_rng(0).normal(size=100_000).astype(np.float32)
    audio[np.arange(len(audio)) % 4000 < 500] = 0
    found = list(windows(np.array_split(audio, 77), 1000, 15))
    assert np.array_equal(np.concatenate([part for _, part in found]), audio)
    assert all(len(part) <= 15_000 and audio[round(start * 1000)] == 0 for start, part in found)


def test_excerpts_are_slices_whatever_the_blocks():
    audio, spans = np.arange(1000, dtype=np.float32), [(0, 1), (1, 1.5), (7, 7.01), (9, 11)]
    for count in (1, 7, 1000):
        found = excerpts(np.array_split(audio, count), 100, spans)
        for (start, end), part in zip(spans, found, strict=True):
            assert np.array_equal(part, audio[round(100 * start) : round(100 * end)])


@pytest.mark.parametrize(("name", "subtype"), [("a.wav", "PCM_16"), ("a.ogg", "OPUS")])
def test_streaming_gives_what_reading_does(tmp_path, recordings, name, subtype):
    audio = recordings[0].audio / 32768
    soundfile.write(tmp_path / name, np.column_stack([audio, -audio]), RATE, subtype)
    streamed = np.concatenate(list(stream_audio(tmp_path / name)))
    assert streamed == pytest.approx(read_audio(tmp_path / name)[0], abs=1e-4)


def seconds_in(name):
    return [60 * int(m) + float(s) for m, s in re.findall(r"(\d+)m([\d.]+)s", name)]


def test_a_chapter_loses_only_its_faulty_sentences_and_their_times_are_given(tmp_path, recordings):
    pytest.importorskip("pocketsphinx")
    plain = [r for r in recordings if re.fullmatch(r"[A-Z][a-z ,]{35,}\.", r.text)]
    preamble, skipped, misread = plain[0], plain[4], plain[7]
    spoken = [r for r in plain[:13] if r is not skipped]
    sounds = [np.pad(r.audio, 4000) for r in spoken]
    ends = np.cumsum([len(sound) for sound in sounds]) / RATE
    texts = {r.name: r.text for r in plain[1:16]}
    first, _, *others = misread.text.split()
    texts[misread.name] = " ".join([first, "photographs", *others])
    (corpus := tmp_path / "corpus").mkdir()
    soundfile.write(corpus / "chapter.mp3", np.concatenate(sounds), RATE)
    (corpus / "book.txt").write_text(re.sub(r"(.{60}\S*) ", "\\1\r\n", " ".join(texts.values())))

    summary = build_voice(corpus, tmp_path / "voice", jobs=1)
    kept = " ".join(r.text for r in Voice.open(tmp_path / "voice").recordings())
    assert kept == " ".join(r.text for r in spoken if r is not preamble and r is not misread)
    expected = [
        ("does not follow", [0, ends[0]]),
        ("skips", [ends[3], ends[3]]),
        ("does not match", ends[5:7]),
    ]
    for (name, reason), (cause, times) in zip(summary.left_out.items(), expected, strict=True):
        assert cause in reason
        assert seconds_in(name) == pytest.approx(times, abs=0.4)
    assert all(path.is_file() for path in (tmp_path / "voice").iterdir())
