// What passes between the page, the worker and engine/src.

interface Settings {
  /** The codes of the languages to weigh. */
  langs: string[];
  cipher: string;
  key: string;
  crib: string;
  unwrap: boolean;
}

interface Recipe {
  cipher: string;
  key: string;
  layers: string[];
}

interface Reading extends Recipe {
  text: string;
  shift: number;
  confidence: number;
  lang: string;
  /** The text again, where those that were decoded have a recipe. */
  pieces: { text: string; recipe?: Recipe }[];
  letters: { symbol: string; seen: number; usual: number }[];
  /** Whether it reads badly in the languages that were weighed. */
  isForeign: boolean;
}

interface Survey {
  messages: number;
  notes: string[];
  hasFailed: boolean;
  /** Decoded, plain and unsure. */
  classes: number[];
  samples: { line: number; text: string }[][];
  runs: number;
  shifts: Record<string, number>;
  languages: Record<string, number>;
  ciphers: Record<string, number>;
}

interface Answers {
  crack: Reading;
  readings: { readings: Reading[] };
  encrypt: { text: string; isHex: boolean };
  decode: Survey;
  survey: Survey;
}

interface Task {
  task: keyof Answers;
  settings: Settings;
  text?: string;
  file?: Blob;
}

/** What comes before the answer to a task on a file. */
type Interim = { progress: number } | { plaintext: Uint8Array<ArrayBuffer> };

type Reply = Interim | { error: string } | { answer: Answers[keyof Answers] };

// Of the workers' library, which cannot be loaded beside the page's.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
