import numpy as np
import pytest
import soundfile

from costs.audio import read_audio
from costs.errors import UniselError

NOISE = np.random.default_rng(0).normal(0, 0.1, (64_000, 2))


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg", "a.mp3"])
def test_a_whole_file_is_read_and_a_truncated_one_refused(tmp_path, name):
    soundfile.write(path := tmp_path / name, NOISE, 16_000)
    audio, rate = read_audio(path)
    assert (len(audio), rate) == (64_000, 16_000)
    assert np.corrcoef(audio, NOISE.mean(axis=1))[0, 1] > 0.8
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    with pytest.raises(UniselError, match=r"truncated|cannot be read"):
        read_audio(path)


def test_a_wav_written_to_a_pipe_is_not_truncated(tmp_path):
    soundfile.write(path := tmp_path / "a.wav", NOISE, 16_000)
    data = path.read_bytes()
    path.write_bytes(data[:4] + b"\xff" * 4 + data[8:40] + b"\xff" * 4 + data[44:])
    assert len(read_audio(path)[0]) == 64_000
