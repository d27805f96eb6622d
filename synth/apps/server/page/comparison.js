// The view of two takes: the text and voice that they share, and what keeps them in step.

import { BanList } from "./bans.js";
import { fillSelect, find, onSubmit, report } from "./dom.js";
import { followConversion, lengthError, startingSettings } from "./settings.js";
import { storedForTab } from "./storage.js";
import { Take } from "./take.js";

export function startComparison(server) {
  const [text, voice, status] = ["#text", "#voice", "#speak .status"].map((name) => find(name));
  const stored = storedForTab("form");
  const before = stored.read();
  const bans = new BanList(server, speak);
  const takes = startingSettings(server).map((setting, i) => new Take("AB"[i], server, [before?.takes[i], setting], {
    changed: (take) => speak(take, [take]),
    converted: (take) => {
      const isNewVoice = followConversion(voice, take.setting().convert, server);
      if (isNewVoice) bans.showVoice(voice.value);
      speak(take, isNewVoice ? takes : [take]);
    },
    banned: (take, ban) => bans.add(ban, take),
    scrolled: (take) => takes[1 - i].alignWith(take),
    updated: (take) => {
      take.compareWith(takes[1 - i]);
      takes[1 - i].compareWith(take);
      take.alignWith(takes[1 - i]);
    },
  }));

  /** Tell each take what it ought to show. Return whether the text can be spoken. */
  function noteChanges() {
    const shared = { text: text.value, voice: voice.value, bans: bans.places() };
    for (const take of takes) take.want(shared);
    stored.write({ text: text.value, voice: voice.value, takes: takes.map((take) => take.setting()) });
    const error = lengthError(text.value, "The text", server);
    report(status, error ?? "");
    return !error;
  }

  /** Ask for the speech of `chosen`, and play that of `heard` when it comes. */
  function speak(heard, chosen = takes) {
    if (!noteChanges() || !text.value) return;
    for (const take of chosen) take.speak({ thenPlay: take === heard });
  }

  text.value = before?.text ?? text.value;
  fillSelect(voice, server.voices, before?.voice, server.defaults.voice);
  bans.showVoice(voice.value);
  noteChanges();
  if (before && before.voice !== voice.value) {
    report(status, new Error(`The server no longer has the voice ${before.voice}.`));
  }

  onSubmit(find("#speak"), () => speak(takes[0]));
  text.addEventListener("input", noteChanges);
  voice.addEventListener("change", () => {
    bans.showVoice(voice.value);
    speak(takes[0]);
  });
}
