// The page's handle on one worker.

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
   * @param {(share: number) => void} [onProgress]
   * @returns {Promise<Answers[T]>}
   */
  ask(task, onProgress) {
    /** @returns {Promise<Answers[T]>} */
    const run = () => new Promise((resolve, reject) => {
      const fail = () => reject(new Error("the engine could not start in this browser"));
      if (this.#isBroken) return fail();
      this.#worker.onerror = fail;
      this.#worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        if ("progress" in data) onProgress?.(data.progress);
        else if ("error" in data) reject(new Error(data.error));
        else resolve(/** @type {Answers[T]} */ (data.answer));
      };
      this.#worker.postMessage(task);
    });
    return (this.#last = this.#last.then(run, run));
  }

  /** Ends it at once. What was asked of it is never answered. */
  stop() {
    this.#worker.terminate();
  }
}
