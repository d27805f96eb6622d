import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "costs": set(),
    "vc": {"costs"},
    "voices": {"costs"},
    "synth": {"costs", "vc", "voices"},
}
OURS = {*MAY_IMPORT, "recipes", "benchmarks", "docs"}


def imported_by(paths):
    """Return the top-level modules that these files import, even inside functions."""
    imported = set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
            elif isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
    return imported


def libraries_imported_by(paths):
    providers = packages_distributions()
    modules = imported_by(paths) - OURS - sys.stdlib_module_names
    return {canonicalize_name(providers.get(module, [module])[0]) for module in modules}


def declared(*extras):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *map(project["optional-dependencies"].get, extras)]
    return [Requirement(line) for group in groups for line in group]


def declared_names(*extras):
    return {canonicalize_name(requirement.name) for requirement in declared(*extras)}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    ours = imported_by((ROOT / package).rglob("*.py")) & OURS
    assert ours - {package} == MAY_IMPORT[package]


def source_imports():
    """Return the modules of ours that each of our modules imports, anywhere in its file."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for package in MAY_IMPORT
        for path in (ROOT / package).rglob("*.py")
    }
    return {
        module: {
            f"{node.module}.{name}" if f"{node.module}.{name}" in paths else node.module
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom)
            for name in (alias.name for alias in node.names)
        }
        & paths.keys()
        for module, path in paths.items()
    }


def test_no_imports_run_in_a_circle():
    imports = source_imports()
    order = list(TopologicalSorter(imports).static_order())  # or a CycleError names the circle
    assert order.index("synth.selection.viterbi") < order.index("synth.synthesizer")


@pytest.mark.parametrize(
    ("lower", "higher"),
    [
        ("costs.common", r"costs\.(?!common)"),
        ("voices.language", r"voices\.(?!language)"),
        ("voices.store", r"voices\.(?!store|language)"),
        ("synth.selection", r"synth\.(rendering|export|evaluation)"),
        (r"synth(?!\.apps|\.__main__)", r"synth\.apps"),
    ],
)
def test_a_lower_layer_knows_nothing_of_a_higher_one(lower, higher):
    own = {module: names for module, names in source_imports().items() if re.match(lower, module)}
    assert own
    assert not [(m, name) for m, names in own.items() for name in names if re.match(higher, name)]


def test_what_is_imported_is_declared_and_what_is_declared_is_imported():
    product = {path for package in MAY_IMPORT for path in (ROOT / package).rglob("*.py")}
    server = set(ROOT.glob("synth/apps/server/**/*.py"))
    whisper = {ROOT / "voices/corpus/read/whisper.py"}
    distill = {ROOT / "voices/distilling/models.py", ROOT / "voices/script/common_words.py"}
    assert libraries_imported_by(product) == declared_names(
        "distill", "serve", "sphinx", "transcribe"
    )
    sphinx = set(ROOT.glob("voices/corpus/*/sphinx*.py"))
    assert libraries_imported_by(product - server - whisper - distill - sphinx) <= declared_names()
    assert libraries_imported_by(ROOT.glob("tests/**/*.py")) <= declared_names(
        "distill", "serve", "dev"
    )
    assert libraries_imported_by(ROOT.glob("recipes/*.py")) <= declared_names("recipes")


def test_speaking_imports_no_slow_library(tts, tmp_path):
    arguments = ["say", "A zorblat.", "--voice", str(tts.voice.folder), "-o", f"{tmp_path}/a.wav"]
    program = "import sys; from synth.apps.cli import main;"
    program += f"assert main({arguments}) == 0; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"av", "librosa", "sklearn", "scipy.signal", "joblib", "pocketsphinx"} & set(modules)


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
