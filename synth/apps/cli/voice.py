import shlex
import sys
from itertools import islice
from pathlib import Path

from costs.common.errors import UniselError, log
from synth.apps.cli import common, distill, serve
from voices import catalogue
from voices.corpus.advice import advice_for, flaw_warnings
from voices.language import find_language
from voices.script.script import Script
from voices.store.summary import Summary

_FORCE_HELP = "replace a voice of other recordings, or when most of the corpus is left out"


def add_to(commands: common.Commands) -> None:
    actions = common.add_group(commands, "voice", "build and manage voices")

    distill.add_to(actions)

    parser = common.add_command(actions, "build", _build, "build a voice from recordings")
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="a folder of audio with transcripts")
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", type=Path, metavar="VOICE", help="the folder to make")
    where.add_argument("--name", help="install the voice under this name")
    common.add_language_option(parser)
    common.add_exclude_option(parser, "recordings")
    common.add_reading_options(parser)
    add("--transcribe", action="store_true", help="have Whisper write the missing transcripts")
    add("--whisper", metavar="MODEL", help="transcribe with this model, by hub name or folder")
    aligners = "learned or pocketsphinx (default: pocketsphinx for English, if it is installed)"
    add("--aligner", metavar="NAME", help=aligners)
    add(
        "--force", action="store_true", help=f"{_FORCE_HELP}; trust --language over the transcripts"
    )

    parser = common.add_command(
        actions, "get", _get, "download a CMU ARCTIC corpus and install its voice"
    )
    parser.add_argument("name", metavar="NAME", help="slt, bdl, clb or rms")
    parser.add_argument("--from", dest="source", metavar="WHERE", help="a mirror or an archive")
    parser.add_argument("--sha256", metavar="HEX", help="trust an archive with this checksum")
    parser.add_argument("--force", action="store_true", help=_FORCE_HELP)

    parser = common.add_command(
        actions, "script", _script, "print sentences to record, most useful first"
    )
    common.add_language_option(parser)
    common.add_source_option(parser)
    parser.add_argument("--count", type=common.positive, metavar="N", help="default: all")
    parser.add_argument("--metadata", action="store_true", help="number them, as a metadata.csv")

    serve.add_recorder_to(actions)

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

    common.add_command(actions, "list", _list, "list the installed voices")

    parser = common.add_command(actions, "info", _info, "describe a voice")
    parser.add_argument("voice", metavar="VOICE", help="a folder or an installed name")

    parser = common.add_command(actions, "remove", _remove, "delete an installed voice")
    parser.add_argument("name", metavar="NAME")


def _build(options: common.Options) -> None:
    from voices.builder import build_voice  # slow to import

    summary = build_voice(
        options.corpus,
        options.output or catalogue.VOICES.place_for(options.name),
        language=options.language,
        aligner=options.aligner,
        exclude=options.exclude,
        lexicon=options.lexicon,
        encoding=options.encoding,
        transcribe=options.whisper or options.transcribe,
        force=options.force,
        progress=common.progress,
    )
    _report(summary, options.name or str(options.output))


def _get(options: common.Options) -> None:
    from voices.download import MIRROR, get_voice

    summary = get_voice(
        options.name,
        source=options.source or MIRROR,
        sha256=options.sha256,
        force=options.force,
        progress=common.progress,
    )
    _report(summary, options.name)


def _report(summary: Summary, voice: str) -> None:
    for name, reason in summary.left_out.items():
        log.warning("left out %s: %s", name, reason)
    for name, reason in summary.realigned.items():
        log.warning("aligned %s afresh: %s", name, reason)
    for warning in flaw_warnings(summary.flawed):
        log.warning("%s", warning)
    print(summary, flush=True)
    print(advice_for(summary), file=sys.stderr)
    text = "Hello." if summary.language == "en" else "TEXT"
    print(f'Try: unisel say "{text}" --voice {shlex.quote(voice)} -o hello.wav', file=sys.stderr)


def _export(options: common.Options) -> None:
    from voices.sharing import export_voice

    path = options.output
    licences = export_voice(options.voice, path, licence=options.licence, progress=common.progress)
    if not licences:
        log.warning("the voice has no licence to say how it may be used: --licence FILE adds one")
    print(f"{path}: {path.stat().st_size / 1e6:.1f} MB; licence: {', '.join(licences) or 'none'}")
    if description := catalogue.describe(options.voice).description:
        print(description)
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


def _script(options: common.Options) -> None:
    script = Script.of(find_language(options.language), options.source)
    for number, sentence in enumerate(islice(script.ordered(), options.count), start=1):
        print(f"{number:04d}|{sentence}" if options.metadata else sentence)


def _info(options: common.Options) -> None:
    print(catalogue.describe(options.voice))


def _remove(options: common.Options) -> None:
    catalogue.remove_voice(options.name)


def _list(options: common.Options) -> None:
    for name, folder in catalogue.all_voices().items():
        try:
            summary = catalogue.describe(folder)
            facts = f"{summary.language}, {summary.minutes:.0f} minutes, {summary.sample_rate} Hz"
        except UniselError as error:
            facts = str(error)
        if folder in catalogue.VOICES.built_in:
            facts += (
                ", built in, the default" if folder == catalogue.default_voice() else ", built in"
            )
        elif name in catalogue.VOICES.once_free:
            facts += ", hides the built-in voice of this name"
        print(f"{name:12} {facts}")
