"""Figures."""

from collections.abc import Mapping
from pathlib import Path

from costs.errors import UniselError
from costs.roc import Roc
from voices.files import new_file

_SUFFIXES = (".png", ".svg", ".pdf")


def require_figure_path(path: Path) -> None:
    """Fail before the slow work that a figure will show."""
    if path.suffix.lower() not in _SUFFIXES:
        raise UniselError(f"cannot write {path}: the name must end in {' or '.join(_SUFFIXES)}")
    if not path.parent.is_dir():
        raise UniselError(f"cannot write {path}: there is no folder {path.parent}")


def plot_rocs(curves: Mapping[str, Roc], caption: str, path: Path) -> None:
    from matplotlib.figure import Figure

    require_figure_path(path)
    figure = Figure(figsize=(7, 5.5), layout="constrained")
    axes = figure.subplots()
    lines = [axes.plot(100 * fp, 100 * tp, linewidth=1.2)[0] for fp, tp in curves.values()]
    axes.axvline(10, color="grey", linestyle=":")
    axes.set(xlim=(0, 100), ylim=(0, 100.5))
    axes.set_xlabel("FP: discontinuous joins accepted (%)")
    axes.set_ylabel("TP: continuous joins accepted (%)")
    axes.set_title(caption, fontsize=9, wrap=True)
    for label in axes.legend(lines, curves, loc="lower right").get_texts():
        label.set_parse_math(False)
    with new_file(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=110)
