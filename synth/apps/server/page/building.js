// Building the voice from the takes, and speaking with it.

import { ask, LatestRequest } from "./api.js";
import { find, onSubmit, play, report, setUsable, showWarnings } from "./dom.js";

const POLL_MILLISECONDS = 400;

export function startBuilding(settings, reading) {
  const [status, bar, warnings] = [".status", "progress", ".warnings"].map((name) => find(`#building ${name}`));
  const speaking = new LatestRequest();
  let building = false;

  async function build(replace) {
    if (building) return;
    if (!reading.isSettled) return report(status, new Error("Finish the take first."));
    find("#build .main").focus();
    if (await follow(ask("record/build", { name: find("#name").value.trim(), replace }))) speak();
  }

  /** Show a build until it ends, starting from the promise of its status. Return whether it worked. */
  async function follow(first) {
    setBuilding(true);
    find("#replace").hidden = true;
    try {
      let now = await first;
      for (; now.state === "building"; now = await ask("record/build")) {
        showProgress(now);
        await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      }
      if (now.state === "failed") throw new Error(`The build failed: ${now.message}`);
      if (now.state === "built") showVoice(now);
      else report(status, "");
      return now.state === "built";
    } catch (error) {
      report(status, error);
      find("#replace").hidden = error.code !== "voice_exists";
      return false;
    } finally {
      setBuilding(false);
    }
  }

  function setBuilding(busy) {
    building = busy;
    bar.parentElement.hidden = !busy;
    setUsable(find("#build .main"), !busy);
    reading.setPaused(busy);
  }

  function showProgress({ message, share }) {
    const line = `Building: ${message}…`;
    if (status.textContent !== line) report(status, line);  // or a screen reader would repeat it
    if (share === null) bar.removeAttribute("value");
    else bar.value = share;
    find("#built").hidden = true;
    showWarnings(warnings, []);
  }

  function showVoice(built) {
    report(status, `The voice ${built.name} is installed.`);
    showWarnings(warnings, built.warnings);
    find("#name").value = built.name;
    find("#built pre").textContent = built.message;
    find("#command").textContent = `unisel say "Hello." --voice ${built.name}`;
    find("#built").hidden = false;
  }

  function speak() {
    speaking.start(
      (signal) => ask("record/speech", { text: find("#text").value }, signal),
      (speech) => {
        if (status.matches(".error")) report(status, "");
        if (speech.warnings.length) showWarnings(warnings, speech.warnings);
        find("#speech").src = speech.audio;
        if (reading.isSettled) play(find("#speech"));  // or the microphone would hear it
      },
      (error) => report(status, error),
    );
  }

  find("#name").value = settings.name;
  onSubmit(find("#build"), () => build(false));
  find("#replace").addEventListener("click", () => build(true));
  find("#name").addEventListener("input", () => (find("#replace").hidden = true));
  onSubmit(find("#say"), speak);
  follow(ask("record/build"));  // one may have been started before the page was loaded
}
