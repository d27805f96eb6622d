"""A sentence of endless breaks or phones is spoken in pieces, which add up to the same."""

import numpy as np
import pytest
import webvtt


def test_long_breaks_come_in_short_pieces_and_keep_their_marks_and_subtitles(tts, tmp_path):
    seconds = [20, 20, 60, 0.5, 20, 20]
    body = "".join(
        f'go<break time="{s / 2}s"/><mark name="m"/><break time="{s / 2}s"/>' for s in seconds
    )
    markup = f"<speak>{body}stop</speak>"
    assert max(len(piece.audio) for piece in tts.stream(markup, ssml=True)) < 45 * tts.sample_rate

    speech = tts.synthesize(markup, ssml=True)
    starts, ends = np.array([(word.start, word.end) for word in speech.words]).T
    assert starts[1:] - ends[:-1] == pytest.approx(seconds, abs=0.001)
    middles = (starts[1:] + ends[:-1]) / 2
    assert [mark.time for mark in speech.marks] == pytest.approx(middles, abs=0.001)
    speech.save_timings(tmp_path / "a.vtt")
    cues = webvtt.read(str(tmp_path / "a.vtt")).captions
    assert " ".join(cue.text for cue in cues).split() == ["go"] * 6 + ["stop"]
    assert cues[-1].start_in_seconds == int(starts[-1])


def test_long_phonemes_come_in_short_sentences_and_none_is_lost(tts):
    markup = "<speak>" + f'<phoneme ph="{"ma" * 100}">x</phoneme> ' * 20 + "</speak>"
    read = list(tts.read(markup, ssml=True))
    sizes = [sum(len(word.phones) for word in sentence.words) for sentence in read]
    assert (max(sizes), sum(sizes)) == (600, 4000)
