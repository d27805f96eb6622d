"""The join costs that take part in a comparison."""

from collections.abc import Iterable, Mapping

from costs.common.errors import UniselError, log
from costs.join_cost import JoinCost
from costs.plugins.registry import JOIN_COSTS

#: Names as the command line takes them, or instances; in a dict, under titles of your own.
type Contenders = Iterable[str | JoinCost] | Mapping[str, str | JoinCost] | None


def make_contenders(requests: Contenders) -> tuple[dict[str, JoinCost], dict[str, str]]:
    """Return the costs by title, and the message of each installed one that cannot be loaded.

    None stands for all that are installed. A cost that was asked for by name must load.
    """
    costs, failures = {}, {}
    for title, request in _titled(requests).items():
        try:
            costs[title] = JOIN_COSTS.make(request)
        except UniselError as error:
            if requests is not None:
                raise
            failures[title] = str(error)
    if not costs:
        raise UniselError("there is no join cost to compare: give at least one")
    return costs, failures


def report_failures(failures: Mapping[str, str], survivors: int) -> None:
    """Warn of each cost that broke. It is an error only if no cost is left to report on."""
    if not survivors:
        raise UniselError("; ".join(dict.fromkeys(failures.values())))
    for message in failures.values():
        log.warning("%s", message)


def _titled(requests: Contenders) -> Mapping[str, str | JoinCost]:
    if requests is None:
        requests = JOIN_COSTS.names()
    if isinstance(requests, Mapping):
        return requests
    titled: dict[str, str | JoinCost] = {}
    for request in [requests] if isinstance(requests, str | JoinCost) else requests:
        title = request if isinstance(request, str) else type(request).__name__
        if titled.setdefault(title, request) != request:
            raise UniselError(f"two join costs are called {title}: give a dict of titles and costs")
    return titled
