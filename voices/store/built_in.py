"""Where the built-in voices lie, and their target models."""

import json
from pathlib import Path

import numpy as np

from voices.language.inventory import Inventory
from voices.store.model.target_model import TargetModel
from voices.store.schema import is_current

DATA = Path(__file__).parents[1] / "data"
BUILT_IN_FOLDERS = (DATA / "heart", DATA / "lj")  # the default first
#: English target models and the learned aligner start from this voice. Another would change builds.
SEED_FOLDER = DATA / "lj"
SEED_TUNE = DATA / "tune.npy"  # the tables of its tune model that suit any language
MODEL = "model.npz"
MODEL_SCHEMA = "schema.json"  # what the model's inputs and outputs meant when it was trained


def is_up_to_date(folder: Path, inventory: Inventory) -> bool:
    """Were a packed voice's model and measures made under today's schema?"""
    return is_current(json.loads((folder / MODEL_SCHEMA).read_bytes()), inventory)


def packed_model(folder: Path, inventory: Inventory) -> TargetModel | None:
    """Return a packed voice's target model, or None if it was trained under another schema."""
    if not is_up_to_date(folder, inventory):
        return None
    with np.load(folder / MODEL) as arrays:
        return TargetModel.from_arrays(arrays, inventory)
