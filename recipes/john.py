"""Make the built-in conversion: python -m recipes.john WORK_FOLDER

Piper's en_US-john-medium reads the start of the script, and `vc train` learns to turn lj into that.
"""

import argparse
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from synth.conversions import train_conversion
from synth.conversions.models import BUILT_IN_FILE
from vc import Settings
from voices.distilling.piper import Piper
from voices.distilling.reading import read_aloud
from voices.script.script import Script

SENTENCES = 300
SETTINGS = Settings(likeness=0.3)  # nobody knows this speaker, so clarity matters more

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    (speech := parser.parse_args().work / "john").mkdir(parents=True, exist_ok=True)
    script = Script.of()
    texts = islice(script.ordered(), SENTENCES)
    takes = read_aloud(Piper("en_US-john-medium"), script.language, texts, speech)
    list(tqdm(takes, "reading", SENTENCES))
    print(train_conversion(speech, BUILT_IN_FILE, voice="lj", settings=SETTINGS, progress=tqdm))
