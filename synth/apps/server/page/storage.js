// JSON values that outlast a reload. A browser may refuse storage; they then last until the reload.

class Stored {
  #getStorage;
  #name;
  #unsaved;

  constructor(getStorage, name) {
    this.#getStorage = getStorage;
    this.#name = `unisel ${name}`;
  }

  get isSaved() {
    return this.#unsaved === undefined;
  }

  /** Return the value, or null if there is none. */
  read() {
    try {
      return JSON.parse(this.#unsaved ?? this.#getStorage().getItem(this.#name));
    } catch {
      return null;
    }
  }

  write(value) {
    const json = JSON.stringify(value);
    try {
      this.#getStorage().setItem(this.#name, json);
      this.#unsaved = undefined;
    } catch {
      this.#unsaved = json;
    }
  }
}

export const storedForTab = (name) => new Stored(() => sessionStorage, name);
export const storedForGood = (name) => new Stored(() => localStorage, name);
