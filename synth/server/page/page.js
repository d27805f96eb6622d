// The form, the requests and the bans. Text goes into the page only through textContent.

import { Take } from "./take.js";

const find = (selector) => document.querySelector(selector);
const bans = new Map(JSON.parse(sessionStorage.getItem("bans") ?? "[]"));  // by voice
const takes = ["A", "B"].map((name) => new Take(name, find("#takes"), {
  change: (take) => speak([take], take),
  select: playSource,
  ban,
}));

async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (find("#key").value) headers.Authorization = `Bearer ${find("#key").value}`;
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (response.status === 401) find("#unlock").hidden = false;
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

function report(message, failed = false) {
  find("#status").textContent = message;
  find("#status").classList.toggle("error", failed);
}

function play(audio) {
  audio.play().catch(() => {});  // a browser may refuse, or newer speech may come first
}

async function load() {
  const { voices, join_costs, conversions, defaults } = await ask("v1/voices");
  const fill = (select, names, chosen) =>
    select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  fill(find("#voice"), voices, defaults.voice);
  const costs = [defaults.join_cost, defaults.join_cost === "mahalanobis" ? "euclidean" : "mahalanobis"];
  takes.forEach((take, i) => {
    fill(take.cost, join_costs, costs[i]);
    fill(take.conversion, ["none", ...conversions], defaults.convert);
  });
  find("#unlock").hidden = true;
  report("");
  showBans();
}

async function speak(chosen, heard) {
  const voice = find("#voice").value;
  report("Speaking… The first use of a voice or a join cost can take half a minute.");
  try {
    await Promise.all(chosen.map(async (take) => {
      const request = take.request = {
        text: find("#text").value,
        voice,
        join_cost: take.cost.value,
        convert: take.conversion.value,
        bans: bans.get(voice) ?? [],
      };
      take.root.ariaBusy = true;
      try {
        const speech = await ask("inspect/speech", request);
        if (take.request !== request) return;  // a newer one is under way
        take.show({ ...speech, voice });
        if (take === heard) play(take.audio);
      } finally {
        if (take.request === request) take.root.ariaBusy = false;
      }
    }));
    report("");
  } catch (error) {
    report(error.message, true);
  }
}

async function playSource({ recording, source_start }, { voice }) {
  try {
    find("#source").src = (await ask("inspect/source", { voice, recording, time: source_start })).audio;
    play(find("#source"));
  } catch (error) {
    report(error.message, true);
  }
}

function ban({ recording, source_start }, { voice }, take) {
  const time = Number(source_start.toFixed(4));
  const others = (bans.get(voice) ?? []).filter(([name, at]) => name !== recording || at !== time);
  setBans(voice, [...others, [recording, time]], take);
}

function setBans(voice, list, heard) {
  bans.set(voice, list);
  sessionStorage.setItem("bans", JSON.stringify([...bans]));  // so that a reload loses none
  showBans();
  speak(takes, heard);
}

function showBans() {
  const voice = find("#voice").value;
  const list = bans.get(voice) ?? [];
  find("#save").disabled = !list.length;
  find("#bans").replaceChildren(...list.map((entry) => {
    const [item, button] = ["li", "button"].map((tag) => document.createElement(tag));
    const name = `${entry[0]} at ${entry[1].toFixed(3)} s`;
    button.textContent = "Allow";
    button.ariaLabel = `Allow ${name}`;
    button.addEventListener("click", () => {
      setBans(voice, list.filter((other) => other !== entry));
      find("#bans-title").focus();
    });
    item.className = "row";
    item.append(button, name);
    return item;
  }));
}

function saveBans() {
  const lines = bans.get(find("#voice").value).map(([recording, time]) => `"${recording}" ${time}\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "text/plain" }));
  link.download = "bans.txt";
  link.click();
}

const start = () => load().catch((error) => report(error.message, true));
for (const [form, action] of [["#speak", () => speak(takes, takes[0])], ["#unlock", start]]) {
  find(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
find("#voice").addEventListener("change", () => {
  showBans();
  speak(takes, takes[0]);
});
find("#save").addEventListener("click", saveBans);
document.addEventListener("play", ({ target }) => {  // one sound at a time
  for (const audio of document.querySelectorAll("audio")) if (audio !== target) audio.pause();
}, true);
start();
