// One side of the comparison: its settings, its request, and whether its speech still fits them.

import { ask, LatestRequest, WAITING } from "./api.js";
import { Chart } from "./chart.js";
import { counted, element, fillSelect, find, fromTemplate, play, report, setUsable, showWarnings, unload } from "./dom.js";
import { NO_CONVERSION } from "./settings.js";
import { describe, differences, soundOf } from "./units.js";

const HINT = "Select a unit to hear where it came from. Arrow keys move, Enter plays and Delete bans.";
const sourceRequest = new LatestRequest();  // one for both takes, which share its player
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Take {
  #root = fromTemplate("#take");
  #pinned = element("p");
  #audio = this.#find("audio");
  #request = new LatestRequest();
  #wanted;  // the request that the form stands for
  #answered;  // the request whose speech is on show
  #speech;
  #chart;
  #on;

  /**
   * The selects start at the first of `settings` that the server offers.
   * `on` has the functions `changed`, `converted`, `banned`, `scrolled` and `updated`.
   */
  constructor(name, server, settings, on) {
    this.name = name;
    this.#on = on;
    this.#chart = new Chart(this.#find(".scroller"), this.#audio, name, {
      selected: () => this.#showSelection(),
      activated: (unit) => this.#playSource(unit),
      deleted: () => this.#ban(),
      scrolled: () => on.scrolled(this),
    });
    const wanted = (field) => settings.map((setting) => setting?.[field]);
    fillSelect(this.#find(".cost"), server.join_costs, ...wanted("join_cost"));
    fillSelect(this.#find(".conversion"), [NO_CONVERSION, ...server.conversions], ...wanted("convert"));
    this.#find("h2").textContent = name;
    this.#root.ariaLabel = `Take ${name}`;
    this.#audio.ariaLabel = `Speech of take ${name}`;
    this.#root.addEventListener("change", ({ target }) =>
      (target.matches(".conversion") ? on.converted : on.changed)(this));
    this.#find(".ban").addEventListener("click", () => this.#ban());
    this.#find(".previous").addEventListener("click", () => this.#chart.step(-1, { activate: true }));
    this.#find(".next").addEventListener("click", () => this.#chart.step(+1, { activate: true }));
    find("#takes").append(this.#root);
    find("#pinned").append(this.#pinned);
  }

  setting() {
    return { join_cost: this.#find(".cost").value, convert: this.#find(".conversion").value };
  }

  /** Take note of the form's text, voice and bans. A request for anything else is aborted. */
  want(shared) {
    const wanted = { ...shared, ...this.setting() };
    if (same(wanted, this.#wanted)) return;
    this.#wanted = wanted;
    this.#request.abort();
    sourceRequest.abort();
    this.#settle();
  }

  speak({ thenPlay }) {
    const request = this.#wanted;
    this.#root.ariaBusy = true;
    this.#report(WAITING);
    this.#request.start(
      (signal) => ask("inspect/speech", request, signal),
      (speech) => {
        this.#show(speech, request);
        if (thenPlay) play(this.#audio);
      },
      (error) => {
        this.#speech = this.#answered = undefined;
        this.#settle();
        this.#report(error);
      },
    );
  }

  /** Mark the units that differ from those of `other`, if both takes are up to date. */
  compareWith(other) {
    if (!this.#speech) return;
    const { units } = this.#speech;
    const differing = this.#isCurrent && other.#isCurrent ? differences(units, other.#speech.units) : null;
    const joins = units.filter((unit) => unit.joined);
    const cost = joins.reduce((sum, unit) => sum + unit.join_cost, 0);
    this.#chart.markDifferences(differing ?? []);
    this.#find(".summary").textContent =
      counted(units.length, "unit") +
      `${differing ? `, ${differing.filter(Boolean).length} not in ${other.name}` : ""}; ` +
      `${counted(joins.length, "join")} costing ${cost.toFixed(1)}`;
  }

  alignWith(other) {
    if (this.#isCurrent && other.#isCurrent) this.#chart.alignWith(other.#chart);
  }

  get #isCurrent() {
    return same(this.#answered, this.#wanted);
  }

  #find(selector) {
    return find(selector, this.#root);
  }

  #show(speech, request) {
    this.#speech = speech;
    this.#answered = request;
    this.#chart.show(speech);
    showWarnings(this.#find(".warnings"), speech.warnings);
    this.#settle();
  }

  /** Stop waiting. Speech that no longer fits the form is dimmed, and cannot be played or banned. */
  #settle() {
    const current = this.#isCurrent;
    this.#root.ariaBusy = false;
    this.#find(".speech").hidden = !this.#speech;
    this.#find(".speech").classList.toggle("stale", !current);
    if (current) this.#audio.src = this.#speech.audio;
    else unload(this.#audio);
    this.#chart.setUsable(current);
    for (const button of [".previous", ".next"]) setUsable(this.#find(button), current);
    this.#showSelection();
    this.#report(current ? "" : `${this.#speech ? "This take is out of date. " : ""}Press Speak.`);
    this.#on.updated(this);
  }

  #report(message) {
    const urgent = message === WAITING || message instanceof Error;
    report(this.#find(".status"), message);
    report(this.#pinned, urgent ? message : "");
    if (urgent) this.#pinned.prepend(`${this.name}: `);
  }

  #showSelection() {
    const unit = this.#chart.selected;
    setUsable(this.#find(".ban"), Boolean(unit));
    this.#find(".detail").textContent = unit ? describe(unit, this.#speech) : HINT;
  }

  #ban() {
    const unit = this.#chart.selected;
    if (!unit) return;
    const time = Number(unit.source_start.toFixed(4));
    this.#on.banned(this, { recording: unit.recording, time, sound: soundOf(unit, this.#speech) });
  }

  #playSource({ recording, source_start: time }) {
    const { voice, join_cost, convert } = this.#answered;
    const tell = (message) => this.#root.ariaBusy === "true" || this.#report(message);
    sourceRequest.start(
      (signal) => ask("inspect/source", { voice, join_cost, convert, recording, time }, signal),
      ({ audio }) => {
        tell("");
        find("#source").src = audio;
        play(find("#source"));
      },
      tell,
    );
  }
}
