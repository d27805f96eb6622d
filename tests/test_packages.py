import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "costs": set(),
    "vc": {"costs"},
    "voices": {"costs"},
    "synth": {"costs", "vc", "voices"},
}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    imported = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
            elif isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
    ours = imported & {*MAY_IMPORT, "recipes", "benchmarks"}
    assert ours - {package} == MAY_IMPORT[package]


def test_speaking_imports_no_slow_library(tts, tmp_path):
    arguments = ["say", "A zorblat.", "--voice", str(tts.voice.folder), "-o", f"{tmp_path}/a.wav"]
    program = f"import sys, synth.cli; assert synth.cli.main({arguments}) == 0; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"av", "librosa", "sklearn", "scipy.signal", "joblib", "pocketsphinx"} & set(modules)


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
