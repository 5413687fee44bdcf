// The page's handle on a worker that runs the engine.

import { downloadPacked } from "./download.js";
import { UserError } from "./errors.js";
import { models } from "./models.js";
import { LANGUAGES } from "./names.js";
import { inPageWords } from "./notes.js";

const NOT_LOADED = "The page’s engine could not be loaded. Check your connection, and try again.";
const CRASHED = "The engine stopped, perhaps for lack of memory. Try a smaller input, or the decaesar command.";

/**
 * A task that is no longer wanted may run for this many more milliseconds before its worker is ended.
 * Most tasks finish by then, and a new worker would have to build its tables again.
 */
const GRACE_TIME = 1000;

/**
 * All workers share the compiled engine, so a worker that starts later has its code at once.
 * @type {Promise<WebAssembly.Module> | undefined}
 */
let compiled;

/** Downloads and compiles the engine. After a failed download, the next call tries again. */
function compile() {
  compiled ??= downloadPacked("engine.bin").then(WebAssembly.compile, () => {
    compiled = undefined;
    throw new UserError(NOT_LOADED);
  });
  return compiled;
}

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Set<string>} The languages whose models the worker has been sent. */
  #sentLanguages = new Set();
  /** @type {Promise<unknown>} Settles when every task that has been asked for is over. */
  #queue = Promise.resolve();

  /**
   * Runs `task` after the tasks that were asked for before it. Once `signal` is aborted, the task gives
   * no more updates and no answer, but rejects.
   * @template {keyof Answers} Name
   * @param {Task & { task: Name }} task
   * @param {AbortSignal} [signal]
   * @param {(update: Update) => void} [onUpdate]
   * @returns {Promise<Answers[Name]>}
   */
  ask(task, signal = new AbortController().signal, onUpdate = () => {}) {
    const answer = this.#queue.then(async () => {
      const module = await compile();
      signal.throwIfAborted();
      const found = await this.#run(module, task, signal, onUpdate);
      signal.throwIfAborted();
      return /** @type {Answers[Name]} */ (found);
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {Task} task
   * @param {AbortSignal} signal
   * @param {(update: Update) => void} onUpdate
   */
  async #run(module, task, signal, onUpdate) {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @param {unknown} reason */
    const endWorker = (reason) => {
      worker.terminate();
      this.#worker = undefined;
      this.#sentLanguages.clear();
      reject(reason);
    };
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let graceTimer;
    const onAbort = () => (graceTimer = setTimeout(endWorker, GRACE_TIME, signal.reason));
    signal.addEventListener("abort", onAbort);

    worker.onerror = () => endWorker(new UserError(NOT_LOADED));
    worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data: reply }) => {
      if ("answer" in reply) resolve(reply.answer);
      else if ("refusal" in reply) reject(new UserError(inPageWords(reply.refusal)));
      else if ("hasCrashed" in reply) endWorker(new UserError(CRASHED));
      else if (!signal.aborted) onUpdate(reply);
    };
    /** @type {WorkerRequest} */
    const request = { module, newModels: this.#takeNewModels(), task };
    worker.postMessage(request);
    try {
      return await promise;
    } finally {
      signal.removeEventListener("abort", onAbort);
      clearTimeout(graceTimer);
    }
  }

  /** The models that the worker has not been sent yet. From now on they count as sent. */
  #takeNewModels() {
    const newModels = [];
    for (const [code, bytes] of models) {
      if (!this.#sentLanguages.has(code)) newModels.push({ rank: Object.keys(LANGUAGES).indexOf(code), bytes });
      this.#sentLanguages.add(code);
    }
    return newModels;
  }
}

/** The engine of the two text boxes. Files have another, so that a long file holds up no typing. */
export const textEngine = new Engine();
