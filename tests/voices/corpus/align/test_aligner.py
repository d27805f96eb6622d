import sys

from voices.corpus.align.aligner import choose_aligner
from voices.language import find_language


def test_a_pocketsphinx_that_cannot_load_gives_way_to_the_learned_aligner(tmp_path, monkeypatch):
    (tmp_path / "pocketsphinx.py").write_text("raise ImportError('a library is missing')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pocketsphinx", raising=False)
    assert choose_aligner(tmp_path, find_language("en")).learns
