"""Make a built-in voice: python -m recipes.built_in_voice NAME WORK_FOLDER

Distils it as `unisel voice distill` would, and packs the result. A voice that is in the work folder
already is used again. With --model-only in place of the folder, the packed audio stays and its
model is trained again. Stored bans name the audio of a released voice, so that must never change.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from tqdm import tqdm

from costs.common.files import new_folder
from synth.distillation import distill_voice
from voices.store import packed
from voices.store.built_in import DATA, SEED_FOLDER
from voices.store.voice import Voice

#: Each one's teacher and minutes.
VOICES = {"heart": ("kokoro:af_heart", 75)}
COMPRESSION = 0.84  # about 46 kbit/s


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
        voice = Voice.open(built)
        with new_folder(folder) as draft:
            recordings, rate = voice.recordings(), voice.sample_rate
            packed.pack_recordings(recordings, rate, draft, compression=COMPRESSION, progress=tqdm)
            packed.pack_model(draft, voice.summary.description, Path(scratch), tqdm)
            shutil.copy(built / "LICENSE", draft)


if __name__ == "__main__":
    main()
