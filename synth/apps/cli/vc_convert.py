"""unisel vc convert"""

import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import vc
from costs.audio.reading import AUDIO_SUFFIXES, read_audio
from costs.common.arrays import Array
from costs.common.errors import SystemFault, UniselError, log
from costs.common.files import os_errors_as, require_outputs
from synth import conversions
from synth.apps.cli import common
from synth.conversions.recordings import LONGEST_RECORDING
from synth.export.audio import save_audio, send_audio
from synth.export.batch import Batch, Finished
from synth.export.encoding import Encoding, format_of
from voices.corpus.read.file_index import visible_files

_SHORTEST_SPEECH = 0.01  # seconds: one frame of the analysis
_MOST_PIPED_GB = 4  # as much as a WAV file holds
_BLOCK = 2**20  # bytes
_UNLISTABLE = re.compile("[\n\r\udc80-\udcff]")  # in a batch's record: line breaks, and stray bytes


def run(options: common.Options) -> None:
    converter = vc.Converter(conversions.open_model(options.model))
    if options.input != "-" and Path(options.input).is_dir():
        _convert_folder(converter, options)
    else:
        _convert_one(converter, options)


def _convert_one(converter: vc.Converter, options: common.Options) -> None:
    format_of(path := Path(options.output))
    if options.output != "-":
        require_outputs([path], common.input_files(options))
    elif sys.stdout.isatty():
        raise UniselError("audio is not written to a terminal: pipe it to a player, or name a file")
    with _as_file(options.input) as source:
        pieces, rate = _converted(converter, source)
    if options.output == "-":
        with os_errors_as("cannot write to standard output"):
            send_audio(sys.stdout.buffer, pieces, rate, Encoding("wav", rate))
    else:
        save_audio(path, pieces, rate)


def _convert_folder(converter: vc.Converter, options: common.Options) -> None:
    source, destination = Path(options.input), Path(options.output)
    if options.output == "-" or destination.is_file():
        raise UniselError(f"{source} is a folder, so -o must name a folder too")
    if destination.resolve().is_relative_to(source.resolve()):
        raise UniselError(f"{destination} is among the inputs in {source}: choose another folder")
    outputs = _outputs(source, destination)
    inputs = [*outputs.values(), *common.input_files(options)]
    names = defaultdict(list)
    for output in outputs:
        names[output.parent].append(output.name)
    # Every folder is checked before anything is written.
    batches = {f: Batch(f, names[f], inputs, force=options.force) for f in names}

    failures = 0
    with ExitStack() as writing:
        folder = None
        by_folder = sorted(outputs, key=lambda path: path.parent)
        for output in common.progress(by_folder, "converting", len(outputs)):
            if output.parent != folder:
                writing.close()
                draft = writing.enter_context(batches[folder := output.parent].writing())
            try:
                save_audio(draft / output.name, *_converted(converter, outputs[output]))
            except SystemFault:
                raise
            except UniselError as error:
                log.warning("left out: %s", error)
                failures += 1
            else:
                batches[output.parent].publish([Finished.of(draft / output.name)])
    if failures:
        raise UniselError(f"{failures} of {len(outputs)} recordings could not be converted")


def _outputs(source: Path, destination: Path) -> dict[Path, Path]:
    """Return each WAV file to write, with its recording. Names and subfolders are kept."""
    files = visible_files(source)
    outputs: dict[Path, Path] = {}
    taken = set()
    for path in (p for suffix in AUDIO_SUFFIXES for p in files if p.suffix.lower() == suffix):
        if _UNLISTABLE.search(path.name):
            raise UniselError(f"the name of {str(path)!r} is not plain text: rename the file")
        output = (destination / path.relative_to(source)).with_suffix(".wav")
        while str(output).casefold() in taken:  # beside memo.wav, memo.mp3 gives memo.mp3.wav
            output = output.with_suffix(f"{path.suffix}.wav")
        taken.add(str(output).casefold())
        outputs[output] = path
    if not outputs:
        raise UniselError(f"{source} has no audio: it needs {', '.join(AUDIO_SUFFIXES)} files")
    return outputs


def _converted(converter: vc.Converter, path: Path) -> tuple[Iterator[Array], int]:
    """Read a recording. Return its conversion, piece by piece, and the sample rate."""
    audio, rate = read_audio(path, longest=LONGEST_RECORDING)
    if len(audio) < _SHORTEST_SPEECH * rate:
        raise UniselError(
            f"{path.name} is too short to be speech: it lasts {1000 * len(audio) / rate:.0f} ms"
        )
    if converter.is_stranger(audio, rate):
        log.warning(
            "%s does not sound like %s, which the model was trained from; it may convert poorly",
            path.name,
            converter.model.source,
        )
    return converter.stream(audio, rate), rate


@contextmanager
def _as_file(name: str) -> Iterator[Path]:
    """Yield the named file, or a copy of what a pipe brings, since reading audio must seek."""
    if name != "-":
        with os_errors_as(f"cannot read {name}"):
            Path(name).stat()
        if not Path(name).is_fifo():
            yield Path(name)
            return
    elif sys.stdin.isatty():
        raise UniselError("there is no audio on standard input: pipe some in, or name a file")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as files:
        copy = Path(folder, "standard input" if name == "-" else "the pipe")  # for messages
        with os_errors_as(f"cannot keep a copy of {copy.name}"), copy.open("wb") as file:
            pipe = sys.stdin.buffer if name == "-" else files.enter_context(Path(name).open("rb"))
            while block := pipe.read(_BLOCK):
                file.write(block)
                if file.tell() > _MOST_PIPED_GB * 2**30:
                    raise UniselError(f"{copy.name} has more than {_MOST_PIPED_GB} GB: split it up")
        yield copy
