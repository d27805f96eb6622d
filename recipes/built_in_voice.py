"""Make a built-in voice: python -m recipes.built_in_voice NAME WORK_FOLDER

Distils it as `unisel voice distill` would, and packs its most used takes. A voice that is in the
work folder already is used again. With --model-only in place of the folder, the packed audio stays
and its model is trained again. Stored bans name a released voice's audio, so that must not change.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
from tqdm import tqdm

from costs.common.files import new_folder
from synth import Synthesizer
from synth.distillation import distill_voice
from voices.script import common_words
from voices.script.for_a_teacher import TeachersScript
from voices.store import packed
from voices.store.built_in import DATA, SEED_FOLDER
from voices.store.recording import Recording

#: Each one's teacher and minutes.
VOICES = {"heart": ("kokoro:af_heart", 75)}
# The wheel has room for about 34 MB. Fewer bits cost naturalness, and the least used takes little.
KEPT_MINUTES, COMPRESSION = 52, 0.72  # about 77 kbit/s
_TRIAL_SENTENCES = 12_000


def most_used(tts: Synthesizer) -> list[Recording]:
    """Return the takes that ordinary text draws on most, and all of the script's essentials."""
    voice = tts.voice
    text = common_words.made_up(voice.language, _TRIAL_SENTENCES, evenness=0.25, seed=3)
    uses = np.zeros(len(voice.names))
    for speech in tts.stream("\n\n".join(text)):
        np.add.at(uses, voice.recordings_of(speech.timeline.sentences[0].selection.units), 1)
    recordings, essentials = voice.recordings(), TeachersScript(voice.language).essentials
    uses[[recording.text in essentials for recording in recordings]] = np.inf
    minutes = np.diff(voice.recording_starts) / voice.sample_rate / 60
    order = np.argsort(-uses / minutes, kind="stable")
    return [recordings[i] for i in sorted(order[minutes[order].cumsum() <= KEPT_MINUTES])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("work", type=Path, nargs="?")
    what.add_argument("--model-only", action="store_true")
    options = parser.parse_args()
    if not (options.model_only or options.name in VOICES):
        parser.error(f"the audio can be made only for {', '.join(VOICES)}")
    folder = DATA / options.name
    with tempfile.TemporaryDirectory() as scratch:
        if options.model_only:
            description, is_seed = packed.summary(folder).description, folder == SEED_FOLDER
            packed.pack_model(folder, description, Path(scratch), tqdm, from_scratch=is_seed)
            return
        if not (built := options.work / options.name).exists():
            teacher, minutes = VOICES[options.name]
            distill_voice(teacher, built, minutes=minutes, work=options.work, progress=tqdm)
        voice = (tts := Synthesizer(built)).voice
        with new_folder(folder) as draft:
            recordings, rate = most_used(tts), voice.sample_rate
            packed.pack_recordings(recordings, rate, draft, compression=COMPRESSION, progress=tqdm)
            packed.pack_model(draft, voice.summary.description, Path(scratch), tqdm)
            shutil.copy(built / "LICENSE", draft)


if __name__ == "__main__":
    main()
