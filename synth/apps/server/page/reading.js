// Reading the sentences: recording a take, saving it, hearing it, and going on.

import { ask } from "./api.js";
import { counted, element, find, onSingleClick, play, report, setUsable, showWarnings, unload } from "./dom.js";
import { Microphone } from "./microphone.js";

const SHORTEST_TAKE = 0.2;  // seconds
const PROCESSED = "this browser filters the microphone though it was asked not to. Try another.";
const buttons = Object.fromEntries(["record", "resend", "next", "play", "keep", "skip"].map((id) => [id, find(`#${id}`)]));
const status = find("#reading .status");

export class Reading {
  #microphone = new Microphone((level) => (find("#level").value = level));
  #longestTake;
  #sentence;
  #take;  // the server's answer for the sentence's latest take
  #inUse;  // the name of the sentence's take that will be built, if it has one
  #unsaved;  // a take that the server has not confirmed
  #recording = false;
  #busy = false;
  #paused = false;

  constructor(settings) {
    this.#longestTake = settings.longest_take;
    onSingleClick(buttons.record, () => (this.#recording ? this.#microphone.stop() : this.#do(() => this.#record())));
    onSingleClick(buttons.resend, () => this.#do(() => this.#save(), { evenIfUnsaved: true }));
    onSingleClick(buttons.next, () => this.#do(() => this.#advance()));
    onSingleClick(buttons.keep, () => this.#do(() => this.#keep()));
    onSingleClick(buttons.skip, () => this.#do(() => this.#skip()));
    buttons.play.addEventListener("click", () => this.#play());
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("beforeunload", (event) => (this.#recording || this.#unsaved) && event.preventDefault());
    this.#do(() => this.#advance());
  }

  /** Whether every take is on disk, and none is under way. */
  get isSettled() {
    return !this.#busy && !this.#unsaved;
  }

  /** Take nothing while the voice is being built. */
  setPaused(paused) {
    this.#paused = paused;
    this.#showButtons();
  }

  /** Do one thing at a time. `action` returns the button that should then have the focus. */
  async #do(action, { evenIfUnsaved = false } = {}) {
    if (this.#busy || this.#paused || (this.#unsaved && !evenIfUnsaved)) return;
    this.#busy = true;
    this.#showButtons();
    const following = await action().catch((error) => {
      report(status, error);
      return this.#unsaved ? buttons.resend : buttons.record;
    });
    this.#busy = false;
    const movedOn = document.activeElement.closest("#building");
    this.#showButtons();
    if (!movedOn) following.focus();
  }

  async #advance() {
    const { sentence } = await showStanding();
    this.#sentence = sentence;
    this.#inUse = undefined;
    this.#forgetTake();
    find("#prompt").textContent = sentence ?? "That was the last sentence.";
    report(status, "");
    return buttons.record;
  }

  async #record() {
    if (!this.#sentence) return this.#advance();
    report(status, "Opening the microphone…");
    await this.#microphone.open();
    showWarnings(find("#reading .warnings"), this.#microphone.isProcessed ? [PROCESSED] : []);
    this.#forgetTake();
    find("#speech").pause();
    this.#recording = true;
    this.#showButtons();
    buttons.record.focus();
    report(status, "Recording. Read the sentence, and then press Stop.");
    const take = await this.#microphone.record(this.#longestTake);
    this.#recording = false;
    if (take.seconds < SHORTEST_TAKE) throw new Error("Nothing was recorded. Check the microphone.");
    this.#unsaved = take;
    this.#showButtons();
    return this.#save();
  }

  async #save() {
    report(status, "Saving and checking…");
    const query = new URLSearchParams({ text: this.#sentence, rate: this.#unsaved.rate });
    this.#take = await ask(`record/take?${query}`, this.#unsaved.samples).catch((error) => {
      throw new Error(`The take may not be saved, so keep this page open. ${error.message}`);
    });
    this.#unsaved = undefined;
    const { name, faults, audio } = this.#take;
    find("#take").src = audio;
    if (!faults.length) return this.#accept("Good.");
    const earlier = this.#inUse ? ` ${this.#inUse} stays in use.` : "";
    report(status, `${name} is saved, but will not be used.${earlier} Try again:`);
    find("#faults").replaceChildren(...faults.map((fault) => element("li", fault)));
    return buttons.record;
  }

  async #keep() {
    await ask("record/keep", { name: this.#take.name });
    return this.#accept("Kept. A build leaves it out if it has enough better speech.");
  }

  async #accept(verdict) {
    this.#inUse = this.#take.name;
    await showStanding();
    report(status, `${verdict} It is saved as ${this.#inUse}.`);
    return buttons.next;
  }

  async #skip() {
    if (this.#sentence) await ask("record/skip", { text: this.#sentence });
    return this.#advance();
  }

  #play() {
    const audio = find("#take");
    if (!audio.paused) return audio.pause();
    audio.currentTime = 0;
    play(audio);
  }

  #forgetTake() {
    this.#take = undefined;
    unload(find("#take"));
    find("#faults").replaceChildren();
  }

  #showButtons() {
    const free = this.isSettled && !this.#paused;
    const tried = this.#take || this.#inUse;
    find("span", buttons.record).textContent = this.#recording ? "Stop" : tried ? "Try again" : "Record";
    find("span", buttons.skip).textContent = this.#inUse ? "Reject and skip" : "Skip";
    buttons.record.classList.toggle("recording", this.#recording);
    const done = !this.#recording && Boolean(this.#take) && this.#take.name === this.#inUse;
    buttons.record.classList.toggle("main", !done);
    buttons.next.classList.toggle("main", done);
    buttons.resend.hidden = !this.#unsaved || this.#busy;
    buttons.next.hidden = !this.#inUse;
    buttons.play.hidden = !this.#take;
    buttons.keep.hidden = !this.#take?.usable || done;
    setUsable(buttons.record, this.#recording || (free && this.#sentence !== null));
    for (const button of [buttons.next, buttons.keep, buttons.skip]) setUsable(button, free);
  }

  #press(event) {
    const typing = event.target.matches("input, textarea");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    // A key that is held down would run on through the buttons as the focus moves.
    if (event.repeat) return [" ", "Enter"].includes(event.key) && event.preventDefault();
    const button = Object.values(buttons).find((b) => b.getAttribute("aria-keyshortcuts") === event.key.toUpperCase());
    if (button && !button.hidden) button.click();
  }
}

/** Show how far the corpus has got, and return the server's answer. */
async function showStanding() {
  const standing = await ask("record/standing");
  const { recordings, diphones, script_diphones: most, missing_phones: missing } = standing;
  const seconds = Math.round(standing.seconds);
  find("#amount").textContent = `${counted(recordings, "recording")}, ${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  find("#diphones").textContent = `${diphones} of the script's ${most} pairs of sounds`;
  find("#coverage").value = diphones / most;
  find("#missing").textContent = recordings && missing.length ? `Sounds not yet heard: ${missing.join(" ")}` : "";
  return standing;
}
