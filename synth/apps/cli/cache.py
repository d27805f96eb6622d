"""unisel cache"""

from itertools import groupby

from synth.apps.cli import common
from voices.store.cache.entries import cache_folder, entries
from voices.store.cache.eviction import ceiling, clear_cache


def add_to(commands: common.Commands) -> None:
    group = common.add_command(commands, "cache", "show or clear what is derived from voices")
    actions = group.add_subparsers(required=True, metavar="ACTION")
    common.add_command(actions, "info", "show the entries and their sizes").set_defaults(run=_info)
    parser = common.add_command(actions, "clear", "delete them all; each is made again when needed")
    parser.set_defaults(run=lambda options: clear_cache())


def _info(options: common.Options) -> None:
    listed = entries()
    megabytes, most = sum(entry.size for entry in listed) / 1e6, ceiling() / 1e6
    print(f"{megabytes:.0f} MB in {cache_folder()}, of at most {most:.0f} MB")
    origins = {str(entry.folder.resolve()): entry.source for entry in listed}
    for source, derived in groupby(listed, key=lambda entry: entry.source):
        print(origins.get(source, source))
        for entry in derived:
            print(f"{entry.size / 1e6:8.1f} MB  {entry.name}")
