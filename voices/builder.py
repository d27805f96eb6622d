"""Building a voice from a corpus."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from joblib import Parallel, delayed
from joblib.parallel import LokyBackend

from costs.audio_files import sample_rate_of
from costs.errors import UniselError
from costs.progress import Progress, silent
from voices.cache import loose_folder
from voices.corpus.aligner import require_aligner
from voices.corpus.layouts import Entry, read_corpus
from voices.corpus.prepare import prepare
from voices.files import new_folder, os_errors_as
from voices.language import Word, words_of
from voices.language.user_lexicon import read_lexicon
from voices.store.checks import SAMPLE_RATES
from voices.store.derive import Analysis, analyse, derive_voice
from voices.store.manifest import MANIFEST, read_manifest
from voices.store.summary import Summary


def build_voice(
    corpus: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    exclude: Sequence[str] = (),
    lexicon: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    jobs: int = -1,
    progress: Progress = silent,
) -> Summary:
    """Build a voice in the folder `output`, replacing a voice that is there only on success.

    `exclude` has glob patterns for the names of recordings to ignore. `lexicon` is a file of
    pronunciations, `encoding` that of the text files if not UTF-8, and `jobs` the number of
    processes, -1 for one per core. An unusable recording is left out and named in the summary.
    """
    corpus, output = Path(corpus), Path(output)
    user_lexicon = read_lexicon(lexicon)
    found = read_corpus(corpus, [exclude] if isinstance(exclude, str) else exclude, encoding)
    entries, left_out = found.entries, dict(found.left_out)
    users_files = _users_files(output)
    if not all(entry.labels for entry in entries):
        require_aligner()
    sample_rate = _commonest_rate(entries)

    def analyses() -> Iterator[Analysis]:
        settings = (sample_rate, encoding, loose_folder(corpus.resolve(), "alignments"))
        task = delayed(_analyse_or_explain)
        tasks = (task(entry, words_of(entry.text, user_lexicon), *settings) for entry in entries)
        workers = Parallel(jobs, LokyBackend(inner_max_num_threads=1), return_as="generator")
        results = progress(workers(tasks), "analysing", len(entries))
        for result, entry in zip(results, entries, strict=True):
            if isinstance(result, str):
                left_out[entry.name] = result
            else:
                yield result
        if all(entry.name in left_out for entry in entries):
            raise _nothing_usable(corpus, left_out)

    with new_folder(output) as draft:
        summary = derive_voice(draft, analyses(), sample_rate, left_out=left_out, progress=progress)
        for path in users_files:
            shutil.copy2(path, draft, follow_symlinks=False)
        for path in found.licences:
            if not os.path.lexists(draft / path.name):
                shutil.copyfile(path, draft / path.name)
    return summary


def _analyse_or_explain(
    entry: Entry, words: list[Word], sample_rate: int, encoding: str | None, alignments: Path
) -> Analysis | str:
    try:
        return analyse(prepare(entry, words, sample_rate, encoding, alignments), sample_rate)
    except UniselError as error:
        return str(error)


def _commonest_rate(entries: list[Entry]) -> int:
    rates: Counter[int] = Counter()
    for entry in entries:
        with suppress(UniselError):  # it is reported when it is read
            rates[sample_rate_of(entry.audio)] += 1
    commonest = max(rates, key=lambda rate: (rates[rate], rate), default=0)
    return min(max(commonest, SAMPLE_RATES[0]), SAMPLE_RATES[-1])


def _users_files(output: Path) -> list[Path]:
    """Return what the user keeps in the voice to be replaced; refuse to replace anything else."""
    with os_errors_as(f"cannot write {output}"):
        if not output.exists() or (output.is_dir() and not any(output.iterdir())):
            return []
        try:
            own = {MANIFEST, *read_manifest(output)["files"]}
        except UniselError:
            raise UniselError(
                f"{output} exists and is not a voice that this unisel reads, so it is not"
                " replaced: choose another name, or delete it"
            ) from None
        others = [path for path in output.iterdir() if path.name not in own]
    if folders := [path for path in others if path.is_dir()]:
        raise UniselError(f"the voice {output} cannot be replaced until {folders[0]} is moved out")
    return others


def _nothing_usable(corpus: Path, left_out: dict[str, str]) -> UniselError:
    reasons = [f"{name}: {reason}" for name, reason in sorted(left_out.items())]
    more = [f"and {len(reasons) - 3} more"] if len(reasons) > 3 else []
    detail = "; ".join(reasons[:3] + more) or "it has no audio files, or all are excluded"
    return UniselError(f"{corpus} has no usable recording ({detail})")
