// Runs on the browser's audio thread, and hands the microphone's samples to the page as they are.

const BLOCKS_A_MESSAGE = 16;  // of 128 samples each

registerProcessor("capture", class extends AudioWorkletProcessor {
  #blocks = [];

  process([channels]) {
    if (channels.length) this.#blocks.push(channels[0].slice());
    if (this.#blocks.length === BLOCKS_A_MESSAGE) this.port.postMessage(this.#blocks.splice(0));
    return true;
  }
});
