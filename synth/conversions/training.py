"""Training a conversion from folders and voices, and writing its file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import vc
from costs.common.errors import UniselError, log
from costs.common.files import PathLike, new_file, os_errors_as, require_folder_for
from costs.common.progress import Progress, silent
from synth.conversions import recordings
from synth.conversions.models import CONVERSIONS, open_model, source_voice, voice_label
from synth.conversions.retraining import add_record, is_another_model
from voices import catalogue


def train_conversion(
    target: PathLike,
    destination: PathLike,
    *,
    voice: PathLike | None = None,
    source: PathLike | None = None,
    exclude: Sequence[str] = (),
    settings: vc.Settings = vc.Settings(),  # noqa: B008 (it is frozen)
    force: bool = False,
    progress: Progress = silent,
) -> vc.Model:
    """Learn to sound like the audio in `target`, from `voice` or else from the audio in `source`.

    `target` and `source` are audio files or folders of them, with at least 5 s of speech each and
    no need of transcripts. `target` may also be a voice. `exclude` has glob patterns for the
    source's recordings. The model is written to the file `destination`, and returned. A model that
    is there, and has another source or target, is replaced only with `force`.

    With no `voice`, it is the built-in voice of the model that is there, or else the default.

    >>> import tempfile, soundfile
    >>> from synth import Synthesizer
    >>> audio = Synthesizer().synthesize("The same voice, played slowly, sounds larger. " * 3).audio
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     us, them = f"{folder}/us.wav", f"{folder}/them.wav"
    ...     soundfile.write(us, audio, 24_000)
    ...     soundfile.write(them, audio, 19_200)
    ...     model = train_conversion(them, f"{folder}/them.vc", source=us)
    >>> model.source
    'the recordings in us.wav'
    """
    _require_place_for_model(path := Path(destination))
    if catalogue.is_voice(target):
        their_voice = catalogue.open_voice(target, progress)
        theirs = recordings.voice_sounds(their_voice, ())
        speakers = [recordings.voice_checksums(their_voice)]
    else:
        theirs = recordings.checked_sounds(Path(target))
        speakers = [recordings.folder_checksums(Path(target))]
    if source is None:
        voice = _usual_source(path) if voice is None else voice
        opened = catalogue.open_voice(voice, progress)
        ours = recordings.voice_sounds(opened, exclude)
        label, source_id = voice_label(catalogue.name_of(voice)), opened.identity
    else:
        ours = recordings.folder_sounds(Path(source), exclude)
        label, source_id = f"the recordings in {Path(source).resolve().name}", ""
        speakers.append(recordings.folder_checksums(Path(source)))

    def check_destination(model: vc.Model | None) -> bool:
        """Return whether something will be replaced."""
        with os_errors_as(f"cannot write {path}"):
            is_taken = path.is_file() and path.stat().st_size > 0
            if is_taken and not force and is_another_model(path, label, speakers, model):
                raise UniselError(
                    f"there is a conversion {path} already, which does not match these recordings:"
                    " choose another name, or replace it with --force"
                )
        return is_taken

    check_destination(None)  # fails now, and not after the slow work
    model = replace(vc.train(ours, theirs, settings, progress), source=label, source_id=source_id)
    replaces_one = check_destination(model)
    with new_file(path) as draft:
        draft.write_bytes(model.to_bytes())
        add_record(draft, speakers)
    if replaces_one:
        log.warning("replaced the conversion %s", path)
    return model


def _usual_source(path: Path) -> Path:
    """A command that once trained from lj, as the default, must make the same model again."""
    with suppress(UniselError):  # a damaged model is dealt with later
        if path.is_file():
            old, built_in = open_model(path), catalogue.VOICES.built_in_paths()
            if voice := source_voice(old.source, old.source_id, built_in):
                return voice
    return catalogue.default_voice()


def _require_place_for_model(path: Path) -> None:
    with os_errors_as(f"cannot write {path}"):
        if path.parent == CONVERSIONS.folder:
            path.parent.mkdir(parents=True, exist_ok=True)
            return
        require_folder_for(path)
        free = not path.exists() or (path.is_file() and not path.stat().st_size)
        if not (free or (path.is_file() and vc.Model.is_in(path))):
            raise UniselError(f"{path} is not a conversion model, and so is not replaced")
