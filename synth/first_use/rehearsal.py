"""Speaking once with a tiny voice of noise, which compiles every kernel that speech needs."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from costs.audio.samples import to_pcm
from synth.selection.weights import Weights
from synth.synthesizer import Synthesizer
from voices.store import packed
from voices.store.built_in import SEED_FOLDER, packed_model
from voices.store.cache.entries import evict_derived_from
from voices.store.derive import Analysis, derive_voice
from voices.store.recording import Recording
from voices.store.units import HALVES, MEASURES, MeasuredUnits

_RECORDINGS = 8


def speak_once() -> None:
    inventory, rate = packed.built_in_inventory(), packed.summary(SEED_FOLDER).sample_rate
    alignments = packed.read_alignments(packed.parts(SEED_FOLDER)[-1])[:_RECORDINGS]
    analyses = (_of_noise(fields) for fields in alignments)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        derive_voice(folder, analyses, rate, inventory, model=packed_model(SEED_FOLDER, inventory))
        to_pcm(Synthesizer(folder, weights=Weights(mending=0)).synthesize("Ready.").audio)
        evict_derived_from(folder)


def _of_noise(alignment: dict[str, Any]) -> Analysis:
    """Only the arrays' types matter to the compiler, so nothing is decoded or measured."""
    random, ends = np.random.default_rng(0), np.array(alignment["ends"])
    recording = Recording.from_json(alignment, random.integers(-99, 99, ends[-1], np.int16))
    measures = random.random((HALVES * len(ends), len(MEASURES)), np.float32)
    f0 = np.full(1, 200, np.float32)
    halves = np.column_stack([(np.append(0, ends[:-1]) + ends) // 2, ends]).ravel()
    return Analysis(recording, MeasuredUnits(halves, measures, f0))
