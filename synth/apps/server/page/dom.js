// Small helpers for the document. Text goes into the page only as text, never as HTML.

export const find = (selector, within = document) => within.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
export const fromTemplate = (selector) => find(selector).content.firstElementChild.cloneNode(true);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Make an element. Children are elements or text. */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Show a message or an Error in a status line. */
export function report(line, message) {
  line.textContent = message.message ?? message;
  line.classList.toggle("error", message instanceof Error);
}

export function showWarnings(list, warnings) {
  list.replaceChildren(...warnings.map((warning) => element("li", `Warning: ${warning}`)));
}

/** Offer `names`, and choose the first of `wanted` that is among them. */
export function fillSelect(select, names, ...wanted) {
  const chosen = wanted.find((name) => names.includes(name));
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

/** Unlike `disabled`, this lets a button keep the focus. Its listener must check for itself. */
export function setUsable(button, usable) {
  button.ariaDisabled = !usable;
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** For a button whose place another may take before the second half of a double click. */
export function onSingleClick(button, action) {
  button.addEventListener("click", (event) => event.detail > 1 || action());
}

export function play(audio) {
  if (audio.closest("[hidden]")) return;  // it came after the user had left its view
  audio.play().catch(() => {});  // a browser may refuse, or newer speech may come first
}

/** Stop a player and empty it, so that not even a media key can play it. */
export function unload(audio) {
  audio.removeAttribute("src");
  audio.load();
}

export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(element("a"), { href, download: name }).click();
}
