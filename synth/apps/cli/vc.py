import shlex
import sys
from dataclasses import fields
from pathlib import Path

import vc
from costs.common.errors import UniselError
from synth import conversions
from synth.apps.cli import common, vc_convert
from synth.conversions import models

_MODEL_HELP = "a model's file or installed name"


def add_to(commands: common.Commands) -> None:
    actions = common.add_group(commands, "vc", "give speech another person's identity")
    _add_train(actions)

    parser = common.add_command(
        actions, "convert", vc_convert.run, "convert a recording of the model's source"
    )
    parser.add_argument("model", metavar="MODEL", help=_MODEL_HELP)
    add = parser.add_argument
    add("input", metavar="IN", help="an audio file, a folder of them, or - for standard input")
    output = "a file, or - for standard output; for a folder, another folder"
    add("-o", "--output", "--out-dir", required=True, metavar="OUT", help=output)
    add("--force", action="store_true", help="replace even your own files in the output folder")

    common.add_command(actions, "list", _list, "list the installed models")

    parser = common.add_command(actions, "info", _info, "describe a model")
    parser.add_argument("model", metavar="MODEL", help=_MODEL_HELP)

    parser = common.add_command(actions, "remove", _remove, "delete an installed model")
    parser.add_argument("name", metavar="NAME")


def _add_train(actions: common.Commands) -> None:
    parser = common.add_command(
        actions, "train", _train, "learn a person's sound, with their consent"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--voice", help="the voice to convert from (default: the default voice)")
    source.add_argument("--source", type=Path, metavar="DIR", help="or else a folder of audio")
    add = parser.add_argument
    add("--target", required=True, metavar="DIR", help="the person's audio, or a voice of theirs")
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", type=Path, metavar="MODEL", help="the file to make")
    where.add_argument("--name", help="install the model under this name")
    common.add_exclude_option(parser, "the source's recordings")
    add("--force", action="store_true", help="replace a model of another source or target")
    add = parser.add_argument_group("settings, which otherwise come from the audio").add_argument
    add("--context", type=int, metavar="T", help="neighbouring frames to match; 0 is INCA")
    add("--mixtures", type=int, metavar="N", help="components of the GMM")
    for side in ("source", "target"):
        add(f"--{side}-pitch", type=float, nargs=2, metavar=("LOW", "HIGH"), help="in Hz")
    add("--silence-db", type=float, metavar="DB", help="how far below speech silence starts")
    add("--likeness", type=float, default=1, metavar="X", help="0 to 1; less is clearer")
    add("--paper", action="store_true", help="the paper's start and regression, for comparison")


def _train(options: common.Options) -> None:
    settings = vc.Settings(
        **{field.name: getattr(options, field.name) for field in fields(vc.Settings)}
    )
    model = conversions.train_conversion(
        options.target,
        options.output or conversions.CONVERSIONS.place_for(options.name),
        voice=options.voice,
        source=options.source,
        exclude=options.exclude,
        settings=settings,
        force=options.force,
        progress=common.progress,
    )
    print(model, flush=True)
    name = shlex.quote(options.name or str(options.output))
    voice = f" --voice {shlex.quote(options.voice)}" if options.voice else ""
    say, convert = f'say "Hello."{voice} --convert {name}', f"vc convert {name} in.wav"
    print(f"Try: unisel {convert if options.source else say} -o out.wav", file=sys.stderr)


def _info(options: common.Options) -> None:
    print(models.open_model(options.model))


def _remove(options: common.Options) -> None:
    models.remove_model(options.name)


def _list(options: common.Options) -> None:
    for name in conversions.CONVERSIONS.names():
        try:
            facts = "from " + conversions.open_model(conversions.CONVERSIONS.path_of(name)).source
        except UniselError as error:
            facts = str(error)
        if name == models.BUILT_IN:
            facts += ", built in"
        print(f"{name:12} {facts}")
