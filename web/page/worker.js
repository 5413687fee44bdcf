// The worker that runs the engine, one task at a time.

import { UserError } from "./errors.js";
import { BlobReader, MemoryReader, PortionWriter } from "./worker-streams.js";

/** The number of the channel for requests and answers, as in web/engine/src/host.rs. */
const REQUEST_CHANNEL = 0;

/**
 * The streams of one call to the engine, and what has come of the call.
 * @typedef {object} Call
 * @property {MemoryReader} request
 * @property {MemoryReader | BlobReader} input A model or a file.
 * @property {PortionWriter} output The plaintext of a file, or the members of an archive.
 * @property {string} answer
 * @property {unknown} [error] What one of the streams has thrown.
 */

/** @type {{ memory: WebAssembly.Memory, serve: () => void }} The exports of the engine. */
let engine;
/** @type {Call} */
let call;

/**
 * @param {Reply} reply
 * @param {Transferable[]} [transfer]
 */
function send(reply, transfer) {
  postMessage(reply, { transfer });
}

/**
 * Wraps `move` as a function that the engine can import.
 * @param {(channel: number, bytes: Uint8Array) => number} move Returns how many bytes it has moved.
 * @returns {(channel: number, address: number, length: number) => number}
 */
function asImport(move) {
  return (channel, address, length) => {
    // An exception must not pass through the engine, because that would leave the engine's work half done.
    try {
      // An address above 2 GiB arrives as a negative number.
      return move(channel, new Uint8Array(engine.memory.buffer, address >>> 0, length));
    } catch (error) {
      call.error = error;
      return -1;
    }
  };
}

const host = {
  host_read: asImport((channel, into) => (channel === REQUEST_CHANNEL ? call.request : call.input).read(into)),
  host_write: asImport((channel, bytes) => {
    if (channel !== REQUEST_CHANNEL) return call.output.write(bytes);
    call.answer = new TextDecoder().decode(bytes);
    return bytes.length;
  }),
};

/**
 * Calls the engine, and returns its answer.
 * @param {object} request
 * @param {MemoryReader | BlobReader} input
 */
function callEngine(request, input) {
  // Half of a surrogate pair has no UTF-8, so it becomes U+FFFD.
  const json = JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  call = {
    request: new MemoryReader(new TextEncoder().encode(json)),
    input,
    output: new PortionWriter((output) => send({ output }, [output.buffer])),
    answer: "",
  };
  engine.serve();
  if (call.error) throw call.error;
  const answer = JSON.parse(call.answer);
  if (answer.error) throw new UserError(answer.error);
  call.output.flush();
  return answer;
}

onmessage = async (/** @type {MessageEvent<WorkerRequest>} */ { data: { module, newModels, task } }) => {
  try {
    engine ??= /** @type {typeof engine} */ ((await WebAssembly.instantiate(module, { host })).exports);
    for (const { rank, bytes } of newModels) callEngine({ task: "addModel", rank }, new MemoryReader(new Uint8Array(bytes)));
    const { file, ...request } = task;
    const input = file ? new BlobReader(file, (progress) => send({ progress })) : new MemoryReader();
    send({ answer: callEngine({ ...request, fileName: file?.name }, input) });
  } catch (error) {
    send(error instanceof UserError ? { refusal: error.message } : { hasCrashed: true });
  }
};
