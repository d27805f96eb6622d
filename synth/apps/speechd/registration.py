"""Making speech-dispatcher find the module, for one user.

It starts every program named sd_* in the user's folder of modules, unless its configuration has an
AddModule line. Then it starts only those that are listed. So a line is added only where there is
one already. If ours were the only one, the user would lose all their other voices.
"""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from costs.common.errors import UniselError
from costs.common.files import new_file, os_errors_as

SYSTEM_CONFIGURATION = Path("/etc/speech-dispatcher/speechd.conf")
_SIGN = "# Written by `unisel speechd install`."
_OUR_LINE = re.compile(rf'\n{re.escape(_SIGN)}\r?\nAddModule "unisel" .*\n?'.encode())
# A directive and its first argument, which is in double quotes, single quotes or none.
_DIRECTIVE = re.compile(
    r"""(?im)^[ \t]*(AddModule|Include|IncludePath)[ \t]+(?:"(.+?)"|'(.+?)'|([^\s#"']+))"""
)
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")  # ${NAME} or ${NAME:-default}
_DEEPEST_INCLUDE = 5


def program_path() -> Path:
    return user_data_path().resolve().parent / "libexec/speech-dispatcher-modules/sd_unisel"


def configuration_path() -> Path:
    return user_config_path() / "speech-dispatcher/speechd.conf"


def install(command: Sequence[str]) -> list[Path]:
    """Have speech-dispatcher start `command` as the module unisel. Return the files written."""
    program, configuration = program_path(), configuration_path()
    with os_errors_as("cannot install the module"):
        if program.exists() and not _is_ours(program):
            raise UniselError(f"{program} is not unisel's: move it away first")
        before = configuration.read_bytes() if configuration.exists() else None
        after = _with_module(before, program)
        user_data_path().mkdir(parents=True, exist_ok=True)  # it is found as share/../libexec
        _write(program, os.fsencode(f"#!/bin/sh\n{_SIGN}\nexec {shlex.join(command)}\n"), 0o755)
        if after is None or after == before:
            return [program]
        _write(configuration, after)
    return [program, configuration]


def uninstall() -> list[Path]:
    """Undo `install`, and return the files that have been changed or removed."""
    program, configuration, changed = program_path(), configuration_path(), []
    with os_errors_as("cannot remove the module"):
        if configuration.exists() and _OUR_LINE.search(before := configuration.read_bytes()):
            if (after := _OUR_LINE.sub(b"", before)) == _system_included():
                configuration.unlink()
            else:
                _write(configuration, after)
            changed.append(configuration)
        if program.exists() and _is_ours(program):
            program.unlink()
            changed.append(program)
    return changed


def _with_module(configuration: bytes | None, program: Path) -> bytes | None:
    """Return the user's configuration as it must become. None means that there is no file."""
    if configuration is None:
        if not (SYSTEM_CONFIGURATION.exists() and _modules_in(SYSTEM_CONFIGURATION.read_bytes())):
            return None
        configuration = _system_included()  # a user's file hides the system's
    theirs = _OUR_LINE.sub(b"", configuration)
    if not (modules := _modules_in(theirs)) or "unisel" in modules:
        return theirs
    if re.search(r'["\\\n]|\$\{', str(program)):
        raise UniselError(f"speech-dispatcher's configuration cannot name the path {program}")
    return theirs + os.fsencode(f'\n{_SIGN}\nAddModule "unisel" "{program}" "unisel.conf"\n')


def _modules_in(configuration: bytes, folder: Path | None = None, depth: int = 0) -> list[str]:
    """Return the names that a configuration, or a file that it includes, gives to AddModule.

    A relative Include starts from `folder`. For speechd.conf that is the system's folder, even if
    the file is the user's. For an included file it is the file's own.
    """
    folder = folder or SYSTEM_CONFIGURATION.parent
    modules = []
    for directive, *spellings in _DIRECTIVE.findall(os.fsdecode(configuration)):
        value = _VARIABLE.sub(lambda use: os.environ.get(use[1], use[2] or ""), "".join(spellings))
        if directive.lower() == "addmodule":
            modules.append(value)
        elif directive.lower() == "includepath":
            folder = Path(value)
        elif depth < _DEEPEST_INCLUDE and (pattern := folder / value).name:
            files = pattern.parent.glob(pattern.name.replace("[", "[[]"))  # only * and ? are wild
            for file in filter(Path.is_file, files):
                modules += _modules_in(file.read_bytes(), file.parent, depth + 1)
    return modules


def _system_included() -> bytes:
    clients = SYSTEM_CONFIGURATION.parent / "clients/*.conf"  # its own Include of these is relative
    return os.fsencode(f'Include "{SYSTEM_CONFIGURATION}"\nInclude "{clients}"\n')


def _is_ours(program: Path) -> bool:
    return _SIGN.encode() in program.read_bytes()


def _write(path: Path, data: bytes, mode: int | None = None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with new_file(path) as draft:
        draft.write_bytes(data)
        if mode:
            draft.chmod(mode)
