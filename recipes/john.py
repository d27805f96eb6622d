"""Make the built-in conversion: python -m recipes.john WORK_FOLDER

Piper's en_US-john-medium reads the start of the script, and `vc train` learns from that.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile
from tqdm import tqdm

from costs.common.files import new_folder
from recipes.piper import Piper
from synth.conversions import BUILT_IN_FILE, train_conversion
from vc import Settings
from voices.script import script

SENTENCES = 300
SETTINGS = Settings(likeness=0.3)  # listeners do not know him, so clarity beats likeness


def render(folder: Path) -> None:
    piper = Piper("john")
    for number, text in enumerate(tqdm(list(islice(script(), SENTENCES)), "rendering")):
        audio = piper.read(text)
        path = folder / f"john_{number:04d}.wav"
        soundfile.write(path, 0.7 * audio / np.abs(audio).max(), piper.sample_rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    speech = parser.parse_args().work / "john"
    if not speech.exists():
        with new_folder(speech) as draft:
            render(draft)
    print(train_conversion(speech, BUILT_IN_FILE, settings=SETTINGS, progress=tqdm))


if __name__ == "__main__":
    main()
