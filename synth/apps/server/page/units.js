// What the page works out about a take's units. Times are in seconds.

const PAUSE = "PAU";

/** Name a unit's phone and word, as in: AE1 in “cat”. */
export function soundOf(unit, { words }) {
  if (unit.phone === PAUSE) return "A pause";
  const middle = (unit.start + unit.end) / 2;
  const word = words.find(({ start, end }) => start <= middle && middle <= end);
  return word ? `${unit.phone} in “${word.text}”` : unit.phone;
}

export function describe(unit, speech) {
  const join = unit.joined ? `join cost ${unit.join_cost.toFixed(2)}` : "no join";
  return `${soundOf(unit, speech)}, from ${unit.recording} at ${unit.source_start.toFixed(3)} s; ` +
    `target cost ${unit.target_cost.toFixed(2)}, ${join}`;
}

/** Return whether each unit differs from its twin. Takes of one text and voice have the same phones. */
export function differences(units, others) {
  return units.map((unit, i) =>
    unit.recording !== others[i]?.recording || unit.source_start !== others[i].source_start);
}

/** Return the time in `others` at which the speech has got as far as `units` has at `time`. */
export function matchingTime(time, units, others) {
  const index = Math.max(units.findLastIndex(({ start }) => start <= time), 0);
  const [unit, other] = [units[index], others[index] ?? others.at(-1)];
  const share = (time - unit.start) / (unit.end - unit.start) || 0;
  return other.start + Math.min(share, 1) * (other.end - other.start);
}
