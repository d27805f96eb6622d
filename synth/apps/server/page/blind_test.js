// The view of the blind test: its set-up, then its trials, then its result.

import {
  counted, download, element, fillSelect, find, findAll, fromTemplate, onSingleClick, onSubmit, report, showWarnings,
} from "./dom.js";
import { SENTENCES } from "./sentences.js";
import { followConversion, lengthError, nameOf, NO_CONVERSION, startingSettings } from "./settings.js";
import { sheetOf } from "./sheet.js";
import { signTest } from "./sign_test.js";
import { TrialPanel } from "./trial.js";
import { allTests, answered, changeTest, nextTrial, planTest, randomCode, storedTests, tally } from "./trials.js";

const SIGNIFICANT = 0.05;  // the usual limit for p
const panel = new TrialPanel(saveAnswer);
let settingUp = false;  // has the listener left the last result, to start another test?

export function startBlindTest(server) {
  fillSetup(server, allTests().at(-1));
  onSubmit(find("#setup"), () => begin(server));
  onSingleClick(find("#finish"), () => {
    changeTest(allTests().at(-1).id, (test) => (test.finished = true));
    advance();
  });
  onSingleClick(find("#again"), () => {
    settingUp = true;
    advance();
  });
  find("#download").addEventListener("click", () => download("preferences.csv", "text/csv", sheetOf(allTests())));
  find("#forget").addEventListener("click", () => {
    if (!confirm("Delete every answer that this browser has saved?")) return;
    storedTests.write([]);
    advance();
  });
  addEventListener("storage", showStage);  // another tab has answered
  addEventListener("hashchange", showStage);
  showStage();
}

function fillSetup(server, lastTest) {
  const names = { voice: server.voices, join_cost: server.join_costs, convert: [NO_CONVERSION, ...server.conversions] };
  find("#settings").append(...startingSettings(server).map((setting, i) => {
    const fields = fromTemplate("#setting");
    find("legend", fields).textContent = ["One setting", "The other"][i];
    for (const select of findAll("select", fields)) {
      fillSelect(select, names[select.name], lastTest?.settings[i][select.name], setting[select.name]);
    }
    const [voice, convert] = ["voice", "convert"].map((name) => find(`[name=${name}]`, fields));
    convert.addEventListener("change", () => followConversion(voice, convert.value, server));
    return fields;
  }));
  // Sorted, since the last test's own order is random.
  find("#sentences").value = (lastTest?.trials.map((trial) => trial.sentence).sort() ?? SENTENCES).join("\n");
  find("#listener").value = lastTest?.listener ?? `listener-${randomCode(2)}`;
}

function begin(server) {
  const settings = findAll("#settings fieldset").map((fields) =>
    Object.fromEntries(findAll("select", fields).map((select) => [select.name, select.value])));
  const lines = find("#sentences").value.split("\n").map((line) => line.trim());
  const sentences = [...new Set(lines.filter(Boolean))];
  const error = [
    nameOf(settings[0]) === nameOf(settings[1]) && new Error("The two settings are the same. Change one."),
    !sentences.length && new Error("There are no sentences. Write one a line."),
    ...lines.map((line, i) => lengthError(line, `Line ${i + 1}`, server)),
  ].find(Boolean);
  report(find("#setup .status"), error ?? "");
  if (error) return;
  storedTests.write([...allTests(), planTest(find("#listener").value.trim(), settings, sentences)]);
  settingUp = false;
  advance();
}

function saveAnswer(id, number, preferred, { warnings, codes }) {
  changeTest(id, (test) => {
    if (!test.trials[number].preferred) Object.assign(test.trials[number], { preferred, codes });
    test.warnings = [...new Set([...test.warnings, ...warnings])];
  });
  advance();
}

/** After the listener's own action: show what follows, and move the focus if its place is gone. */
function advance() {
  showStage();
  const focused = document.activeElement;
  if (focused === document.body || focused.closest("[hidden]")) find("#listen-view > :not([hidden]) h2").focus();
}

function showStage() {
  const tests = allTests();
  const test = settingUp ? undefined : tests.at(-1);
  const number = test ? nextTrial(test) : -1;
  find("#setup").hidden = Boolean(test);
  find("#result").hidden = !test || number >= 0;
  if (number >= 0 && location.hash === "#listen") panel.show(test, number);
  else panel.hide();
  if (!find("#result").hidden) showResult(test);
  showSaved(tests);
}

function showResult(test) {
  const counts = tally(test);
  const names = [...test.settings.map(nameOf), "neither"];
  find("#result tbody").replaceChildren(
    ...names.map((name, i) => element("tr", element("td", name), element("td", counts[i]))));
  const p = signTest(counts[0], counts[1]);
  const verdict = p < SIGNIFICANT
    ? `You prefer ${names[counts[0] > counts[1] ? 0 : 1]}: chance would seldom give such a split.`
    : "Chance could well give such a split, so it shows no preference.";
  find("#verdict").textContent = `Two-sided sign test: p = ${Number(p.toPrecision(2))}. ${verdict}`;
  showWarnings(find("#result .warnings"), test.warnings);
}

function showSaved(tests) {
  const count = tests.flatMap((test) => test.trials).filter(answered).length;
  find("#sheet").hidden = !count;
  report(find("#sheet .status"), storedTests.isSaved
    ? `This browser has saved ${counted(count, "answer")}.`
    : new Error("This browser does not let the page save answers. Download the sheet before you leave."));
}
