// The streams that the engine reads and writes inside the worker. The engine cannot wait for a promise,
// so all of these are synchronous.

import { UserError } from "./errors.js";
import { FILE_TOO_LARGE, MOST_FILE_BYTES } from "./limits.js";

/** A file is read, and a plaintext is handed to the page, in portions of this many bytes. */
const PORTION = 4 << 20;
/** Progress is reported whenever this much more of a file has been read. */
const PROGRESS_STEP = 0.001;

/** Reads bytes that are in memory. */
export class MemoryReader {
  #rest;

  /** @param {Uint8Array} bytes */
  constructor(bytes = new Uint8Array()) {
    this.#rest = bytes;
  }

  /**
   * Fills the start of `into`, and returns the number of bytes, which is 0 at the end.
   * @param {Uint8Array} into
   */
  read(into) {
    const taken = this.#rest.subarray(0, into.length);
    into.set(taken);
    this.#rest = this.#rest.subarray(taken.length);
    return taken.length;
  }
}

/** Reads a file, and reports the share of the file that the engine has taken. */
export class BlobReader {
  #file;
  #onProgress;
  #portion = new MemoryReader();
  #position = 0;
  #reportedShare = 0;

  /**
   * @param {Blob} file
   * @param {(share: number) => void} onProgress
   */
  constructor(file, onProgress) {
    this.#file = file;
    this.#onProgress = onProgress;
  }

  /**
   * Fills the start of `into`, and returns the number of bytes, which is 0 at the end.
   * @param {Uint8Array} into
   */
  read(into) {
    const share = this.#position / this.#file.size;
    if (share >= this.#reportedShare + PROGRESS_STEP) {
      this.#reportedShare = share;
      this.#onProgress(share);
    }
    let count = this.#portion.read(into);
    if (count === 0) {
      this.#portion = this.#nextPortion();
      count = this.#portion.read(into);
    }
    this.#position += count;
    return count;
  }

  #nextPortion() {
    try {
      const slice = this.#file.slice(this.#position, this.#position + PORTION);
      return new MemoryReader(new Uint8Array(new FileReaderSync().readAsArrayBuffer(slice)));
    } catch {
      throw new UserError("The file could not be read. If it has been moved or changed, choose it again.");
    }
  }
}

/** Hands a plaintext to the page a portion at a time, so that the worker never holds all of it. */
export class PortionWriter {
  #onPortion;
  #portion = new Uint8Array(0);
  #filled = 0;
  #totalBytes = 0;

  /** @param {(portion: Uint8Array<ArrayBuffer>) => void} onPortion Takes over the portion's memory. */
  constructor(onPortion) {
    this.#onPortion = onPortion;
  }

  /**
   * Takes the start of `bytes`, and returns the number of bytes that it took.
   * @param {Uint8Array} bytes
   */
  write(bytes) {
    if (this.#totalBytes > MOST_FILE_BYTES) throw new UserError(FILE_TOO_LARGE);
    if (this.#filled === this.#portion.length) {
      this.flush();
      this.#portion = new Uint8Array(PORTION);
    }
    const taken = bytes.subarray(0, PORTION - this.#filled);
    this.#portion.set(taken, this.#filled);
    this.#filled += taken.length;
    this.#totalBytes += taken.length;
    return taken.length;
  }

  flush() {
    if (this.#filled > 0) this.#onPortion(this.#portion.subarray(0, this.#filled));
    this.#portion = new Uint8Array(0);
    this.#filled = 0;
  }
}
