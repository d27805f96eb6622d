"""unisel cache"""

from synth.cli import common
from voices import cache


def add_to(commands: common.Commands) -> None:
    group = common.add_command(commands, "cache", "show or clear what is derived from voices")
    actions = group.add_subparsers(required=True, metavar="ACTION")
    common.add_command(actions, "info", "show the entries and their sizes").set_defaults(run=_info)
    parser = common.add_command(actions, "clear", "delete them all; each is made again when needed")
    parser.set_defaults(run=lambda options: cache.clear())


def _info(options: common.Options) -> None:
    entries = cache.entries()
    print(f"{sum(entry.size for entry in entries) / 1e6:.0f} MB in {cache.cache_folder()}")
    origins = {str(entry.folder.resolve()): entry.source for entry in entries}
    source = None
    for entry in entries:
        if source != (source := entry.source):
            print(origins.get(source, source))
        print(f"{entry.size / 1e6:8.1f} MB  {entry.name}")
