// The page's handle on one worker.

import { unpacked } from "./unpacked.js";

/** All workers share it, so one that starts later has its code at once, and as far optimised. */
const compiled = unpacked("engine.bin").then(WebAssembly.compile);

export class Engine {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #isBroken = false;

  constructor() {
    this.#worker.addEventListener("error", () => (this.#isBroken = true));
  }

  /**
   * Runs a task after those that were asked before it.
   * @template {keyof Answers} T
   * @param {Task & { task: T }} task
   * @param {(interim: Interim) => void} [onInterim]
   * @returns {Promise<Answers[T]>}
   */
  ask(task, onInterim) {
    /** @returns {Promise<Answers[T]>} */
    const run = () => new Promise((resolve, reject) => {
      const fail = () => reject(new Error("the engine could not start in this browser"));
      if (this.#isBroken) return fail();
      this.#worker.onerror = fail;
      this.#worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        if ("error" in data) reject(new Error(data.error));
        else if ("answer" in data) resolve(/** @type {Answers[T]} */ (data.answer));
        else onInterim?.(data);
      };
      compiled.then((module) => this.#worker.postMessage({ ...task, module }), reject);
    });
    return (this.#last = this.#last.then(run, run));
  }

  /** Ends it at once. What was asked of it is never answered. */
  stop() {
    this.#worker.terminate();
  }
}
