import sys
from functools import partial
from pathlib import Path

from costs.common.errors import UniselError
from synth.apps.cli import common
from synth.apps.speechd.loaded_voices import LoadedVoices
from synth.apps.speechd.module import Module
from synth.apps.speechd.protocol import Wire
from synth.apps.speechd.registration import install, uninstall
from synth.voice_choice import choose_voice
from voices.catalogue import all_voices

_NEXT_STEPS = """It takes effect when speech-dispatcher next starts, as it does when you log in.
Then choose unisel in your screen reader's settings, or try: spd-say -o unisel Hello"""


def add_to(commands: common.Commands) -> None:
    actions = common.add_group(commands, "speechd", "speak for screen readers on Linux")
    for name, purpose, run in (
        ("install", "register the module with speech-dispatcher, for this user", _install),
        ("run", "be the module; speech-dispatcher starts this itself", _run),
    ):
        action = common.add_command(actions, name, run, purpose)
        common.add_voice_option(action)
        action.add_argument("--convert", metavar="MODEL", help="another identity for that voice")
        common.add_lexicon_option(action)
    common.add_command(actions, "uninstall", _uninstall, "undo install")


def _install(options: common.Options) -> None:
    if sys.platform in ("win32", "darwin"):
        raise UniselError("this system's screen readers do not use speech-dispatcher")
    # Load the voice now, to show any mistake and to do the slow work of its first use.
    LoadedVoices(options.voice, options.convert, options.lexicon, common.progress)
    folder = choose_voice(options.voice, options.convert)
    is_named = all_voices().get(folder.name) == folder
    # -P keeps the folder that speech-dispatcher runs in off the import path.
    command = [sys.executable, "-P", "-m", "synth", "speechd", "run"]
    command.append(f"--voice={folder.name if is_named else folder.absolute()}")
    for name in ("convert", "lexicon"):
        if given := getattr(options, name):
            command.append(f"--{name}={Path(given).absolute() if Path(given).is_file() else given}")
    for path in install(command):
        print("wrote", path)
    print(_NEXT_STEPS)


def _uninstall(_: common.Options) -> None:
    if not (paths := uninstall()):
        print("the module is not installed")
    for path in paths:
        print("changed" if path.exists() else "removed", path)


def _run(options: common.Options) -> None:
    load = partial(LoadedVoices, options.voice, options.convert, options.lexicon)
    Module(Wire(sys.stdin.fileno(), sys.stdout.buffer), load).run()
