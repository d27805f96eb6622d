// Requests to the server. Every failure becomes an Error whose message a user can act on.

import { find } from "./dom.js";

export const WAITING = "Speaking… A first use of a voice or cost can take a minute.";
const UNAUTHORIZED = 401;
let keyRefused = () => {};

export function onKeyRefused(listener) {
  keyRefused = listener;
}

/** GET `path`, or POST `body` to it, as JSON unless it is a Blob. Return the JSON answer. */
export async function ask(path, body, signal) {
  const key = find("#key")?.value.trim();
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const headers = { "Content-Type": body instanceof Blob ? body.type : "application/json" };
  // A header holds bytes, and the server compares them with its key in UTF-8.
  if (key) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;
  let response, text;
  try {
    response = await fetch(path, { method: body ? "POST" : "GET", headers, body: sent, signal });
    text = await response.text();
  } catch {
    throw new Error(`The server cannot be reached. Check that ${document.body.dataset.command} is running, and try again.`);
  }
  const answer = parsed(text);
  if (response.ok && answer) return answer;
  const cause = answer?.error?.message;
  if (typeof cause !== "string") {
    throw new Error(`The answer (HTTP ${response.status}) is not from unisel. ` +
      "A proxy may be unable to reach it, or may have stopped waiting. Try again.");
  }
  if (response.status !== UNAUTHORIZED) throw Object.assign(new Error(cause), { code: answer.error.code });
  keyRefused();
  throw new Error(keyMessage(key));
}

/** Keeps one request going at most, and drops the answers of those it has aborted. */
export class LatestRequest {
  #controller = new AbortController();

  abort() {
    this.#controller.abort();
  }

  /** `send` takes an abort signal, and returns a promise of the answer. */
  async start(send, onAnswer, onError) {
    this.abort();
    const { signal } = (this.#controller = new AbortController());
    const outcome = await send(signal).then(
      (answer) => () => onAnswer(answer),
      (error) => () => onError(error),
    );
    if (!signal.aborted) outcome();
  }
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function keyMessage(key) {
  if (!key) return "This server needs its API key. Enter it at the top of the page.";
  if (/^[ -~]*$/.test(key)) return "That API key is wrong. Enter it again at the top of the page.";
  return "That API key is wrong. It has characters outside ASCII: were quotes or accents pasted with it?";
}
