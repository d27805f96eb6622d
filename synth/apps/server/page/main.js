// Connects to the server, and shows one of the two views.

import { ask, onKeyRefused } from "./api.js";
import { startBlindTest } from "./blind_test.js";
import { startComparison } from "./comparison.js";
import { find, findAll, onSubmit, report } from "./dom.js";

const status = find("#connection .status");
const form = find("#connection form");
let started = false;

async function connect() {
  report(status, "Connecting…");
  try {
    const server = await ask("inspect/settings");
    report(status, "");
    form.hidden = true;
    if (started) return;
    started = true;
    startComparison(server);
    startBlindTest(server);
    showView();
  } catch (error) {
    report(status, error);
    form.hidden = false;
  }
}

function showView() {
  const chosen = location.hash === "#listen" ? "#listen" : "#compare";
  for (const link of findAll("nav a")) {
    link.ariaCurrent = link.hash === chosen ? "page" : null;
    find(`${link.hash}-view`).hidden = !started || link.hash !== chosen;
  }
  pauseAllBut(null);
}

function pauseAllBut(playing) {
  for (const audio of findAll("audio")) if (audio !== playing) audio.pause();
}

onKeyRefused(() => (form.hidden = false));
onSubmit(form, connect);
addEventListener("hashchange", showView);
document.addEventListener("play", ({ target }) => pauseAllBut(target), { capture: true });
showView();
connect();
