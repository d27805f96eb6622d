// Each voice's banned units: their list, their file, and the command that uses it.

import { download, element, find, onSingleClick } from "./dom.js";
import { storedForTab } from "./storage.js";

const FILE = "bans.txt";

/** A ban is { recording, time, sound }, where `sound` says which phone of which word it was. */
export class BanList {
  #stored = storedForTab("bans");
  #byVoice = new Map(this.#stored.read());
  #voice;

  /** `changed` is called with the take in which a ban was made, or with nothing. */
  constructor(server, changed) {
    this.server = server;
    this.changed = changed;
    find("#save-bans").addEventListener("click", () => this.#save());
  }

  get #bans() {
    return this.#byVoice.get(this.#voice) ?? [];
  }

  /** Return the bans as the server takes them. */
  places() {
    return this.#bans.map(({ recording, time }) => [recording, time]);
  }

  add(ban, take) {
    const others = this.#bans.filter(({ recording, time }) => recording !== ban.recording || time !== ban.time);
    this.#replace([...others, ban], take);
  }

  showVoice(voice) {
    this.#voice = voice;
    const argument = this.server.voice_arguments[voice];
    find("#ban-command").textContent =
      `unisel say "Your text." --voice ${argument ?? "FOLDER"} --ban ${FILE} -o speech.wav`;
    find("#ban-note").textContent = argument ? "" : "where FOLDER is the server's own --voice.";
    find("#save-bans").disabled = !this.#bans.length;
    find("#bans").replaceChildren(...this.#bans.map((ban) => this.#item(ban)));
  }

  #replace(bans, take) {
    this.#byVoice.set(this.#voice, bans);
    this.#stored.write([...this.#byVoice]);
    this.showVoice(this.#voice);
    this.changed(take);
  }

  #item(ban) {
    const name = `${ban.sound}, from ${ban.recording} at ${ban.time.toFixed(3)} s`;
    const button = Object.assign(element("button", "Allow"), { ariaLabel: `Allow ${name}` });
    onSingleClick(button, () => {
      this.#replace(this.#bans.filter((other) => other !== ban));
      find("#bans-title").focus();  // the button is gone
    });
    return Object.assign(element("li", button, element("span", name)), { className: "row" });
  }

  #save() {
    const lines = this.#bans.map(({ recording, time }) => `"${recording}" ${time}\n`);
    download(FILE, "text/plain", lines.join(""));
  }
}
