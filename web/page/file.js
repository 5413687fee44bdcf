// A whole file: its plaintext to download, and its survey. It has a worker of its own.

import { bar, find, make } from "./dom.js";
import { Engine } from "./engine.js";
import { settings } from "./settings.js";
import { CIPHERS, LANGUAGES, MOST_BYTES, TOO_LARGE, sentence } from "./words.js";

/** In a larger file, only shifts are searched for unless a cipher is chosen: the rest can take minutes. */
const MOST_SEARCHED = 1e6;
const CLASSES = ["Decoded", "Plain", "Unsure"];
const MOST_BARS = 5;

const status = find("file-status", HTMLElement);
const progress = find("progress", HTMLProgressElement);
const download = find("download", HTMLAnchorElement);
const survey = find("survey", HTMLElement);

/** @type {Engine | undefined} */
let engine;

/**
 * @param {string} words
 * @param {string} [tone]
 */
function stop(words, tone = "") {
  engine?.stop();
  find("working", HTMLElement).hidden = true;
  [status.textContent, status.className] = [words, tone];
}

/**
 * @param {string} title
 * @param {[string, number][]} counts
 * @param {number} total
 */
function chart(title, counts, total) {
  const cells = counts.slice(0, MOST_BARS).flatMap(([label, count]) => [
    make("span", "", label), make("div", "track", bar("seen", "width", count / total)), make("span", "", count.toLocaleString("en")),
  ]);
  return counts.length > 0 ? [make("div", "", make("h3", "", title), make("div", "bars", ...cells))] : [];
}

/** @param {Survey} found */
function showSurvey({ messages, classes, shifts, ciphers, languages, samples }) {
  const tallest = (/** @type {Record<string, number>} */ counts, /** @type {(key: string) => string} */ name) =>
    Object.entries(counts).map(([key, count]) => /** @type {[string, number]} */ ([name(key), count])).sort((a, b) => b[1] - a[1]);
  const lists = samples.flatMap((some, place) => {
    const items = some.slice(0, 3).map(({ line, text }) => make("li", "text", make("span", "dim", `${line}: `), text));
    return items.length > 0 ? [make("h3", "", `${CLASSES[place]}, for example`), make("ul", "", ...items)] : [];
  });
  const charts = make("div", "pair",
    ...chart("Messages", CLASSES.map((name, place) => [name, classes[place]]), messages),
    ...chart("Commonest shifts", tallest(shifts, (shift) => `Shift ${shift}`), messages),
    ...chart("Ciphers", tallest(ciphers, (cipher) => CIPHERS[cipher][0]), messages),
    ...chart("Languages", tallest(languages, (code) => LANGUAGES[code]), messages));
  survey.replaceChildren(...(messages > 0 ? [charts, ...lists] : []));
}

/** @param {File} file */
export async function open(file) {
  stop(`Decoding ${file.name}…`);
  URL.revokeObjectURL(download.href);
  download.hidden = true;
  survey.replaceChildren();
  if (file.size > MOST_BYTES) return stop(`${sentence(TOO_LARGE)}`, "error");

  const chosen = settings();
  const isNarrowed = file.size > MOST_SEARCHED && chosen.cipher === "auto";
  const task = { file, settings: isNarrowed ? { ...chosen, cipher: "caesar", unwrap: false } : chosen };
  const own = (engine = new Engine());
  [find("working", HTMLElement).hidden, progress.value] = [false, 0];
  /** @type {Blob[]} The browser may keep them on disk. */
  const portions = [];
  const follow = (/** @type {number} */ pass) => (/** @type {Interim} */ interim) => {
    if ("progress" in interim) progress.value = (pass + interim.progress) / 2;
    else portions.push(new Blob([interim.plaintext]));
  };
  try {
    const { notes, hasFailed } = await own.ask({ task: "decode", ...task }, follow(0));
    const plaintext = new Blob(portions, { type: "text/plain" });
    download.href = URL.createObjectURL(plaintext);
    download.download = `${file.name.replace(/(\.txt)?(\.gz)?$/i, "")}.plain.txt`;
    download.hidden = plaintext.size === 0;
    status.textContent = `Surveying ${file.name}…`;
    const found = await own.ask({ task: "survey", ...task }, follow(1));
    showSurvey(found);
    const count = `${found.messages.toLocaleString("en")} message${found.messages === 1 ? "" : "s"}`;
    const narrowed = isNarrowed ? ["over 1 MB, only Caesar’s shifts are tried, unless you choose a cipher above"] : [];
    stop(`${[`${file.name}: ${count}`, ...[...notes, ...narrowed].map(sentence)].join(". ")}.`, hasFailed ? "error" : "");
  } catch (failure) {
    stop(sentence(failure), "error");
  }
}

export function start() {
  const picker = find("file", HTMLInputElement);
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) open(picker.files[0]);
    // Or picking the same file again, under other settings, would do nothing.
    picker.value = "";
  });
  find("cancel", HTMLElement).addEventListener("click", () => {
    stop("Cancelled.");
    picker.focus();
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      find("mode-crack", HTMLInputElement).click();
      open(event.dataTransfer.files[0]);
      status.scrollIntoView({ block: "nearest" });
    });
  }
}
