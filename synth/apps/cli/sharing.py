"""unisel voice export, and unisel voice install"""

import logging
import shlex
import sys
from pathlib import Path

from synth.apps.cli import common

log = logging.getLogger("unisel")


def add_to(actions: common.Commands) -> None:
    parser = common.add_command(
        actions, "export", _export, "write a voice to one file, to share it"
    )
    add = parser.add_argument
    add("voice", metavar="VOICE", help="a folder or an installed name")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="such as mine.voice")
    add("--licence", "--license", type=Path, metavar="F", help="a text file of terms to add")

    parser = common.add_command(actions, "install", _install, "check and install an exported voice")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("--name", help="default: the name that it was exported with")
    add("--force", action="store_true", help="replace a voice of that name")


def _export(options: common.Options) -> None:
    from voices.sharing import export_voice

    path = options.output
    licences = export_voice(options.voice, path, licence=options.licence, progress=common.progress)
    if not licences:
        log.warning("the voice has no licence to say how it may be used: --licence FILE adds one")
    print(f"{path}: {path.stat().st_size / 1e6:.1f} MB; licence: {', '.join(licences) or 'none'}")
    print(
        "It holds the speaker's recordings and their transcripts. Whoever has it can listen to\n"
        "them, and can make the voice say anything: share it only with the speaker's consent."
    )


def _install(options: common.Options) -> None:
    from voices.sharing import install_voice

    name, summary, licences = install_voice(
        options.file, options.name, force=options.force, progress=common.progress
    )
    print(summary)
    listed = ", ".join(map(str, licences)) or "none: ask the speaker how it may be used"
    print(f"licence     {listed}", flush=True)
    print(f'Try: unisel say "Hello." --voice {shlex.quote(name)} -o hello.wav', file=sys.stderr)
