"""Checking a take at once, as a build would later."""

from pathlib import Path
from typing import NamedTuple

from costs.audio_files import read_audio
from costs.errors import SystemFault, UniselError
from voices.cache import loose_folder
from voices.corpus.layouts import Entry
from voices.corpus.prepare import prepare
from voices.corpus.quality import faults_of
from voices.language import words_of


class Verdict(NamedTuple):
    faults: list[str]  # none for a good take
    usable: bool  # could a voice be built from it, faults and all?


def check_take(path: Path, text: str, corpus: Path) -> Verdict:
    """The alignment stays in the cache, so that a build of `corpus` need not make it again."""
    audio, sample_rate = read_audio(path)
    faults = faults_of(audio, sample_rate)
    entry, alignments = Entry(path.stem, text, path, None), loose_folder(corpus, "alignments")
    try:
        prepare(entry, words_of(text), sample_rate, None, alignments)
    except SystemFault:
        raise
    except UniselError as error:
        return Verdict(list(dict.fromkeys([*faults, str(error)])), usable=False)
    return Verdict(faults, usable=True)
