"""Which voice speaks when none is named: the one that a conversion or bans were made for."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import vc
from costs.common.errors import UniselError
from costs.common.files import PathLike
from synth.conversions.models import open_model, source_voice
from synth.selection.bans import recording_called
from synth.versions import remembered
from voices import catalogue
from voices.store.built_in import BUILT_IN_FOLDERS

Bans = Iterable[tuple[str, float]]


def choose_voice(
    named: PathLike | None, convert: PathLike | vc.Model | None = None, bans: Bans = ()
) -> Path:
    """Return the folder of the voice that is named, or else of the one that fits. None is unpacked.

    >>> choose_voice(None).name, choose_voice(None, "john").name
    ('heart', 'lj')
    >>> choose_voice(None, bans=[("lj_0042", 1.25)]).name
    'lj'
    """
    if named is not None:
        return catalogue.folder_of(named)
    voices, source = catalogue.all_voices(), None
    if convert is not None:
        model = convert if isinstance(convert, vc.Model) else open_model(convert)
        source = source_voice(model.source, model.source_id, voices)
    return voice_of_bans(bans, voices, likeliest=source or catalogue.default_voice())


def voice_of_bans(bans: Bans, voices: Mapping[str, Path], likeliest: Path) -> Path:
    """Return the voice with the most of the bans' recordings, or `likeliest` if none has any.

    Voices that read one script have the same names. Then `likeliest` comes first, and a built-in
    voice next. Between others there is no telling.
    """
    if not (wanted := {recording for recording, _ in bans}):
        return likeliest
    found = {name: _count_in(folder, wanted) for name, folder in voices.items()}
    most = max(found.values())
    best = {name: voices[name] for name in voices if found[name] == most}
    for folder in (likeliest, *BUILT_IN_FOLDERS):
        if folder in best.values():
            return folder
    if len(best) > 1:
        raise UniselError(f"the bans fit the voices {' and '.join(best)}: choose one with --voice")
    return best.popitem()[1]


def _count_in(voice: Path, wanted: set[str]) -> int:
    names = _recording_names(voice) or frozenset()
    return sum(recording_called(name, names) is not None for name in wanted)


@remembered
def _recording_names(voice: Path) -> frozenset[str]:
    return frozenset(catalogue.names_and_starts(voice)[0])
