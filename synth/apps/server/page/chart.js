// A take's units over its spectrogram: drawing, selecting and scrolling.
//
// The focus rests on the list, never on a unit, so new speech has no need to move it.

import { element, find } from "./dom.js";
import { describe, matchingTime } from "./units.js";

const PIXELS_A_SECOND = 300;
const MARGIN = 0.15;  // the share of the view that is kept clear ahead of the playhead or selection
const COLOURS = [[240, 217, 33], [237, 121, 83], [180, 46, 141], [13, 8, 135]];  // as in the legend

/** Blend COLOURS, from the first at 0 to the last at 1. */
function colour(share) {
  const place = Math.min(Math.max(share, 0), 1) * (COLOURS.length - 1);
  const [low, high] = [COLOURS[Math.floor(place)], COLOURS[Math.ceil(place)]];
  return `rgb(${low.map((value, i) => Math.round(value + (high[i] - value) * (place % 1)))})`;
}

export class Chart {
  #scroller;
  #list;
  #audio;
  #name;
  #on;
  #speech;
  #usable = false;
  #cursor = 0;  // the unit that is selected, or was last
  #hasSelection = false;
  #alignedAt;  // where `alignWith` left the scroller, whose event must not be echoed back
  #frame;

  /** `on` has the functions `selected`, `activated`, `deleted` and `scrolled`. */
  constructor(scroller, audio, name, on) {
    this.#scroller = scroller;
    this.#list = find(".units", scroller);
    this.#audio = audio;
    this.#name = name;
    this.#on = on;
    this.#list.addEventListener("keydown", (event) => this.#press(event));
    scroller.addEventListener("scroll", () => {
      if (scroller.scrollLeft !== this.#alignedAt) on.scrolled();
      this.#alignedAt = undefined;
    });
    for (const type of ["play", "seeking", "emptied"]) audio.addEventListener(type, () => this.#follow());
  }

  /** The selected unit, if there is one. */
  get selected() {
    return this.#hasSelection ? this.#speech.units[this.#cursor] : undefined;
  }

  /** New speech starts with no selection, so that a second click or key press bans nothing. */
  show(speech) {
    this.#speech = speech;
    this.#cursor = Math.min(this.#cursor, speech.units.length - 1);
    find("img", this.#scroller).src = speech.spectrogram;
    find(".chart", this.#scroller).style.width = `${speech.duration * PIXELS_A_SECOND}px`;
    find(".words", this.#scroller).replaceChildren(
      ...speech.words.map((word) => this.#placed(element("span", word.text), word)));
    this.#list.replaceChildren(...speech.units.map((unit, index) => this.#option(unit, index)));
    this.#setSelection(false);
  }

  setUsable(usable) {
    this.#usable = usable;
    this.#list.ariaDisabled = !usable;
    if (!usable) this.#setSelection(false);
  }

  markDifferences(differing) {
    [...this.#list.children].forEach((option, i) => {
      option.classList.toggle("differs", Boolean(differing[i]));
      option.ariaLabel = `${option.title}${differing[i] ? "; not in the other take" : ""}`;
    });
  }

  /** Move the selection. Where there is none, select the unit at which it was last. */
  step(by, options) {
    this.#select(this.#hasSelection ? this.#cursor + by : this.#cursor, options);
  }

  /** Scroll to the same sounds as `other`, whose speech may be faster or slower. */
  alignWith(other) {
    const range = ({ scrollWidth, clientWidth }) => scrollWidth - clientWidth;
    const share = other.#scroller.scrollLeft / range(other.#scroller) || 0;
    const time = matchingTime(share * other.#speech.duration, other.#speech.units, this.#speech.units);
    this.#scroller.scrollLeft = (time / this.#speech.duration) * range(this.#scroller);
    this.#alignedAt = this.#scroller.scrollLeft;
  }

  #placed(box, { start, end }) {
    box.style.left = `${(100 * start) / this.#speech.duration}%`;
    box.style.width = `${(100 * (end - start)) / this.#speech.duration}%`;
    return box;
  }

  #option(unit, index) {
    const option = Object.assign(this.#placed(element("div"), unit), {
      id: `unit-${this.#name}-${index}`,
      role: "option",
      className: unit.joined ? "unit joined" : "unit",
      title: describe(unit, this.#speech),
    });
    option.style.borderColor = colour(unit.join_cost / this.#speech.costly_join);
    option.addEventListener("click", () => this.#select(index, { activate: true, reveal: false }));
    return option;
  }

  #select(index, { activate = false, reveal = true } = {}) {
    if (!this.#usable) return;
    this.#cursor = Math.min(Math.max(index, 0), this.#speech.units.length - 1);
    this.#setSelection(true);
    if (reveal) this.#reveal(this.selected.start);
    this.#on.selected();
    if (activate) this.#on.activated(this.selected);
  }

  #setSelection(hasSelection) {
    this.#hasSelection = hasSelection;
    const chosen = hasSelection ? this.#list.children[this.#cursor] : undefined;
    for (const option of this.#list.children) option.ariaSelected = option === chosen;
    this.#list.setAttribute("aria-activedescendant", chosen?.id ?? "");
  }

  #press(event) {
    const action = {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(+1),
      Home: () => this.#select(0),
      End: () => this.#select(Infinity),
      Enter: () => this.step(0, { activate: true }),
      " ": () => this.step(0, { activate: true }),
      Delete: this.#on.deleted,
      Backspace: this.#on.deleted,  // a Mac's key for deleting
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  /** Scroll sideways, if that is needed to show a moment of the speech. */
  #reveal(time) {
    const { scrollLeft, scrollWidth, clientWidth } = this.#scroller;
    const x = (time / this.#speech.duration) * scrollWidth;
    if (x < scrollLeft || x > scrollLeft + (1 - MARGIN) * clientWidth) {
      this.#scroller.scrollLeft = x - MARGIN * clientWidth;
    }
  }

  #follow() {
    if (!this.#speech) return;
    const { currentTime, paused, seeking, ended } = this.#audio;
    find(".playhead", this.#scroller).style.left = `${ended ? 0 : (100 * currentTime) / this.#speech.duration}%`;
    if (!paused || seeking) this.#reveal(currentTime);
    cancelAnimationFrame(this.#frame);
    if (!paused) this.#frame = requestAnimationFrame(() => this.#follow());
  }
}
