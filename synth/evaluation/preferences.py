"""The results of blind A/B tests: which of two settings listeners preferred, and how surely.

The server's page runs the tests and writes the sheets (see synth/apps/server/page/sheet.js).
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from costs.common.errors import UniselError, log
from synth.evaluation.sheets import Row, read_sheet

COLUMNS = ("trial", "listener", "first", "second", "preferred")
# The column that holds the preferred setting, for each answer.
_SIDES = {"first": "first", "second": "second", "neither": None}
# A sheet without codes calls a cost "default" if it came from a file or had settings.
_UNNAMED = "default on "


class Setting(NamedTuple):
    """A voice, a join cost and a conversion. Names can be the same when these are not."""

    name: str
    code: str  # the server's digest of all three, if the sheet has it


class Answer(NamedTuple):
    settings: frozenset[Setting]  # the two that were heard
    preferred: Setting | None  # one of them, or None for no preference


class Preference(NamedTuple):
    """All answers about two settings. `a` is the one that was preferred more often."""

    a: str
    b: str
    prefer_a: int
    prefer_b: int
    neither: int
    listeners: int
    p: float  # of the sign test


def read_preferences(sheets: Sequence[Path]) -> list[Preference]:
    """Pool the sheets, and return a result for each pair of settings.

    A trial counts once, however many sheets have it: each download repeats the earlier answers.
    """
    trials: dict[str, tuple[Answer, Row]] = {}
    for sheet in sheets:
        _, table = read_sheet(sheet, [COLUMNS])
        for row in table:
            if row.cells["preferred"]:
                answer = _answer(row)
                earlier, earlier_row = trials.setdefault(row.cells["trial"].lower(), (answer, row))
                if earlier != answer:
                    cause = f"this trial was answered otherwise in {earlier_row.place}"
                    raise UniselError(f"{row.place}: {cause}; delete one of the two")
    if not trials:
        raise UniselError(
            f"there are no answers under 'preferred' in {', '.join(map(str, sheets))}"
        )

    votes: dict[frozenset[Setting], Counter[Setting | None]] = defaultdict(Counter)
    listeners: dict[frozenset[Setting], set[str]] = defaultdict(set)
    for answer, row in trials.values():
        votes[answer.settings][answer.preferred] += 1
        listeners[answer.settings].add(row.cells["listener"].casefold())
    titles = _titles({setting for pair in votes for setting in pair})
    results = []
    for pair, count in votes.items():
        a, b = sorted(pair, key=lambda setting: (-count[setting], setting))
        tally = count[a], count[b], count[None], len(listeners[pair])
        results.append(Preference(titles[a], titles[b], *tally, sign_test(count[a], count[b])))
    return sorted(results)


def sign_test(wins: int, losses: int) -> float:
    """Return the chance that a fair coin splits this unevenly or more so, in either direction.

    >>> round(sign_test(9, 1), 4)
    0.0215
    """
    from scipy.stats import binomtest

    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def _answer(row: Row) -> Answer:
    if blank := [column for column in ("trial", "first", "second") if not row.cells[column]]:
        raise UniselError(f"{row.place} has an answer, but nothing under {blank[0]!r}")
    if row.cells["first"] == row.cells["second"]:
        raise UniselError(f"{row.place} has the same setting under 'first' and 'second'")
    side = row.answer("preferred", _SIDES, "first, second or neither")
    settings = {column: _setting(row, column) for column in ("first", "second")}
    return Answer(frozenset(settings.values()), settings[side] if side else None)


def _setting(row: Row, column: str) -> Setting:
    name, code = row.cells[column], row.cells.get(f"{column} code", "")
    if name.startswith(_UNNAMED) and not code:
        code = row.cells["trial"].rpartition("-")[0]  # the test's id: pool only within that test
    return Setting(name, code.lower())


def _titles(settings: set[Setting]) -> dict[Setting, str]:
    """Call each setting by its name, and add its code if another has that name too."""
    counts = Counter(setting.name for setting in settings)
    if shared := sorted(name for name, count in counts.items() if count > 1):
        log.warning(
            "%s may not be the same in all these tests, so each is counted apart. To pool them,"
            " give them one code under 'first code' and 'second code'",
            " and ".join(map(repr, shared)),
        )
    coded = {s: f"{s.name} [{s.code or 'no code'}]" for s in settings if s.name in shared}
    return {setting: setting.name for setting in settings} | coded
