"""Building a voice from a corpus: read, cut, align, screen and store."""

import os
from collections.abc import Sequence
from pathlib import Path

from costs.common.drafts import drafting
from costs.common.errors import SystemFault, UniselError, log
from costs.common.files import new_folder, os_errors_as
from costs.common.progress import Progress, silent
from costs.common.workers import TaskPool
from voices.catalogue import VOICES
from voices.corpus.align.aligner import choose_aligner
from voices.corpus.cut.cutting import cut_into_takes
from voices.corpus.prepare import align_takes, analyse_takes, commonest_rate
from voices.corpus.read.layouts import read_corpus
from voices.corpus.read.missing_texts import Transcriber, with_missing_texts
from voices.corpus.read.reasons import Reason
from voices.corpus.read.rebuilding import is_built_from
from voices.corpus.screen.verdicts import judge, require_enough, require_language, why_unmatched
from voices.language.front_end import Language
from voices.language.inventory import Inventory
from voices.language.languages import ENGLISH, find_language
from voices.language.user_lexicon import LexiconSource, read_lexicon
from voices.store.derive import derive_voice
from voices.store.manifest import MANIFEST, read_manifest
from voices.store.ownership import carry_over, files_to_keep
from voices.store.summary import Summary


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
    origin: str = "",
    progress: Progress = silent,
) -> Summary:
    """Build a voice from the recordings in the folder `corpus`, and return its summary.

    The voice goes to the folder `output`. An unusable recording is left out, and is named in the
    summary with its reason.

    A voice that is in `output` already is replaced only on success. If it was built from other
    recordings, that needs `replace` or `force`. If more than half of the corpus is unusable, it
    needs `force`.

    `language` is a code such as "de". Transcripts that are plainly in another are refused, unless
    `force` is set. `aligner` is "learned" or, for English, "pocketsphinx".

    `exclude` has glob patterns for the names of recordings to ignore. `lexicon` is a file or a
    dict of pronunciations, and `encoding` that of the transcripts if it is not UTF-8. `jobs` is the
    number of processes, or -1 for one per core.

    A long recording is cut into sentences. With `transcribe`, Whisper writes the transcripts that
    are missing. It may also be a Whisper model's name, or a function from audio to text.

    `origin` says what made a synthetic corpus, and becomes the voice's description. Such a corpus
    has no microphone or room, and so is not checked for their faults.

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
    workers = TaskPool(jobs, progress)

    # 1. Read: find the recordings and their texts. Refuse what can be refused before the slow work.
    found = read_corpus(corpus, [exclude] if isinstance(exclude, str) else exclude, encoding)
    check_output(output, corpus, encoding, replace=replace or force)
    chosen_aligner = choose_aligner(corpus, language, aligner, encoding)
    found = with_missing_texts(found, transcribe, language, progress)
    if not force:
        require_language(found, language)
    left_out = {name: Reason(text) for name, text in found.left_out.items()}
    sample_rate = commonest_rate(found.entries)

    with new_folder(output) as draft, drafting(draft) as pieces:
        # 2. Cut long recordings into sentences.
        cut = cut_into_takes(found.entries, user_lexicon, pieces, chosen_aligner, workers)

        # 3. Align: find when each phone is said.
        alignments, profiles = align_takes(cut.takes, sample_rate, chosen_aligner, workers)

        # 4. Screen: leave out bad audio and wrong transcripts.
        kept, rejected, flawed = judge(alignments, {} if origin else profiles, chosen_aligner)
        left_out |= cut.left_out | rejected | {e.name: why_unmatched(e) for e in cut.unmatched}
        protected = output if (output / MANIFEST).exists() and not force else None
        require_enough(corpus, len(kept), left_out, language, protected)

        # 5. Store: measure the units, train the target model, and write the voice.
        inventory = Inventory.learn(language, (word for each in kept for word in each.words))
        summary = derive_voice(
            draft,
            analyse_takes(kept, sample_rate, inventory, workers),
            sample_rate,
            inventory,
            description=origin,
            front_end=language.version,
            left_out={name: reason.text for name, reason in left_out.items()},
            realigned={each.entry.name: each.label_fault for each in kept if each.label_fault},
            flawed=flawed,
            licences=found.licences,
            progress=progress,
        )
        # Check again, since the folder may have changed during the build.
        users_files = check_output(output, corpus, encoding, replace=replace or force)
        for name in {path.name for path in users_files} & {path.name for path in found.licences}:
            (draft / name).unlink()  # the user's own version stays
        carry_over(users_files, draft)
        replaced = read_manifest(output)["recordings"] if (output / MANIFEST).exists() else None
    if replaced is not None:
        log.warning("replaced the voice %s, which had %d recordings", output, len(replaced))
    return summary


def check_output(
    output: Path, corpus: Path, encoding: str | None = None, *, replace: bool
) -> list[Path]:
    """Refuse an output that may not be replaced. Return the user's files in it."""
    with os_errors_as(f"cannot write {output}"):
        if not output.exists() or (output.is_dir() and not any(output.iterdir())):
            return []
        has_manifest = (output / MANIFEST).exists()
        # `voice remove` leaves a folder of the user's files under the voice's name.
        left_over = output.parent == VOICES.folder and not has_manifest
        if not (left_over or _is_voice(output)):
            raise UniselError(
                f"{output} exists and is not a voice that this unisel reads, so it is not"
                " replaced: choose another name, or delete it"
            )
    users_files = files_to_keep(output)
    if has_manifest and not (replace or is_built_from(output, corpus, encoding)):
        raise UniselError(
            f"there is a voice {output} already, and its recordings do not match those in"
            f" {corpus}: choose another name, or replace it with --force"
        )
    return users_files


def _is_voice(folder: Path) -> bool:
    try:
        return isinstance(read_manifest(folder).get("recordings"), list)
    except SystemFault:
        raise
    except UniselError:
        return False
