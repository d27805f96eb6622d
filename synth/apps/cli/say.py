import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import numpy as np

from costs.audio.samples import to_float, to_pcm
from costs.common.arrays import Array
from costs.common.errors import UniselError
from costs.common.files import os_errors_as, require_outputs
from costs.common.progress import silent
from synth.apps.cli import common, pipes, playing
from synth.apps.cli.workers import SpeakingPool
from synth.batches import speak_each
from synth.export import audio, plots, timings
from synth.export.batch import NUMBERED, Batch, Finished, numbered_stems
from synth.export.encoding import FORMATS, Encoding, format_of, suffix_of
from synth.reading import require_style
from synth.selection.bans import read_bans
from synth.speech import Speech
from synth.synthesizer import Synthesizer
from synth.timeline import Timeline
from synth.utterance import Utterance
from synth.voice_choice import choose_voice
from voices.catalogue import language_of
from voices.language.text.naming import PUNCTUATION_LEVELS, scan_naming
from voices.language.text.reading import Sentence, require_words
from voices.language.user_lexicon import read_lexicon

_SHORT_TEXT = 1000  # characters
_MANY_LINES = 200  # fewer take too little time to need a progress bar


class _Spoken(NamedTuple):
    samples: Array  # int16
    utterances: list[Utterance]  # only if timings or a plot need them


class _Line(NamedTuple):
    text: str | list[Sentence]  # SSML comes as sentences, since it has been read to check it
    stem: Path  # of its files


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "say", _run, "speak text")
    common.add_text_options(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "-o", "--output", metavar="FILE", help="an audio file, or - for standard output"
    )
    where.add_argument(
        "--out-dir", type=Path, metavar="DIR", help="with --lines: gets 0000.wav, 0001.wav, ..."
    )
    add = parser.add_argument
    add("--force", action="store_true", help="with --out-dir: replace files that are not its own")
    add("--format", choices=FORMATS, type=str.lower, help="default: the extension, or wav")
    add("--bit-rate", type=int, metavar="KBPS", help="of mp3, opus or aac, in kbit/s")
    common.add_speaking_options(parser)
    common.add_search_options(parser)
    add(
        "--punctuation",
        choices=PUNCTUATION_LEVELS,
        default="none",
        help="how much of it to say by name",
    )
    add("--timings", type=Path, metavar="F", help="a .json, .TextGrid, .srt or .vtt file")
    add("--word-cues", action="store_true", help="give each word a subtitle of its own")
    add("--plot", type=Path, metavar="F", help="a .png, .svg or .pdf file")
    add("--jobs", type=common.positive, default=1, metavar="N", help="processes to speak with")


def _run(options: common.Options) -> None:
    _check_options(options)
    bans = read_bans(options.ban) if options.ban else []
    voice = choose_voice(options.voice, options.convert, bans)
    language = language_of(voice)
    lexicon = read_lexicon(options.lexicon, language)
    make = partial(
        Synthesizer,
        voice,
        options.join_cost,
        options.convert,
        lexicon=lexicon,
        bans=bans,
        **common.search_settings(options),
    )
    piped = options.text is None and not (options.file or options.lines or sys.stdin.isatty())
    # If someone may be listening, piped text is spoken as it arrives.
    text = None if piped and _is_heard(options) else common.given_text(options)
    lines = common.numbered_lines(text or "", options.lines) if options.lines else {}
    if text is not None and not options.ssml:  # before a voice takes time to load
        for source, part in (lines or {"the text": text}).items():
            tokens = scan_naming(part, options.punctuation, language, lexicon)
            require_words(tokens, source, language)
    batch = _batch(options, len(lines)) if lines else None
    tts = make(progress=common.progress)
    options.audio_encoding = Encoding.choose(
        options.format, tts.sample_rate, options.sample_rate, options.bit_rate
    )
    with SpeakingPool(tts, make, options.jobs) as workers:
        if batch:
            _say_lines(options, tts, workers, lines, batch)
        else:
            arriving = pipes.arriving_text(options.encoding) if text is None else text
            _say_text(options, tts, workers, arriving)


def _check_options(options: common.Options) -> None:
    """Refuse whatever can be refused before any work, and settle the format."""
    require_style(options.speed, options.pitch)
    if bool(options.lines) != bool(options.out_dir):
        raise UniselError("--lines and --out-dir go together; for one file, use --file and -o")
    if not (options.lines or options.output or sys.stdout.isatty()):
        raise UniselError(
            "say where the speech should go, such as -o speech.wav, or -o - to a pipe"
        )
    if options.output == "-" and sys.stdout.isatty():
        raise UniselError("audio is not written to a terminal: leave out -o to hear it")
    named = Path(options.output or "-")
    kind = format_of(named, options.format or "wav")
    if options.format not in (None, kind):
        raise UniselError(f"--format {options.format} does not agree with the name {named}")
    options.format = kind if options.output or options.lines else "wav"
    for name, allowed in (("timings", timings.SUFFIXES), ("plot", plots.SUFFIXES)):
        if path := getattr(options, name):
            if options.lines and (path.suffix or path.parent != Path()):
                raise UniselError(f"with --lines, --{name} takes only an extension, without a name")
            suffix_of(Path(f"0000{_suffix(path)}") if options.lines else path, allowed)
    if not options.lines:
        outputs = [named if options.output not in (None, "-") else None]
        outputs += [options.timings, options.plot]
        require_outputs(filter(None, outputs), common.input_files(options))


def _is_heard(options: common.Options) -> bool:
    """Does the audio go to a player or a pipe, and not to a file?"""
    if options.output == "-":
        return not pipes.is_file(sys.stdout)
    return not options.output or Path(options.output).is_fifo()


def _say_text(
    options: common.Options, tts: Synthesizer, workers: SpeakingPool, text: str | Iterator[str]
) -> None:
    extras = _TimingsAndPlot(tts, options.timings, options.plot, options.word_cues)
    sentences = _read(options, tts, text)
    work = partial(_speak, extras.wanted, isinstance(text, str))
    spoken = workers.map(work, sentences, lambda s: s.rough_seconds)
    pieces = extras.passing_on(spoken)
    rate = tts.sample_rate
    # A short text takes only a moment, so it is sent whole, with its length in the header.
    live = _is_heard(options) and not (isinstance(text, str) and len(text) <= _SHORT_TEXT)
    if not options.output:
        playing.play(pieces, rate, options.audio_encoding.sample_rate)
    elif options.output == "-":
        with os_errors_as("cannot write to standard output"):
            audio.send_audio(sys.stdout.buffer, pieces, rate, options.audio_encoding, live=live)
    elif live:
        with (
            os_errors_as(f"cannot write {options.output}"),
            Path(options.output).open("wb") as pipe,
        ):
            audio.send_audio(pipe, pieces, rate, options.audio_encoding, live=True)
    else:
        audio.save_audio(Path(options.output), pieces, rate, options.audio_encoding)
    extras.save()


def _read(
    options: common.Options, tts: Synthesizer, text: str | Iterator[str]
) -> Iterator[Sentence]:
    style = {"speed": options.speed, "pitch": options.pitch}
    return tts.read(text, **style, ssml=options.ssml, punctuation=options.punctuation)


def _batch(options: common.Options, count: int) -> Batch:
    suffixes = [_suffix(kind) for kind in (options.format, options.timings, options.plot) if kind]
    names = [stem + suffix for stem in numbered_stems(count) for suffix in suffixes]
    inputs = common.input_files(options)
    return Batch(options.out_dir, names, inputs, clear=NUMBERED, force=options.force)


def _suffix(extension: str | Path) -> str:
    return "." + str(extension).lstrip(".")


def _say_lines(
    options: common.Options,
    tts: Synthesizer,
    workers: SpeakingPool,
    lines: dict[str, str],
    batch: Batch,
) -> None:
    texts: Iterable[str | list[Sentence]] = lines.values()
    if options.ssml:  # all are read first, so that a fault leaves no files
        texts = [_read_line(options, tts, line, source) for source, line in lines.items()]
    progress = common.progress if len(lines) > _MANY_LINES else silent
    with batch.writing() as draft:
        stems = numbered_stems(len(lines))
        jobs = (_Line(text, draft / stem) for text, stem in zip(texts, stems, strict=True))
        shown = progress(jobs, "speaking", len(lines))
        try:
            for files in workers.map(partial(_save_lines, options), shown):
                batch.publish(files)
        finally:
            workers.stop()  # before their folder is taken away


def _read_line(options: common.Options, tts: Synthesizer, line: str, source: str) -> list[Sentence]:
    try:
        return list(_read(options, tts, line))
    except UniselError as error:
        raise UniselError(f"{source}: {error}") from None


def _save_lines(
    options: common.Options, tts: Synthesizer, lines: Iterable[_Line]
) -> Iterator[list[Finished]]:
    lines, ahead = tee(lines)
    texts = (_read(options, tts, text) if isinstance(text, str) else text for text, _ in ahead)
    for line, speeches in zip(lines, speak_each(tts.speak_all, texts), strict=True):
        sound, timed, drawn = (
            kind and line.stem.with_suffix(_suffix(kind))
            for kind in (options.format, options.timings, options.plot)
        )
        extras = _TimingsAndPlot(tts, timed, drawn, options.word_cues)
        pieces = extras.passing_on(_as_spoken(speech, extras.wanted) for speech in speeches)
        audio.save_audio(sound, pieces, tts.sample_rate, options.audio_encoding)
        extras.save()
        yield [Finished.of(path) for path in (sound, timed, drawn) if path]


def _speak(
    keep_timeline: bool, is_whole: bool, tts: Synthesizer, sentences: Iterable[Sentence]
) -> Iterator[_Spoken]:
    speeches = tts.speak_all(sentences) if is_whole else map(tts.speak, sentences)
    return (_as_spoken(speech, keep_timeline) for speech in speeches)


def _as_spoken(speech: Speech, keep_timeline: bool) -> _Spoken:
    return _Spoken(to_pcm(speech.audio), speech.timeline.sentences if keep_timeline else [])


class _TimingsAndPlot:
    """Collects what --timings and --plot need, while the audio is on its way to the output."""

    def __init__(
        self, tts: Synthesizer, timings: Path | None, plot: Path | None, word_cues: bool
    ) -> None:
        self.wanted = bool(timings or plot)
        self._timings, self._plot, self._word_cues = timings, plot, word_cues
        self._timeline = Timeline(tts.sample_rate, [])
        self._first_audio: list[Array] = []  # as much as a plot shows

    def passing_on(self, spoken: Iterable[_Spoken]) -> Iterator[Array]:
        room = plots.LONGEST_PLOT * self._timeline.sample_rate if self._plot else 0
        for samples, sentences in spoken:
            self._timeline.sentences.extend(sentences)
            if room > 0:
                self._first_audio.append(samples)
                room -= len(samples)
            yield samples

    def save(self) -> None:
        if self._timings:
            timings.save_timings(self._timings, self._timeline, word_cues=self._word_cues)
        if self._plot:
            shown = to_float(np.concatenate(self._first_audio))
            plots.plot_speech(shown, self._timeline, self._plot)
