import numpy as np
import pytest
import soundfile

from costs.audio.samples import resample, to_pcm
from costs.pitch import track_pitch
from synth import Synthesizer
from voices.catalogue import describe


def test_two_first_uses_at_once_unpack_it_once(start_unisel, tmp_path, new_home):
    paths = [tmp_path / "0.wav", tmp_path / "1.wav"]
    processes = [start_unisel("say", "Hello, world.", "-o", path) for path in paths]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert sum(b"unpacking" in text for text in errors) == 1
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert 0.8 < soundfile.info(paths[0]).duration < 2.5


def test_it_is_what_its_summary_says(unisel):
    summary = describe("lj")
    assert Synthesizer().voice.summary == summary
    assert 60 <= summary.minutes <= 90
    assert not summary.missing_phones
    assert "synthetic speech" in unisel("voice", "info", "lj")[1]


def test_a_recogniser_understands_it():
    pocketsphinx = pytest.importorskip("pocketsphinx")
    text = "my brother would like to visit the new museum on friday morning"
    speech = Synthesizer().synthesize(text)
    decoder = pocketsphinx.Decoder(loglevel="FATAL")
    decoder.start_utt()
    decoder.process_raw(to_pcm(resample(speech.audio, 24_000, 16_000)).tobytes(), full_utt=True)
    decoder.end_utt()
    assert len(set(decoder.hyp().hypstr.split()) & set(text.split())) >= 10


def test_john_was_trained_from_it_and_speaks_at_his_own_pitch(caplog):
    speech = Synthesizer(convert="john").synthesize("My brother would like to visit the museum.")
    f0 = track_pitch(speech.audio, speech.sample_rate)
    assert 85 < np.median(f0[f0 > 0]) < 130
    assert not caplog.text
