"""unisel say"""

import sys
from pathlib import Path

from costs.errors import UniselError
from costs.registry import DEFAULT_JOIN_COST
from synth.cli import common
from synth.output import save_audio, send_audio
from synth.synthesizer import Synthesizer, require_words
from voices.files import explained

_MANY_LINES = 200  # fewer are spoken before a progress bar could be read


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "say", "speak text to an audio file")
    common.add_text_options(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "-o", "--output", metavar="FILE", help="a .wav or .flac file, or - for standard output"
    )
    output.add_argument(
        "--out-dir", type=Path, metavar="DIR", help="with --lines: gets 0000.wav, 0001.wav, ..."
    )
    common.add_voice_option(parser)
    parser.add_argument(
        "--join-cost",
        default=DEFAULT_JOIN_COST,
        metavar="NAME",
        help="a name from `unisel costs list`, or FILE.py:CLASS; settings follow as ,NAME=VALUE"
        " (default: %(default)s)",
    )
    parser.set_defaults(run=_run)


def _run(options: common.Options) -> None:
    if bool(options.lines) != bool(options.out_dir):
        raise UniselError("--lines and --out-dir go together; for one file, use --file and -o")
    if options.lines:
        _say_lines(options)
    elif options.output:
        _say_text(options)
    else:
        raise UniselError("say where the speech should go, such as -o speech.wav")


def _say_text(options: common.Options) -> None:
    text = common.given_text(options)
    require_words(text)
    if options.output == "-" and sys.stdout.isatty():
        raise UniselError("audio is not written to a terminal: pipe it to a player, or name a file")
    tts = Synthesizer(options.voice, options.join_cost, progress=common.progress)
    pieces = (speech.audio for speech in tts.stream(text))
    if options.output == "-":
        with explained("cannot write to standard output"):
            send_audio(sys.stdout.buffer, pieces, tts.sample_rate)
    else:
        save_audio(Path(options.output), pieces, tts.sample_rate)


def _say_lines(options: common.Options) -> None:
    lines = common.speakable_lines(options.lines)
    tts = Synthesizer(options.voice, options.join_cost, progress=common.progress)
    with explained(f"cannot make the folder {options.out_dir}"):
        options.out_dir.mkdir(parents=True, exist_ok=True)
    digits = max(4, len(str(len(lines) - 1)))  # so that names sort in order
    steps = common.progress(lines, "speaking", len(lines)) if len(lines) > _MANY_LINES else lines
    for number, line in enumerate(steps):
        pieces = (speech.audio for speech in tts.stream(line))
        save_audio(options.out_dir / f"{number:0{digits}d}.wav", pieces, tts.sample_rate)
