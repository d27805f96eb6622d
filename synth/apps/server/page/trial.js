// One sentence of the blind test. Nothing here may depend on which setting is on which side:
// both become playable together, and no duration, error or warning is shown for one alone.

import { ask, LatestRequest, WAITING } from "./api.js";
import { find, findAll, onSingleClick, play, report, setUsable, showWarnings, unload } from "./dom.js";
import { SKIPPED } from "./trials.js";

const SIDES = ["first", "second"];

export class TrialPanel {
  #root = find("#trial");
  #request = new LatestRequest();
  #heard = new Set();
  #ready = false;
  #shown;  // { test, number }
  #warnings = [];  // of both sides
  #codes = [];  // of each setting
  #onAnswer;

  /** `onAnswer` takes the test's id, the trial's number, the answer, and { warnings, codes }. */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
    for (const side of SIDES) {
      const [audio, button] = [this.#audio(side), this.#playButton(side)];
      button.addEventListener("click", () => this.#play(side));
      audio.addEventListener("playing", () => {
        if (this.#ready) this.#heard.add(side);
        this.#showButtons();
      });
      audio.addEventListener("pause", () => this.#showButtons());
    }
    for (const button of findAll("[data-answer]")) {
      button.addEventListener("click", () => this.#heardBoth && this.#answer(button.dataset.answer));
    }
    onSingleClick(find("#retry"), () => this.#load());
    onSingleClick(find("#skip"), () => this.#answer(SKIPPED));
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  show(test, number) {
    this.#root.hidden = false;
    if (this.#shown?.test.id === test.id && this.#shown.number === number) return;
    this.#shown = { test, number };
    find("h2", this.#root).textContent = `Sentence ${number + 1} of ${test.trials.length}`;
    find("#sentence").textContent = test.trials[number].sentence;
    this.#load();
  }

  hide() {
    this.#root.hidden = true;
    this.#shown = undefined;
    this.#clear();
  }

  get #heardBoth() {
    return this.#heard.size === SIDES.length;
  }

  #audio(side) {
    return find(`audio[data-side=${side}]`);
  }

  #playButton(side) {
    return find(`[data-play=${side}]`);
  }

  #clear() {
    this.#request.abort();
    this.#ready = false;
    this.#heard.clear();
    this.#warnings = [];
    this.#codes = [];
    for (const side of SIDES) unload(this.#audio(side));
    showWarnings(find(".warnings", this.#root), []);
    this.#showButtons();
  }

  #load() {
    const { test: { settings, trials }, number } = this.#shown;
    const trial = trials[number];
    this.#clear();
    this.#report(WAITING);
    this.#request.start(
      // In the order of the settings, and not of the sides, which an error must not reveal.
      (signal) => Promise.all(settings.map((setting) =>
        ask("inspect/audio", { ...setting, text: trial.sentence }, signal))),
      (takes) => {
        for (const side of SIDES) this.#audio(side).src = takes[trial[side]].audio;
        this.#warnings = takes.flatMap((take) => take.warnings);
        this.#codes = takes.map((take) => take.code);
        const shared = takes[0].warnings.filter((warning) => takes[1].warnings.includes(warning));
        showWarnings(find(".warnings", this.#root), shared);
        this.#ready = true;
        this.#report("");
        this.#showButtons();
      },
      (error) => this.#report(error),
    );
  }

  #report(message) {
    report(find(".status", this.#root), message);
    find("#retry").hidden = find("#skip").hidden = !(message instanceof Error);
  }

  #showButtons() {
    for (const side of SIDES) {
      const button = this.#playButton(side);
      setUsable(button, this.#ready);
      button.classList.toggle("heard", this.#heard.has(side));
      button.classList.toggle("playing", !this.#audio(side).paused);
    }
    for (const button of findAll("[data-answer]")) setUsable(button, this.#heardBoth);
  }

  #play(side) {
    if (!this.#ready) return;
    this.#audio(side).currentTime = 0;
    play(this.#audio(side));
  }

  #answer(preferred) {
    this.#onAnswer(this.#shown.test.id, this.#shown.number, preferred, { warnings: this.#warnings, codes: this.#codes });
  }

  #press(event) {
    const meant = !(event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input"));
    const button = findAll("[aria-keyshortcuts]").find(({ ariaKeyShortcuts }) => ariaKeyShortcuts === event.key);
    if (!meant || !button || this.#root.closest("[hidden]")) return;
    event.preventDefault();
    button.click();
  }
}
