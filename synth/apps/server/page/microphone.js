// The microphone's samples, with no coding, and none of the processing that browsers do for calls.

const PROCESSING = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const TAIL_SECONDS = 0.25;  // recorded after Stop, since people press it as the last word ends
const CAUSES = {
  NotAllowedError: "The microphone is blocked. Allow it for this page in the browser, and try again.",
  NotFoundError: "There is no microphone. Plug one in, and try again.",
  NotReadableError: "The microphone cannot be opened. Another program may be using it.",
};

export class Microphone {
  #context;
  #track;
  #take;  // the one under way
  #onLevel;

  /** `onLevel` gets the peak of each moment, in dB below full scale. */
  constructor(onLevel) {
    this.#onLevel = onLevel;
  }

  /** Whether the browser processes the sound, though it was asked not to. */
  get isProcessed() {
    return Object.keys(PROCESSING).some((name) => this.#track.getSettings()[name]);
  }

  /** It stays open between takes, so that none loses its start. */
  async open() {
    if (this.#track?.readyState === "live") return this.#context.resume();
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ audio: PROCESSING });
      const [track] = stream.getAudioTracks();
      // At the microphone's own rate, nothing is resampled.
      const context = new AudioContext({ sampleRate: track.getSettings().sampleRate });
      await context.audioWorklet.addModule("page/capture.js");
      const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
      const capture = new AudioWorkletNode(context, "capture", mono);
      capture.port.onmessage = ({ data }) => this.#receive(data);
      context.createMediaStreamSource(stream).connect(capture);
      track.onended = () => this.#finish();  // it was unplugged
      await context.resume();
      this.#context?.close();
      [this.#context, this.#track] = [context, track];
    } catch (error) {
      throw new Error(CAUSES[error.name] ?? `The microphone cannot be used: ${error.message}`);
    }
  }

  /** Resolves to `{ samples, rate, seconds }` after `stop`, or after `longest` seconds. */
  record(longest) {
    const limit = longest * this.#context.sampleRate;
    return new Promise((resolve) => (this.#take = { blocks: [], length: 0, limit, resolve }));
  }

  stop() {
    const take = this.#take;
    if (!take) return;
    take.limit = Math.min(take.limit, take.length + TAIL_SECONDS * this.#context.sampleRate);
    if (this.#context.state !== "running") this.#finish();  // no tail will come
  }

  #receive(blocks) {
    this.#onLevel(20 * Math.log10(Math.max(1e-5, ...blocks.flatMap((block) => [...block]).map(Math.abs))));
    for (const block of blocks) {
      if (!this.#take) return;
      if (this.#take.length + block.length > this.#take.limit) return this.#finish();
      this.#take.blocks.push(block);
      this.#take.length += block.length;
    }
  }

  #finish() {
    if (!this.#take) return;
    const [{ blocks, length, resolve }, rate] = [this.#take, this.#context.sampleRate];
    this.#take = undefined;
    resolve({ samples: new Blob(blocks, { type: "audio/pcm" }), rate, seconds: length / rate });
  }
}
