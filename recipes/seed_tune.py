"""Learn the tune that every voice's starts from: python -m recipes.seed_tune"""

import numpy as np

from voices.catalogue import open_voice
from voices.store.built_in import SEED_FOLDER, SEED_TUNE
from voices.store.model.tune import TuneModel

if __name__ == "__main__":
    voice = open_voice(SEED_FOLDER)
    model = TuneModel.fit(voice.contexts, voice.measures, voice.phone_recordings, voice.inventory)
    np.save(SEED_TUNE, model.general_tables.astype(np.float16))
