// The two-sided sign test, as in synth/evaluation/preferences.py.

/** Return the chance that a fair coin splits this unevenly or more so, in either direction. */
export function signTest(wins, losses) {
  const tosses = wins + losses;
  let logChance = -tosses * Math.LN2;  // of no heads; as a logarithm, since it can be tiny
  let tail = 0;
  for (let heads = 0; heads <= Math.min(wins, losses); heads++) {
    tail += Math.exp(logChance);
    logChance += Math.log((tosses - heads) / (heads + 1));
  }
  return Math.min(2 * tail, 1);
}
