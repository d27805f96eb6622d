"""Building a voice from a corpus."""

import logging
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from costs.audio.reading import sample_rate_of
from costs.common.errors import SystemFault, UniselError
from costs.common.files import new_folder, os_errors_as
from costs.common.progress import Progress, silent
from costs.common.workers import TaskPool
from voices.catalogue import VOICES
from voices.corpus.align.aligner import align_together, learns
from voices.corpus.cut.cutting import cut_long_entries
from voices.corpus.prepare import Reading, analyse_entry, examine
from voices.corpus.read.layouts import NO_TRANSCRIPT, Entry, read_corpus
from voices.corpus.read.missing_texts import Transcriber, with_missing_texts
from voices.corpus.read.rebuilding import is_built_from
from voices.corpus.read.wrong_language import language_hint, require_language
from voices.corpus.screen.verdicts import judge
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH, find_language
from voices.language.user_lexicon import LexiconSource, read_lexicon
from voices.store.cache.lookup import loose_folder
from voices.store.checks import SAMPLE_RATES
from voices.store.derive import Analysis, derive_voice
from voices.store.manifest import MANIFEST, read_manifest
from voices.store.ownership import carry_over, files_to_keep
from voices.store.summary import Summary

log = logging.getLogger("unisel")

_REASONS_SHOWN = 3
_WITHOUT_TRANSCRIPTS = (
    "Put each text in a .txt file of the same name, or pass --transcribe to have Whisper write"
    " them. `unisel vc train` needs no transcripts: it gives the built-in voice this person's sound"
)


def build_voice(
    corpus: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    language: str | Language = ENGLISH,
    exclude: Sequence[str] = (),
    lexicon: LexiconSource = None,
    encoding: str | None = None,
    transcribe: bool | str | Transcriber = False,
    aligner: str | None = None,
    jobs: int = -1,
    replace: bool = False,
    force: bool = False,
    progress: Progress = silent,
) -> Summary:
    """Build a voice from the recordings in the folder `corpus`, and return its summary.

    The voice goes to the folder `output`. A voice that is there is replaced only on success. One
    that was built from other recordings needs `replace` or `force`. If more than half of the corpus
    is unusable, any needs `force`. An unusable recording is left out, and is named in the summary
    with its reason.

    `language` is a code such as "de". Transcripts that are plainly in another are refused, unless
    `force` is set. `aligner` is "learned" or, for English, "pocketsphinx".

    `exclude` has glob patterns for the names of recordings to ignore. `lexicon` is a file or a
    dict of pronunciations, and `encoding` that of the transcripts if it is not UTF-8. `jobs` is the
    number of processes, or -1 for one per core.

    A long recording is cut into sentences. With `transcribe`, Whisper writes the transcripts that
    are missing. It may also be a Whisper model's name, or a function from audio to text.

    >>> import tempfile, soundfile
    >>> from voices.catalogue import open_voice
    >>> take = open_voice("lj").recordings()[500]
    >>> with tempfile.TemporaryDirectory() as corpus:
    ...     soundfile.write(f"{corpus}/one.wav", take.audio, 24_000)
    ...     _ = Path(corpus, "one.txt").write_text(take.text)
    ...     summary = build_voice(corpus, f"{corpus}/voice", jobs=1)
    >>> summary.recordings, summary.sample_rate, summary.left_out
    (1, 24000, {})
    """
    corpus, output = Path(corpus), Path(output)
    language = find_language(language)
    user_lexicon = read_lexicon(lexicon, language)
    language.start()
    found = read_corpus(corpus, [exclude] if isinstance(exclude, str) else exclude, encoding)

    def check_output() -> list[Path]:
        _require_voice_or_nothing(output)
        kept = files_to_keep(output)
        if (output / MANIFEST).exists() and not (
            force or replace or is_built_from(output, corpus, encoding)
        ):
            raise UniselError(
                f"there is a voice {output} already, and its recordings do not match those in"
                f" {corpus}: choose another name, or replace it with --force"
            )
        return kept

    check_output()  # fails now, and not after the slow work
    alignments = loose_folder(corpus.resolve(), "alignments")
    reading = Reading(language, learns(language, aligner), alignments, encoding)
    entries, left_out = with_missing_texts(corpus, found, transcribe, language, encoding, progress)
    if NO_TRANSCRIPT in left_out.values():
        if not entries:
            raise UniselError(f"{corpus} has no transcripts. {_WITHOUT_TRANSCRIPTS}")
        log.warning("some recordings have no transcript. %s", _WITHOUT_TRANSCRIPTS)
    if not force:
        require_language(corpus, entries, language)
    sample_rate = _commonest_rate(entries)
    workers = TaskPool(jobs, progress)

    with new_folder(output) as draft:
        pieces = draft / "pieces"
        takes, lost = cut_long_entries(entries, user_lexicon, pieces, reading, workers)
        tasks = [(entry, words, sample_rate, reading) for entry, words in takes]
        findings = list(workers.run(examine, tasks, "checking", len(tasks)))
        align_together(findings, language, progress)
        verdicts = judge(findings, reading)
        left_out |= lost | verdicts.left_out
        usable = [finding for finding in findings if finding.entry.name not in left_out]
        hint = language_hint(left_out, len(usable), language)
        if not usable:
            raise UniselError(f"{corpus} has no usable recording ({_reasons(left_out)}){hint}")
        if len(usable) < len(left_out) and (output / MANIFEST).exists() and not force:
            raise UniselError(
                f"the voice {output} is not replaced, because {len(left_out)} of"
                f" {len(usable) + len(left_out)} recordings were left out ({_reasons(left_out)})."
                f" Mend them, choose another name, or pass --force{hint}"
            )
        if hint:
            log.warning("most recordings are left out%s", hint)

        inventory = Inventory.learn(language, (word for f in usable for word in f.words))

        def analyses() -> Iterator[Analysis]:
            tasks = ((finding, sample_rate, inventory) for finding in usable)
            yield from workers.run(analyse_entry, tasks, "analysing", len(usable))
            if pieces.exists():
                shutil.rmtree(pieces)  # before the voice's files are listed

        summary = derive_voice(
            draft,
            analyses(),
            sample_rate,
            inventory,
            front_end=language.version,
            left_out=left_out,
            realigned={each.entry.name: each.label_fault for each in usable if each.label_fault},
            flawed=verdicts.flawed,
            licences=found.licences,
            progress=progress,
        )
        kept = check_output()
        for name in {path.name for path in kept} & {path.name for path in found.licences}:
            (draft / name).unlink()  # the user's own version stays
        carry_over(kept, draft)
        replaced = read_manifest(output)["recordings"] if (output / MANIFEST).exists() else None
    if replaced is not None:
        log.warning("replaced the voice %s, which had %d recordings", output, len(replaced))
    return summary


def _commonest_rate(entries: list[Entry]) -> int:
    rates: Counter[int] = Counter()
    for entry in entries:
        with suppress(UniselError):  # it is reported when it is read
            rates[sample_rate_of(entry.audio)] += 1
    commonest = max(rates, key=lambda rate: (rates[rate], rate), default=0)
    return min(max(commonest, SAMPLE_RATES[0]), SAMPLE_RATES[-1])


def _require_voice_or_nothing(output: Path) -> None:
    with os_errors_as(f"cannot write {output}"):
        if not output.exists() or (output.is_dir() and not any(output.iterdir())):
            return
        # `voice remove` leaves a folder of the user's files under the voice's name.
        left_over = output.parent == VOICES.folder and not (output / MANIFEST).exists()
        if not (left_over or _is_voice(output)):
            raise UniselError(
                f"{output} exists and is not a voice that this unisel reads, so it is not"
                " replaced: choose another name, or delete it"
            )


def _is_voice(folder: Path) -> bool:
    try:
        return isinstance(read_manifest(folder).get("recordings"), list)
    except SystemFault:
        raise
    except UniselError:
        return False


def _reasons(left_out: dict[str, str]) -> str:
    reasons = [f"{name}: {reason}" for name, reason in sorted(left_out.items())]
    if len(reasons) > _REASONS_SHOWN:
        reasons[_REASONS_SHOWN:] = [f"and {len(reasons) - _REASONS_SHOWN} more"]
    return "; ".join(reasons) or "it has no audio files, or all are excluded"
