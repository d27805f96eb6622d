from itertools import groupby

from synth.apps.cli import common
from voices.store.cache.entries import cache_folder, ceiling, clear_cache, entries


def add_to(commands: common.Commands) -> None:
    actions = common.add_group(commands, "cache", "show or clear what is derived from voices")
    common.add_command(actions, "info", _info, "show the entries and their sizes")
    purpose = "delete them all; each is made again when needed"
    common.add_command(actions, "clear", lambda _: clear_cache(), purpose)


def _info(options: common.Options) -> None:
    listed = entries()
    megabytes, most = sum(entry.size for entry in listed) / 1e6, ceiling() / 1e6
    print(f"{megabytes:.0f} MB in {cache_folder()}, of at most {most:.0f} MB")
    origins = {str(entry.folder.resolve()): entry.source for entry in listed}
    for source, derived in groupby(listed, key=lambda entry: entry.source):
        print(origins.get(source, source))
        for entry in derived:
            print(f"{entry.size / 1e6:8.1f} MB  {entry.name}")
