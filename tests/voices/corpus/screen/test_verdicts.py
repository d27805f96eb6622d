import numpy as np
import pytest
import soundfile

from costs.common.errors import UniselError
from voices.builder import build_voice

RATE = 24_000


def refusal(corpus):
    with pytest.raises(UniselError, match="no usable recording") as refused:
        build_voice(corpus, corpus / "voice", aligner="learned", jobs=1)
    assert not list(corpus.glob(".*"))
    return str(refused.value)


@pytest.mark.parametrize(("text", "cause"), [("...", "has no"), ("Go. " * 200, "is too long")])
def test_faulty_transcripts_suggest_another_language(tmp_path, recordings, text, cause):
    soundfile.write(tmp_path / "a.wav", recordings[0].audio, RATE)
    (tmp_path / "a.txt").write_text(text)
    message = refusal(tmp_path)
    assert f"its transcript {cause}" in message
    assert "set --language" in message


def test_a_files_name_does_not_suggest_another_language(tmp_path):
    (tmp_path / "its transcript 1.wav").write_text("not audio")
    (tmp_path / "its transcript 1.txt").write_text("Hello.")
    assert "--language" not in refusal(tmp_path)


def test_a_silent_chapter_is_not_blamed_on_its_text(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(31 * RATE), RATE)
    (tmp_path / "a.txt").write_text("Hello.")
    assert refusal(tmp_path).endswith("(a: it is silent)")
