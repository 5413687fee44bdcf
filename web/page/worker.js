// Runs the engine, and moves bytes to and from it. It takes one task at a time.

import { unpacked } from "./unpacked.js";
import { MOST_BYTES, TOO_LARGE } from "./words.js";

/** As in engine/src/host.rs. */
const REQUEST = 0;
/** A file is read, and a plaintext is handed to the browser, in portions of this size. */
const PORTION = 4 << 20;

/** @type {(reply: Reply, transfer?: Transferable[]) => void} */
const send = (reply, transfer) => postMessage(reply, { transfer });

/** Gives the bytes of a blob, a few at a time. */
class Source {
  /** @param {Blob | Uint8Array} bytes */
  constructor(bytes) {
    this.blob = bytes instanceof Blob ? bytes : undefined;
    this.portion = bytes instanceof Blob ? new Uint8Array() : bytes;
    this.done = 0;
  }

  /** @param {Uint8Array} into */
  read(into) {
    if (this.portion.length === 0 && this.blob) {
      send({ progress: this.done / Math.max(this.blob.size, 1) });
      const slice = this.blob.slice(this.done, this.done + PORTION);
      this.portion = new Uint8Array(new FileReaderSync().readAsArrayBuffer(slice));
      this.done += this.portion.length;
    }
    const taken = this.portion.subarray(0, into.length);
    into.set(taken);
    this.portion = this.portion.subarray(taken.length);
    return taken.length;
  }
}

/** Hands a plaintext to the page a portion at a time, which stores it while the engine goes on. */
class Download {
  size = 0;
  portion = new Uint8Array(0);
  filled = 0;

  /** @param {Uint8Array} bytes */
  write(bytes) {
    if (this.size > MOST_BYTES) throw new Error(TOO_LARGE);
    if (this.filled === this.portion.length) {
      this.flush();
      this.portion = new Uint8Array(PORTION);
    }
    const taken = bytes.subarray(0, PORTION - this.filled);
    this.portion.set(taken, this.filled);
    this.filled += taken.length;
    this.size += taken.length;
    return taken.length;
  }

  flush() {
    if (this.filled > 0) send({ plaintext: this.portion.subarray(0, this.filled) }, [this.portion.buffer]);
    this.filled = 0;
  }
}

/**
 * Starts the engine, and returns the function that calls it.
 * @param {WebAssembly.Module} module
 */
async function start(module) {
  /** @type {{ sources: Source[], download: Download, answer: string, failure?: unknown }} */
  let call;
  /** @param {(channel: number, bytes: Uint8Array) => number} move */
  const imported = (move) => (/** @type {number[]} */ ...[channel, at, length]) => {
    // An exception must not pass through the engine, which would be left half done.
    try {
      return move(channel, new Uint8Array(memory.buffer, at >>> 0, length));
    } catch (failure) {
      call.failure = failure;
      return -1;
    }
  };
  const host = {
    host_read: imported((channel, into) => call.sources[channel].read(into)),
    host_write: imported((channel, bytes) => {
      if (channel !== REQUEST) return call.download.write(bytes);
      call.answer = new TextDecoder().decode(bytes);
      return bytes.length;
    }),
  };
  const instance = await WebAssembly.instantiate(module, { host });
  const { memory, serve } = /** @type {{ memory: WebAssembly.Memory, serve: () => void }} */ (instance.exports);

  return (/** @type {object} */ request, /** @type {Blob | Uint8Array} */ bytes = new Uint8Array()) => {
    const sources = [new Source(new TextEncoder().encode(JSON.stringify(request))), new Source(bytes)];
    call = { sources, download: new Download(), answer: "" };
    serve();
    const answer = JSON.parse(call.answer);
    if (call.failure || answer.error) throw call.failure ?? new Error(answer.error);
    call.download.flush();
    return answer;
  };
}

/** @type {ReturnType<typeof start> | undefined} */
let engine;
const loaded = new Set(["en"]);

onmessage = async (/** @type {MessageEvent<Task & { module: WebAssembly.Module }>} */ { data: { module, file, text, ...request } }) => {
  try {
    const call = await (engine ??= start(module));
    const fetching = request.settings.langs.filter((code) => !loaded.has(code)).map(async (code) => {
      call({ task: "model" }, new Uint8Array(await unpacked(`models/${code}.bin`)));
      loaded.add(code);
    });
    await Promise.all(fetching);
    send({ answer: call({ ...request, text: text?.toWellFormed() }, file) });
  } catch (failure) {
    send({ error: failure instanceof Error ? failure.message : String(failure) });
  }
};
