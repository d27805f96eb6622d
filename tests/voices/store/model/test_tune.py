import numpy as np
import pytest

from voices.language import words_of
from voices.language.context import COLUMN, contexts
from voices.language.utterance import with_pauses
from voices.store.built_in import SEED_TUNE
from voices.store.model.tune import TuneModel
from voices.store.packed import built_in_inventory
from voices.store.units import MEASURE, MEASURES

INVENTORY = built_in_inventory()
WORDS = "the a of to garden river window open yellow machine carry begin dog rain tomorrow".split()


def contexts_of(text):
    return contexts(with_pauses(words_of(text)), INVENTORY)


def planted(table):
    """Octaves by phone: a fall through the sentence, and a step up on each accent."""
    accents = (table[:, COLUMN["stress"]] == 1) & (table[:, COLUMN["word_class"]] == 0)
    return 0.2 * accents - 0.03 * table[:, COLUMN["tenth_of_sentence"]]


def learned(sentences=150, day_spread=0.0, final_voicing=1, start=None):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(WORDS, random.integers(5, 10))) + "." for _ in range(sentences)]
    tables = [contexts_of(text) for text in texts]
    table, recordings = np.concatenate(tables), np.repeat(range(sentences), [*map(len, tables)])
    pitch = 7.5 + planted(table) + random.normal(0, day_spread, sentences)[recordings]
    voicing = np.where(table[:, COLUMN["syllables_after_in_phrase"]] == 0, final_voicing, 1)
    measures = np.zeros((2 * len(table), len(MEASURES)))
    for edge in ("start", "end"):
        measures[:, MEASURE[f"{edge}_pitch"]] = pitch.repeat(2)
        measures[:, MEASURE[f"{edge}_voicing"]] = voicing.repeat(2)
    return TuneModel.fit(table, measures, recordings, INVENTORY, start)


@pytest.mark.parametrize("day_spread", [0, 0.3])
def test_a_planted_tune_is_found_in_new_words_whatever_the_level_of_each_recording(day_spread):
    table = contexts_of("A farmer carried the basket to a market in the valley.")
    vowels, octaves = learned(day_spread=day_spread).predict(table)
    assert np.corrcoef(octaves[:, 1], planted(table)[vowels])[0, 1] > 0.95
    assert octaves[:, 1].std() == pytest.approx(planted(table)[vowels].std(), rel=0.25)


def test_a_statement_that_ends_in_creak_is_planned_to_end_low():
    table = contexts_of("The machine will carry the dog.")
    voiced, creaky = (learned(final_voicing=v).predict(table)[1][-1, 1] for v in (1, 0))
    assert creaky < voiced - 0.1


def test_a_voice_of_one_sentence_has_the_seeds_fall():
    seed = np.load(SEED_TUNE)
    assert seed.shape == learned(1).general_tables.shape  # or run recipes.seed_tune
    _, octaves = learned(1, start=seed).predict(contexts_of("Nobody knew where it was hidden."))
    assert octaves[0].mean() > octaves[-1].mean() + 0.1
