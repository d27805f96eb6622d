"""Make the built-in voice: python -m recipes.built_in_voice WORK_FOLDER

Renders the script with Piper as a corpus, builds that like any other, and packs the result.
A corpus that is already in the work folder is used again.
With --model-only in place of the folder, the packed audio stays and its model is trained again.
"""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile
from tqdm import tqdm

from costs.audio.samples import resample
from costs.common.files import new_folder
from recipes.piper import Piper
from voices.builder import build_voice
from voices.corpus.read.layouts import PROMPTS
from voices.script import script
from voices.store import packed
from voices.store.built_in import BUILT_IN_FOLDER
from voices.store.voice import Voice

SAMPLE_RATE = 24_000
SENTENCES = 1695  # 90 minutes
COMPRESSION = 0.84
DESCRIPTION = (
    "A US English female voice cut from synthetic speech, not from a person's recordings: Piper's"
    " en_US-ljspeech-medium, which was trained on the public-domain LJ Speech corpus, read"
    " unisel's own script.\nTo build a voice from a person, record them and run"
    " `unisel voice build CORPUS --name NAME`."
)


def render_corpus(folder: Path) -> None:
    piper = Piper("ljspeech")
    (folder / "wav").mkdir()
    prompts = []
    texts = list(islice(script(for_a_machine=True), SENTENCES))
    for number, text in enumerate(tqdm(texts, "rendering")):
        audio = resample(piper.read(text), piper.sample_rate, SAMPLE_RATE)
        name = f"lj_{number:04d}"
        soundfile.write(
            folder / "wav" / f"{name}.wav", 0.7 * audio / np.abs(audio).max(), SAMPLE_RATE
        )
        prompts.append(f'( {name} "{text}" )\n')
    (folder / PROMPTS).parent.mkdir()
    (folder / PROMPTS).write_text("".join(prompts), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("work", type=Path, nargs="?")
    what.add_argument("--model-only", action="store_true")
    if (work := parser.parse_args().work) is None:
        with tempfile.TemporaryDirectory() as scratch:
            packed.pack_model(BUILT_IN_FOLDER, DESCRIPTION, Path(scratch), tqdm)
        return
    if not (work / "corpus").exists():
        with new_folder(work / "corpus") as draft:
            render_corpus(draft)
    print(build_voice(work / "corpus", work / "voice", progress=tqdm))
    recordings = Voice.open(work / "voice").recordings()
    with new_folder(BUILT_IN_FOLDER) as draft, tempfile.TemporaryDirectory() as scratch:
        packed.pack_recordings(recordings, SAMPLE_RATE, draft, compression=COMPRESSION)
        packed.pack_model(draft, DESCRIPTION, Path(scratch), tqdm)


if __name__ == "__main__":
    main()
