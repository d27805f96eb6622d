"""unisel say"""

import sys
from pathlib import Path

from costs.errors import UniselError
from costs.registry import DEFAULT_JOIN_COST
from synth.cli import common
from synth.output import save_audio, send_audio
from synth.synthesizer import Synthesizer, require_words, sentences_of
from synth.workers import Workers
from voices.files import explained
from voices.language.user_lexicon import UserLexicon, read_lexicon
from voices.progress import silent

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
    parser.add_argument(
        "--jobs", type=common.positive, default=1, metavar="N", help="processes to speak with"
    )
    parser.set_defaults(run=_run)


def _run(options: common.Options) -> None:
    if bool(options.lines) != bool(options.out_dir):
        raise UniselError("--lines and --out-dir go together; for one file, use --file and -o")
    if not (options.lines or options.output):
        raise UniselError("say where the speech should go, such as -o speech.wav")
    lexicon = read_lexicon(options.lexicon, options.encoding)
    (_say_lines if options.lines else _say_text)(options, common.given_text(options), lexicon)


def _say_text(options: common.Options, text: str, lexicon: UserLexicon) -> None:
    require_words(text, lexicon)
    if options.output == "-" and sys.stdout.isatty():
        raise UniselError("audio is not written to a terminal: pipe it to a player, or name a file")
    tts = Synthesizer(options.voice, options.join_cost, lexicon=lexicon, progress=common.progress)
    with Workers(tts, options.join_cost, options.jobs) as workers:
        pieces = workers.speak(sentences_of(text, lexicon, common.progress))
        if options.output == "-":
            with explained("cannot write to standard output"):
                send_audio(sys.stdout.buffer, pieces, tts.sample_rate)
        else:
            save_audio(Path(options.output), pieces, tts.sample_rate)


def _say_lines(options: common.Options, text: str, lexicon: UserLexicon) -> None:
    lines = common.speakable_lines(text, options.lines, lexicon)
    tts = Synthesizer(options.voice, options.join_cost, lexicon=lexicon, progress=common.progress)
    with explained(f"cannot make the folder {options.out_dir}"):
        options.out_dir.mkdir(parents=True, exist_ok=True)
    digits = max(4, len(str(len(lines) - 1)))  # so that names sort in order
    files = ((line, options.out_dir / f"{n:0{digits}d}.wav") for n, line in enumerate(lines))
    progress = common.progress if len(lines) > _MANY_LINES else silent
    with Workers(tts, options.join_cost, options.jobs) as workers:
        workers.save(progress(files, "speaking", len(lines)))
