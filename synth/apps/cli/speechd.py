"""unisel speechd"""

import sys
from functools import partial
from pathlib import Path

from costs.common.errors import UniselError
from synth.apps.cli import common

_NEXT_STEPS = """It takes effect when speech-dispatcher next starts, as it does when you log in.
Then choose unisel in your screen reader's settings, or try: spd-say -o unisel Hello"""


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "speechd", "speak for screen readers on Linux")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for name, purpose, run in (
        ("install", "register the module with speech-dispatcher, for this user", _install),
        ("run", "be the module; speech-dispatcher starts this itself", _run),
    ):
        action = common.add_command(actions, name, purpose)
        common.add_voice_option(action)
        action.add_argument("--convert", metavar="MODEL", help="another identity for that voice")
        action.add_argument("--lexicon", type=Path, metavar="F", help="your own pronunciations")
        action.set_defaults(run=run)
    common.add_command(actions, "uninstall", "undo install").set_defaults(run=_uninstall)


def _install(options: common.Options) -> None:
    from synth.apps.speechd.loaded_voices import LoadedVoices
    from synth.apps.speechd.registration import install
    from voices.catalogue import VOICES, folder_of

    if sys.platform in ("win32", "darwin"):
        raise UniselError("this system's screen readers do not use speech-dispatcher")
    # A mistake shows now, and the slow first start is not left for the user's next log-in.
    LoadedVoices(options.voice, options.convert, options.lexicon, common.progress)
    folder = folder_of(options.voice)
    is_named = options.voice in VOICES.names() and VOICES.path_of(options.voice) == folder
    # -P keeps the folder that speech-dispatcher runs in off the import path.
    command = [sys.executable, "-P", "-m", "synth", "speechd", "run"]
    command.append(f"--voice={options.voice if is_named else folder.absolute()}")
    for name in ("convert", "lexicon"):
        if given := getattr(options, name):
            command.append(f"--{name}={Path(given).absolute() if Path(given).is_file() else given}")
    for path in install(command):
        print("wrote", path)
    print(_NEXT_STEPS)


def _uninstall(_: common.Options) -> None:
    from synth.apps.speechd.registration import uninstall

    if not (paths := uninstall()):
        print("the module is not installed")
    for path in paths:
        print("changed" if path.exists() else "removed", path)


def _run(options: common.Options) -> None:
    from synth.apps.speechd.loaded_voices import LoadedVoices
    from synth.apps.speechd.module import Module
    from synth.apps.speechd.protocol import Wire

    load = partial(LoadedVoices, options.voice, options.convert, options.lexicon)
    Module(Wire(sys.stdin.fileno(), sys.stdout.buffer), load).run()
