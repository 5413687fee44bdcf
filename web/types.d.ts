// What passes between the page, the worker and the engine in engine/src.

/** The command's flags of the same names. An empty string is a flag that is not given. */
interface Settings {
  lang: string;
  cipher: string;
  key: string;
  crib: string;
  all?: boolean;
}

/** How a stretch of text was encrypted. */
interface Recipe {
  cipher: string;
  key: string;
  /** The key as a number, if the cipher is a shift. */
  shift: number;
  /** The codings that were peeled off, from the outermost. */
  layers: string[];
  alphabet: string;
  lang: string;
}

/** A stretch of a result. It has a recipe if it was decoded. */
interface Piece {
  text: string;
  recipe?: Recipe;
}

/** What was found for one message: a line, a block or a field. */
interface Message {
  line: number;
  field: string | null;
  text: string;
  confidence: number;
  lang: string;
  /** There is one recipe for each decoded stretch. */
  recipes: Recipe[];
}

/** What the command would print on stderr. */
interface Notes {
  listed: { line: number | null; cause: string }[];
  unlisted: number;
  /** Whether the input could not be read whole. */
  hasFailed: boolean;
  /** What a good share of the messages looks like, if other settings would do better. */
  flaw: "mixed" | "otherCipher" | "language" | "script" | null;
}

interface CrackAnswer {
  /** The command's output. */
  pieces: Piece[];
  messages: Message[];
  notes: Notes;
}

/** One of the likeliest readings of a message. */
interface Candidate {
  pieces: Piece[];
  confidence: number;
}

interface Ciphertext {
  text: string;
  /** Whether the text is hex, because the cipher's bytes could not be copied as text. */
  isHex: boolean;
}

/** One symbol's share of the ciphertext, of the plaintext and of the language. */
interface Letter {
  symbol: string;
  cipher: number;
  plain: number;
  usual: number;
}

/** How one key works on some plaintexts. */
interface Description {
  /** The alphabet, and what the key makes of it. A cipher such as Vigenère's has no one table. */
  table: { plain: string; cipher: string } | null;
  ciphertexts: Ciphertext[];
  letters: Letter[];
  shiftCount: number;
}

interface Sample {
  line: number;
  text: string;
}

/** What `decaesar survey` finds. The arrays have the decoded messages, the plain and the unsure. */
interface Survey {
  messages: number;
  classes: number[];
  samples: Sample[][];
  shifts: Record<string, number>;
  languages: Record<string, number>;
  ciphers: Record<string, number>;
}

/** One file in an archive. The engine's output has the bytes of the members one after another. */
interface Member {
  /** The path is empty if the member stands in for an archive that is faulty or has no files. */
  path: string;
  size: number;
  /** Why the member could not be read whole. */
  fault: string | null;
}

/** The engine's tasks, each with its answer. */
interface Answers {
  crack: CrackAnswer;
  readings: Candidate[];
  describe: Description;
  turn: string[];
  /** The list is empty only if the file is no archive. */
  unpack: Member[];
  decode: Notes;
  survey: Survey;
}

/** What the engine is asked. `Request` in engine/src/lib.rs describes the fields. */
interface Task {
  task: keyof Answers;
  settings?: Settings;
  text?: string;
  file?: File;
  plaintexts?: string[];
  recipe?: Recipe;
  shift?: number;
}

interface WorkerRequest {
  /** The compiled engine. */
  module: WebAssembly.Module;
  /** The language models that the worker does not have yet, each with its place in the command's list. */
  newModels: { rank: number; bytes: ArrayBuffer }[];
  task: Task;
}

/** What a worker sends while it works on a file. */
type Update = { progress: number } | { output: Uint8Array<ArrayBuffer> };

/** A refusal says what is wrong with the task. After a crash, the worker cannot be used again. */
type Reply = Update | { answer: Answers[keyof Answers] } | { refusal: string } | { hasCrashed: true };

/** An answer in words. Its lead is shown in bold, in the colour of its tone. */
interface Verdict {
  tone: "" | "sure" | "unsure" | "error";
  lead: string;
  detail: string;
}

/** A file that the user has chosen, with its path inside any folder or archive that was chosen. */
interface ChosenFile {
  file: File;
  path: string;
  /** This is set if the file came out of an archive. */
  member?: Member;
}

// TypeScript declares this in its library for workers, which cannot be loaded beside the one for pages.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
