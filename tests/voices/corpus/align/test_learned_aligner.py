import re
import shutil
from itertools import combinations, pairwise, product

import numpy as np
import pytest
import soundfile

from costs.audio.samples import to_float
from costs.common.errors import UniselError
from voices.builder import build_voice
from voices.catalogue import open_voice
from voices.corpus.align.hmm import training
from voices.corpus.align.hmm.features import cepstra
from voices.corpus.align.hmm.forced import Graph, best_path
from voices.language import Word, find_language, words_of
from voices.language.english.phones import PHONES
from voices.language.inventory import Inventory
from voices.language.utterance import phones_of
from voices.store.packed import read_part

RATE = 24_000
LETTERS = find_language("letters:en")


@pytest.fixture(scope="module")
def unheard(source_of_fixtures):
    """Plain sentences that the aligner's first model was not fitted to."""
    recordings, _ = read_part(source_of_fixtures / "12.opus")
    return [r for r in recordings if re.fullmatch(r"[A-Z][a-z ,]{25,}\.", r.text)]


@pytest.mark.parametrize("seed", range(5))
def test_the_path_is_the_best_of_all(seed):
    words = [Word("a", ("a1",), ","), Word("b", ("b",), ".")]
    inventory = Inventory.learn(LETTERS, words)
    scores = np.random.default_rng(seed).normal(size=(12, 9)).astype(np.float32)
    a, b, best = inventory.phone_id("a1"), inventory.phone_id("b"), -np.inf
    for before, between, after in product(range(3), repeat=3):
        phones = [0] * before + [a] + [0] * between + [b] + [0] * after
        states = [3 * phone + step for phone in phones for step in range(3)]
        for cuts in combinations(range(1, 12), len(states) - 1):
            spans = zip(pairwise([0, *cuts, 12]), states, strict=True)
            best = max(best, sum(scores[slice(*span), state].sum() for span, state in spans))
    path = best_path(Graph.of(words, inventory), scores)
    assert scores[np.arange(12), path.states].sum() == pytest.approx(best, abs=1e-4)
    assert best_path(Graph.of(words, inventory), scores[:5]) is None


def test_words_are_found_from_their_letters_alone(unheard):
    examples = [
        training.Example(cepstra(to_float(r.audio), RATE), words_of(r.text, language=LETTERS))
        for r in unheard
    ]
    inventory = Inventory.learn(LETTERS, (word for _, words in examples for word in words))
    model, errors = training.train(examples, inventory), []
    for recording, example in zip(unheard, examples, strict=True):
        found = {s.word: s.end for s in training.align(example, model, inventory) if s.word >= 0}
        lasts = np.cumsum([len(word.phones) for word in recording.words]) - 1
        ends = [recording.ends[i] for i, w in zip(lasts, recording.words, strict=True) if w.text]
        errors += list(np.array([*found.values()]) - np.array(ends) / RATE)
    assert np.mean(np.abs(errors) < 0.05) > 0.8


def test_a_corpus_of_wrong_transcripts_is_refused(tmp_path, unheard):
    for recording, other in pairwise(unheard[:25]):
        soundfile.write(tmp_path / f"{recording.name}.wav", recording.audio, RATE)
        (tmp_path / f"{recording.name}.txt").write_text(other.text)
    with pytest.raises(UniselError, match=r"no usable recording.*--language"):
        build_voice(tmp_path, tmp_path / "voice", aligner="learned", jobs=1)


def test_a_long_recording_loses_its_preamble_and_names_a_skip(tmp_path, unheard):
    preamble, *read = unheard[:30]
    sounds = [np.pad(r.audio, 4000) for r in [preamble, *read] if r is not read[10]]
    soundfile.write(tmp_path / "chapter.wav", np.concatenate(sounds), RATE)
    (tmp_path / "chapter.txt").write_text(" ".join(r.text for r in unheard[1:]))
    summary = build_voice(tmp_path, tmp_path / "voice", aligner="learned", jobs=1)
    kept = [r.text for r in open_voice(tmp_path / "voice").recordings()]
    assert " ".join(kept) == " ".join(r.text for r in read if r is not read[10])
    first, second = summary.left_out.values()
    assert "does not follow" in first and "skips" in second


@pytest.mark.parametrize("language", ["en", "en-gb"])
def test_ipa_labels_give_their_times(tmp_path, unheard, language):
    if language != "en" and not shutil.which("espeak-ng"):
        pytest.skip("eSpeak NG is not installed")
    recording = unheard[0]
    soundfile.write(tmp_path / "a.wav", recording.audio, RATE)
    (tmp_path / "a.txt").write_text(recording.text)
    marks = [PHONES[PHONES.ids[phone]].ipa for phone in phones_of(recording.words)]
    times = [0, *((end + 7) / RATE for end in recording.ends)]
    rows = [f'{a}\n{b}\n"{mark}"' for (a, b), mark in zip(pairwise(times), marks, strict=True)]
    head = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n{times[-1]}\n<exists>\n1\n'
    tier = f'"IntervalTier"\n"phones"\n0\n{times[-1]}\n{len(rows)}\n'
    (tmp_path / "a.TextGrid").write_text(head + tier + "\n".join(rows), "utf-8")
    assert not build_voice(tmp_path, tmp_path / "voice", language=language, jobs=1).realigned
    (stored,) = open_voice(tmp_path / "voice").recordings()
    assert set(np.diff(stored.ends[:-1]).cumsum()) <= set(np.diff(recording.ends).cumsum())
