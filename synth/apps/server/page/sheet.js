// The blind test's answers as CSV, which synth/evaluation/preferences.py reads.

import { nameOf } from "./settings.js";
import { answered } from "./trials.js";

const HEADER = ["trial", "listener", "sentence", "first", "second", "preferred", "first code", "second code"];
const BYTE_ORDER_MARK = "\ufeff";  // without it, Excel does not take the file for UTF-8
// Where a spreadsheet could start a formula. In some countries it splits cells at semicolons.
const FORMULA_START = /(?<=^|[;\t])(?=[\s"]*[=+\-@＝＋－＠])/g;

export function sheetOf(tests) {
  const rows = tests.flatMap(({ id, listener, settings, trials }) =>
    trials.flatMap((trial, i) => {
      if (!answered(trial)) return [];
      const places = [trial.first, trial.second];
      const names = places.map((place) => nameOf(settings[place]));
      const codes = places.map((place) => trial.codes?.[place] ?? "");
      return [[`${id}-${i + 1}`, listener, trial.sentence, ...names, trial.preferred, ...codes]];
    }));
  return BYTE_ORDER_MARK + [HEADER, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

function cell(text) {
  const inert = text.replace(FORMULA_START, "'");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
