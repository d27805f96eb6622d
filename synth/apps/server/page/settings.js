// A setting is a voice, a join cost and a conversion, as { voice, join_cost, convert }.

export const NO_CONVERSION = "none";
const QUICK_COSTS = ["euclidean", "mahalanobis"];  // their first use takes little time

/** Return the two settings to start with: the server's defaults, and those with another cost. */
export function startingSettings({ defaults }) {
  const join_cost = QUICK_COSTS.find((name) => name !== defaults.join_cost);
  return [defaults, { ...defaults, join_cost }];
}

/** Move a select from the default voice to the one that a conversion was made for. Return whether it moved. */
export function followConversion(voiceSelect, conversion, { defaults, conversion_voices }) {
  const own = Object.hasOwn(conversion_voices, conversion) ? conversion_voices[conversion] : defaults.voice;
  if (voiceSelect.value !== defaults.voice || own === defaults.voice) return false;
  voiceSelect.value = own;
  return true;
}

/** Name a setting. Sheets are pooled by this name and a code, so it must not change. */
export function nameOf({ voice, join_cost, convert }) {
  return `${join_cost} on ${voice}${convert === NO_CONVERSION ? "" : ` as ${convert}`}`;
}

/** Return an Error if the server would refuse a text for its length. */
export function lengthError(text, what, { longest_text }) {
  const length = [...text].length;
  if (length <= longest_text) return null;
  return new Error(`${what} has ${length} characters, and the page takes ${longest_text}. Shorten it.`);
}
