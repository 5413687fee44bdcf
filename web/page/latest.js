// Work of which only the latest is wanted, such as the answer to what is being typed.

export class LatestWork {
  #busyElement;
  #onError;
  #controller = new AbortController();

  /**
   * @param {HTMLElement} busyElement It is marked as busy while there is work.
   * @param {(error: unknown) => void} onError Hears of errors in work that is still wanted.
   */
  constructor(busyElement, onError) {
    this.#busyElement = busyElement;
    this.#onError = onError;
  }

  /** Aborts the work that is under way. */
  abort() {
    this.#controller.abort();
    this.#busyElement.ariaBusy = "false";
  }

  /**
   * Aborts the work that is under way, and does `work`. Resolves when `work` is over, even if it failed.
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  async start(work) {
    this.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    this.#busyElement.ariaBusy = "true";
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.#onError(error);
    }
    if (!signal.aborted) this.#busyElement.ariaBusy = "false";
  }
}
