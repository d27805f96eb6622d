import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from synth import Synthesizer, UniselError, Weights
from synth.batches import speak_each
from synth.conversions import open_model

TEXT = "Good morning, Ann. Is it 12 already?"


def test_the_same_text_gives_the_same_samples(tts, voice):
    first = tts.synthesize(TEXT).audio
    tts.synthesize("Something else in between.")
    assert np.array_equal(tts.synthesize(TEXT).audio, first)
    assert np.array_equal(Synthesizer(voice.folder).synthesize(TEXT).audio, first)


def test_threads_can_share_a_synthesizer(tts):
    texts = [f"Number {n} is next." for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        for text, speech in zip(texts, pool.map(tts.synthesize, texts), strict=True):
            assert np.array_equal(speech.audio, tts.synthesize(text).audio)


def test_a_stream_is_the_same_speech_by_sentences(tts):
    parts = list(tts.stream(TEXT))
    assert [len(part.words) for part in parts] == [3, 4]
    assert np.array_equal(np.concatenate([p.audio for p in parts]), tts.synthesize(TEXT).audio)


def test_sentences_sound_the_same_in_batches_as_alone(tts):
    texts = [f"Number {n} is next. " * (1 + n % 3) for n in range(20)]
    alone = [[tts.speak(sentence).audio for sentence in tts.read(text)] for text in texts]
    together = [[s.audio for s in text] for text in speak_each(tts.speak_all, map(tts.read, texts))]
    assert list(map(len, together)) == list(map(len, alone))
    assert all(map(np.array_equal, chain(*together), chain(*alone), strict=True))


def test_the_first_sentence_does_not_wait_for_a_batch(tts):
    sentences = iter(list(tts.read("One. Two. Three.")))
    next(tts.speak_all(sentences))
    assert len(list(sentences)) == 2


def test_words_have_their_times_and_commas_their_pauses(tts):
    words = tts.synthesize(TEXT).words
    assert [word.text for word in words] == "good morning ann is it twelve already".split()
    gaps = [after.start - before.end for before, after in pairwise(words)]
    assert gaps == pytest.approx([0, 0.2, 0.4, 0, 0, 0], abs=0.001)


def test_each_unit_names_the_samples_that_it_came_from(voice, recordings):
    tts = Synthesizer(voice.folder, weights=Weights(retiming=0, mending=0))
    text = f"Well, maybe {recordings[0].text} {recordings[1].text}".replace("?", ".")
    speech, rate = tts.synthesize(text), voice.sample_rate
    sources = {recording.name: recording.audio / 32768 for recording in voice.recordings()}
    assert speech.units[-1].end == len(speech.audio) / rate
    joins = [unit.start for unit in speech.units if unit.join_cost or unit.phone == "PAU"]
    checked = [unit for unit in speech.units if np.abs(np.subtract(joins, unit.start)).min() > 0.06]
    assert len(checked) > 5
    for unit in checked:
        inside = np.arange(100)
        spoken = speech.audio[round(unit.start * rate) + inside]
        assert np.array_equal(
            spoken, sources[unit.recording][round(unit.source_start * rate) + inside]
        )


def test_a_recorded_sentence_comes_mostly_from_its_recording(tts, recordings):
    own = [u.recording == r.name for r in recordings[:8] for u in tts.synthesize(r.text).units]
    assert np.mean(own) > 0.7


def test_loudness_is_steady_and_nothing_clips(tts):
    parts = [p.audio for p in tts.stream("We all went down. Nine more are on the way. Look at it!")]
    levels = [10 * np.log10(np.mean(np.sort(audio**2)[len(audio) // 2 :])) for audio in parts]
    assert np.ptp(levels) < 4
    assert max(np.abs(audio).max() for audio in parts) < 1


@pytest.mark.parametrize("name", ["a.wav", "a.FLAC"])
def test_saves_without_loss(tts, tmp_path, name):
    speech = tts.synthesize(TEXT)
    speech.save(tmp_path / name)
    audio, rate = soundfile.read(tmp_path / name)
    assert (rate, soundfile.info(tmp_path / name).format) == (24_000, name[2:].upper())
    np.testing.assert_allclose(audio, speech.audio, atol=2**-16)


@given(text=st.text(max_size=30))
def test_any_text_gives_speech_or_a_clear_error(tts, text):
    try:
        speech = tts.synthesize(text)
    except UniselError as error:
        assert "nothing to say" in str(error)
    else:
        assert speech.words
        assert 0 < np.abs(speech.audio).max() < 1


def test_a_conversion_may_be_given_as_a_model(voice):
    named, given = (Synthesizer(voice.folder, convert=c) for c in ("john", open_model("john")))
    assert np.array_equal(given.synthesize("Hello.").audio, named.synthesize("Hello.").audio)


def test_every_unit_belongs_to_its_word_and_a_pause_is_shared(tts):
    utterance = tts.synthesize("Oh, I see.").timeline.sentences[0]
    assert utterance.phones == "PAU OW1 PAU AY1 S IY1 PAU".split()
    assert utterance.word_of_unit.tolist() == [0] * 4 + [1] * 3 + [2] * 5
    assert utterance.word_units.tolist() == [[1, 3], [5, 7], [7, 11]]


def test_a_pickled_speech_is_whole_and_leaves_its_voice_out(voice_copy):
    speech = Synthesizer(voice_copy).synthesize("Two words. And three more.")
    pickled = pickle.dumps(speech)
    assert len(pickled) < speech.audio.nbytes + 20_000
    voice_copy.joinpath("voice.json").unlink()
    copy = pickle.loads(pickled)
    assert np.array_equal(copy.audio, speech.audio)
    assert (copy.words, copy.units, copy.cost) == (speech.words, speech.units, speech.cost)


def test_a_path_is_not_taken_for_the_installed_voice_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lj").mkdir()
    with pytest.raises(UniselError, match=r"voice\.json"):
        Synthesizer("./lj")
