// One message: answering it as it is typed, and showing why.

import { bar, button, find, make } from "./dom.js";
import { Engine } from "./engine.js";
import { isAnyLanguage, isEncrypting, settings } from "./settings.js";
import { LANGUAGES, MOST_CHARACTERS, TOO_LONG, percent, recipeName, sentence, verdict } from "./words.js";

/** The other languages are fetched for a text that has stood unchanged for this many milliseconds. */
const PAUSE = 300;

const engine = new Engine();
const message = find("message", HTMLTextAreaElement);
const result = find("result", HTMLElement);
const why = find("why", HTMLDetailsElement);
const readings = find("readings", HTMLElement);
const turn = find("turn", HTMLInputElement);

/** How many times an answer has been asked for, and the work on those so far. */
let asked = 0;
let work = Promise.resolve();

/** @param {{ tone: string, lead: string, rest: string }} words */
function say({ tone, lead, rest }) {
  find("verdict", HTMLElement).replaceChildren(make("strong", tone, lead), ` ${rest}`);
}

/** @param {Reading["pieces"]} pieces */
function showText(pieces) {
  const parts = document.createDocumentFragment();
  for (const { text, recipe } of pieces) {
    parts.append(recipe && pieces.length > 1 ? Object.assign(make("mark", "", text), { title: recipeName(recipe) }) : text);
  }
  result.replaceChildren(parts);
  for (const id of ["copy", "link"]) find(id, HTMLButtonElement).disabled = pieces.length === 0;
}

/** @param {Reading} [answer] */
function showLetters(answer) {
  const [letters, chart] = [answer?.letters ?? [], find("letters", HTMLElement)];
  const tallest = Math.max(...letters.flatMap(({ seen, usual }) => [seen, usual]));
  chart.replaceChildren(...letters.map(({ symbol, seen, usual }) =>
    make("div", "", bar("seen", "height", seen / tallest), bar("usual", "height", usual / tallest), make("span", "", symbol))));
  const commonest = (/** @type {"seen" | "usual"} */ side) =>
    letters.toSorted((a, b) => b[side] - a[side]).slice(0, 5).map(({ symbol }) => symbol).join(", ");
  const language = `in ${LANGUAGES[answer?.lang ?? "en"]}`;
  chart.ariaLabel = answer ? `The commonest letters: ${commonest("seen")}; ${language}: ${commonest("usual")}` : "No letters yet";
  find("usual-label", HTMLElement).textContent = language;
  [turn.max, turn.disabled] = [String(Math.max(letters.length, 2) - 1), !answer];
}

/**
 * @param {Reading} answer
 * @param {boolean} isChosen Whether the user, and not the engine, picked its key.
 */
function show(answer, isChosen) {
  showText(answer.pieces);
  showLetters(answer);
  say(verdict(answer, isChosen));
}

/**
 * Does `task` after the work under way, unless a newer one has come by then.
 * @param {(isStale: () => boolean) => Promise<void>} task
 */
function schedule(task) {
  const own = ++asked;
  const isStale = () => own !== asked;
  result.ariaBusy = "true";
  work = work.then(async () => {
    try {
      if (!isStale()) await task(isStale);
    } catch (failure) {
      showText([]);
      say({ tone: "error", lead: "No answer.", rest: `${sentence(failure)}.` });
    }
    result.ariaBusy = String(isStale());
  });
}

/** Resolves once the text has stood for a while, or has changed. */
const pause = () => new Promise((resolve) => {
  setTimeout(resolve, PAUSE);
  message.addEventListener("input", resolve, { once: true });
});

/** The settings that the last answer was found under. */
let used = settings();

async function listReadings() {
  const text = message.value;
  const isWanted = why.open && text !== "" && text.length <= MOST_CHARACTERS && !isEncrypting();
  const found = isWanted ? (await engine.ask({ task: "readings", text, settings: used })).readings : [];
  readings.replaceChildren(...found.map((reading) => {
    const label = make("span", "dim", `${percent(reading.confidence)} · ${recipeName(reading)}`);
    return make("li", "", button(() => show(reading, true), make("span", "text", reading.text.slice(0, 160)), label));
  }));
}

/** @param {() => boolean} isStale */
async function crack(isStale) {
  const text = message.value;
  const attempt = async (/** @type {Settings} */ chosen) => {
    const answer = await engine.ask({ task: "crack", text, settings: chosen });
    used = chosen;
    show(answer, chosen.key !== "");
    setTurn(answer.cipher === "caesar" ? answer.shift : 0);
    return answer;
  };
  const { isForeign, confidence } = await attempt(settings());
  // Where layers are searched for, even a known key is dropped if it explains nothing.
  if (used.key !== "" && confidence < 0.5) await attempt({ ...used, unwrap: false });
  const hasCyrillic = /\p{Script=Cyrillic}/u.test(text);
  if (isAnyLanguage() && (isForeign || hasCyrillic) && (await pause().then(() => !isStale()))) {
    await attempt({ ...used, langs: hasCyrillic ? ["en", "ru"] : Object.keys(LANGUAGES) });
  }
  if (!isStale()) await listReadings();
}

async function encrypt() {
  const chosen = settings();
  const { text, isHex } = await engine.ask({ task: "encrypt", text: message.value, settings: chosen });
  showText([{ text }]);
  const name = chosen.key === "" ? "Atbash" : recipeName({ ...chosen, layers: isHex ? ["hex"] : [] });
  say({ tone: "", lead: "Encrypted.", rest: `${name}. This hides nothing from anyone who tries.` });
}

/** @param {number} shift */
function setTurn(shift) {
  turn.value = find("turned", HTMLOutputElement).value = String(shift);
}

/** Answers what is now typed. */
export function update() {
  schedule(async (isStale) => {
    if (message.value.length > MOST_CHARACTERS) throw new Error(TOO_LONG);
    if (message.value !== "") return isEncrypting() ? encrypt() : crack(isStale);
    showText([]);
    showLetters();
    say({ tone: "", lead: "", rest: "" });
    return listReadings();
  });
}

export function start() {
  message.addEventListener("input", update);
  why.addEventListener("toggle", () => why.open && update());
  turn.addEventListener("input", () => {
    setTurn(turn.valueAsNumber);
    const told = { ...used, cipher: "caesar", key: turn.value, unwrap: false };
    schedule(async () => show(await engine.ask({ task: "crack", text: message.value, settings: told }), true));
  });
  // The engine builds its tables on first use, which had better not be the user's.
  const text = "Yoo pocpm, sp gojb wtt boyfq dkk xzz. Qdmcsdxfjwbrtplaavcnmeuy";
  engine.ask({ task: "crack", text, settings: used }).catch((failure) => say({ tone: "error", lead: "No engine.", rest: `${sentence(failure)}.` }));
}
