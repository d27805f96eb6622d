"""unisel voice distill"""

import shlex
import sys
from functools import partial
from pathlib import Path

from costs.common.errors import UniselError
from synth.apps.cli import common
from voices.catalogue import VOICES

_TEACHERS = "piper:NAME, piper:FILE.onnx, kokoro:NAME, kokoro:FILE.bin, or a speech API's URL"


def add_to(actions: common.Commands) -> None:
    parser = common.add_command(actions, "distill", _run, "make a voice from another speech engine")
    add = parser.add_argument
    add("teacher", nargs="?", metavar="TEACHER", help=_TEACHERS)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--name", help="install the voice under this name")
    what.add_argument("-o", "--output", type=Path, metavar="DIR", help="the folder to make")
    what.add_argument("--list", action="store_true", help="list the model hub's teachers")
    add("--language", metavar="CODE", help="default: the teacher's, or else en")
    add("--minutes", type=float, metavar="M", help="of speech to cut the voice from (default: 45)")
    add("--from", dest="source", type=Path, metavar="TEXT", help="a file to be read as well")
    add("--work", type=Path, metavar="DIR", help="keep the teacher's takes in this folder")
    add("--teacher-voice", metavar="NAME", help="a server's voice, or a speaker of a Piper voice")
    add("--teacher-model", metavar="NAME", help="a server's model (default: tts-1)")
    add("--force", action="store_true", help="replace a voice that is there already")


def _run(options: common.Options) -> None:
    # These are slow to import, and the other commands on voices need none of them.
    from synth.distillation import MINUTES, distill_voice
    from voices.distilling.teachers import list_teachers, open_teacher

    if options.list:
        if not (teachers := list_teachers(options.language or "")):
            raise UniselError(
                f"no teacher on the model hub has the language code {options.language!r}:"
                " `unisel voice distill --list` has them all"
            )
        for name, language, megabytes in teachers:
            print(f"{name:48} {language:8} {megabytes:4.0f} MB")
        return
    if not options.teacher:
        raise UniselError(f"name a teacher: {_TEACHERS}")
    output = options.output or VOICES.place_for(options.name)
    summary = distill_voice(
        open_teacher(options.teacher, options.teacher_voice, options.teacher_model),
        output,
        language=options.language,
        minutes=MINUTES if options.minutes is None else options.minutes,
        source=options.source,
        work=options.work,
        force=options.force,
        progress=common.progress,
        announce=partial(print, file=sys.stderr),
    )
    print(summary, flush=True)
    text = "Hello." if summary.language.startswith("en") else "TEXT"
    voice = shlex.quote(options.name or str(output))
    print(f'Try: unisel say "{text}" --voice {voice} -o hello.wav', file=sys.stderr)
