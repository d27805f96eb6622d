// One side of the comparison: its settings, its audio, and its units over the spectrogram.

const PIXELS_A_SECOND = 300;
const COLOURS = [[240, 217, 33], [237, 121, 83], [180, 46, 141], [13, 8, 135]];

function colour(share) {
  const place = Math.min(Math.max(share, 0), 0.999) * (COLOURS.length - 1);
  const [low, high] = COLOURS.slice(Math.floor(place));
  return `rgb(${low.map((value, i) => Math.round(value + (high[i] - value) * (place % 1)))})`;
}

export class Take {
  // `on` has the functions `change`, `select` and `ban`.
  constructor(name, parent, on) {
    this.root = document.querySelector("#take").content.firstElementChild.cloneNode(true);
    this.find = (selector) => this.root.querySelector(selector);
    this.on = on;
    this.cost = this.find(".cost");
    this.conversion = this.find(".conversion");
    this.audio = this.find("audio");
    this.units = this.find(".units");
    this.find("h2").textContent = name;
    this.root.ariaLabel = `Take ${name}`;
    this.audio.ariaLabel = `Speech of take ${name}`;
    this.units.ariaLabel = "Units. Arrow keys move, Enter plays the source, Delete bans.";
    this.root.addEventListener("change", () => on.change(this));
    this.find(".ban").addEventListener("click", () => this.ban(this.selected));
    this.units.addEventListener("keydown", (event) => this.press(event));
    this.audio.addEventListener("play", () => this.follow());
    parent.append(this.root);
  }

  show(speech) {
    const hadFocus = this.units.contains(document.activeElement) || this.banning;
    const place = (element, { start, end }) => {
      element.style.left = `${(100 * start) / speech.duration}%`;
      element.style.width = `${(100 * (end - start)) / speech.duration}%`;
      return element;
    };
    this.speech = speech;
    this.banning = false;
    this.audio.src = speech.audio;
    this.find("img").src = speech.spectrogram;
    this.find(".chart").style.width = `${speech.duration * PIXELS_A_SECOND}px`;
    this.find(".chart").hidden = false;
    this.find(".words").replaceChildren(...speech.words.map((word) => {
      const label = place(document.createElement("span"), word);
      label.textContent = word.text;
      return label;
    }));
    this.units.replaceChildren(...speech.units.map((unit, index) => {
      const button = place(document.createElement("button"), unit);
      button.ariaLabel = button.title = this.describe(unit);
      button.classList.toggle("joined", unit.joined);
      button.style.borderColor = colour(unit.join_cost / speech.costly_join);
      button.addEventListener("click", () => {
        this.select(index);
        this.on.select(unit, speech);
      });
      return button;
    }));
    const joins = speech.units.filter((unit) => unit.joined);
    const total = joins.reduce((sum, unit) => sum + unit.join_cost, 0);
    this.find(".summary").textContent =
      `${speech.units.length} units, ${joins.length} joins, costing ${total.toFixed(1)} in all`;
    this.select(hadFocus ? Math.min(this.selected ?? 0, speech.units.length - 1) : undefined);
    if (hadFocus) this.units.children[this.selected].focus();
  }

  describe(unit) {
    const middle = (unit.start + unit.end) / 2;
    const word = this.speech.words.find(({ start, end }) => start <= middle && middle < end);
    const join = unit.joined ? `join cost ${unit.join_cost.toFixed(2)}` : "no join";
    return `${word ? `${unit.phone} in “${word.text}”` : "A pause"}, from ${unit.recording}` +
      ` at ${unit.source_start.toFixed(3)} s; target cost ${unit.target_cost.toFixed(2)}, ${join}`;
  }

  select(index) {
    this.selected = index;
    [...this.units.children].forEach((button, i) => {
      button.ariaPressed = i === index;
      button.tabIndex = i === (index ?? 0) ? 0 : -1;  // one Tab stop for all the units
    });
    this.find(".ban").disabled = index === undefined;
    this.find(".detail").textContent = index === undefined
      ? "Select a unit. By keyboard: arrows move, Enter plays its source, Delete bans it."
      : this.describe(this.speech.units[index]);
  }

  ban(index) {
    this.selected = index;
    this.banning = true;
    this.on.ban(this.speech.units[index], this.speech, this);
  }

  press(event) {
    const buttons = [...this.units.children];
    const here = buttons.indexOf(event.target);
    const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: buttons.length - 1 };
    if (["Delete", "Backspace"].includes(event.key)) {
      this.ban(here);
    } else if (buttons[next[event.key]]) {
      this.select(next[event.key]);
      buttons[this.selected].focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  follow() {
    const share = this.audio.currentTime / this.speech.duration;
    this.find(".playhead").style.left = `${this.audio.ended ? 0 : 100 * share}%`;
    if (!this.audio.paused) requestAnimationFrame(() => this.follow());
  }
}
