// Blind tests and their answers, as the browser stores them.
//
// A test is { id, listener, settings, trials, warnings, finished }. A trial is one sentence:
// { sentence, first, second, preferred, codes }. `first` and `second` are places in `settings`.
// Once the trial is over, `preferred` is "first", "second", "neither" or "skipped", and `codes` has
// the server's code for each setting, which tells it from others of the same name.

import { storedForGood } from "./storage.js";

export const SKIPPED = "skipped";
export const storedTests = storedForGood("blind tests");
export const allTests = () => storedTests.read() ?? [];
export const answered = (trial) => Boolean(trial.preferred) && trial.preferred !== SKIPPED;

export function randomCode(bytes) {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return [...values].map((value) => value.toString(16).padStart(2, "0")).join("");
}

/** Each setting comes first equally often, so that a habit of choosing one side favours neither. */
export function planTest(listener, settings, sentences) {
  const order = shuffled([0, 1]);  // an odd sentence may go to either
  const firsts = shuffled(sentences.map((_, i) => order[i % 2]));
  const trials = shuffled(sentences).map((sentence, i) => ({ sentence, first: firsts[i], second: 1 - firsts[i] }));
  // The letter keeps a spreadsheet from reading the id as a number.
  return { id: `t${randomCode(6)}`, listener, settings, trials, warnings: [], finished: false };
}

/** Return the number of the trial that comes next, or -1 if the test is over. */
export function nextTrial(test) {
  return test.finished ? -1 : test.trials.findIndex((trial) => !trial.preferred);
}

/** Change a stored test. It is read afresh, since another tab may have added answers. */
export function changeTest(id, change) {
  const tests = allTests();
  const test = tests.find((candidate) => candidate.id === id);
  if (test) change(test);
  storedTests.write(tests);
}

/** Return how often each of the two settings was preferred, and how often neither. */
export function tally({ trials }) {
  const preferred = trials.filter(answered).map((trial) => trial[trial.preferred] ?? "neither");
  return [0, 1, "neither"].map((outcome) => preferred.filter((found) => found === outcome).length);
}

function shuffled(items) {
  return items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
}
