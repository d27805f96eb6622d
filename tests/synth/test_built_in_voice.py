import numpy as np
import pytest
import soundfile

from costs.audio.samples import resample, to_pcm
from costs.pitch import track_pitch
from synth import Synthesizer
from voices.catalogue import VOICES, describe, identity_of
from voices.store.packed import is_unpacked


def test_two_first_uses_at_once_unpack_it_once(start_unisel, tmp_path, new_home):
    paths = [tmp_path / "0.wav", tmp_path / "1.wav"]
    processes = [start_unisel("say", "Hello, world.", "-o", path) for path in paths]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert sum(b"unpacking" in text for text in errors) == 1
    assert [is_unpacked(VOICES.path_of(name)) for name in ("heart", "lj")] == [True, False]
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert 0.8 < soundfile.info(paths[0]).duration < 2.5


@pytest.mark.parametrize("name", ["heart", "lj"])
def test_each_is_what_its_summary_says(unisel, name):
    summary, voice = describe(name), Synthesizer(name).voice
    assert (voice.summary, voice.identity) == (summary, identity_of(name))
    assert "synthetic" in unisel("voice", "info", name)[1]
    assert 45 <= summary.minutes <= 90
    assert not summary.missing_phones


def test_a_recogniser_understands_it():
    pocketsphinx = pytest.importorskip("pocketsphinx")
    text = "my brother would like to visit the new museum on friday morning"
    speech = Synthesizer().synthesize(text)
    decoder = pocketsphinx.Decoder(loglevel="FATAL")
    decoder.start_utt()
    decoder.process_raw(to_pcm(resample(speech.audio, 24_000, 16_000)).tobytes(), full_utt=True)
    decoder.end_utt()
    assert len(set(decoder.hyp().hypstr.split()) & set(text.split())) >= 10


def test_john_takes_lj_and_speaks_at_his_own_pitch(caplog):
    speech = Synthesizer(convert="john").synthesize("My brother would like to visit the museum.")
    f0 = track_pitch(speech.audio, speech.sample_rate)
    assert 85 < np.median(f0[f0 > 0]) < 130
    assert not caplog.text
