// Cracking the text in the box as it is typed. The answer is that of `decaesar --all`.

import { languageOfScript } from "./alphabet.js";
import { find } from "./dom.js";
import { textEngine } from "./engine.js";
import { UserError } from "./errors.js";
import { freezeKey, hideKey, showKey, turnKey } from "./key-view.js";
import { offerLanguages, sayLoading, sayNotLoaded } from "./language-status.js";
import { LatestWork } from "./latest.js";
import { MOST_CHARACTERS, TEXT_TOO_LONG } from "./limits.js";
import { linkTo } from "./links.js";
import { isLoaded, loadLanguages, missingLanguages } from "./models.js";
import { percent, recipeName } from "./names.js";
import { describeNotes } from "./notes.js";
import { candidateName, clearReadings, listReadings } from "./readings.js";
import { ResultCard } from "./result-card.js";
import { currentSettings, filledFields, onSettingsChange } from "./settings.js";
import { SURE, crackableMessages, isUnexplained, verdictOn } from "./verdict.js";

/**
 * Languages are loaded only for a text that has stood unchanged for this many milliseconds, since the
 * first few letters of any message are unsure.
 */
const TYPING_PAUSE = 600;
/** The engine builds its tables on first use. This text makes it build them before the user types. */
const WARM_UP_TEXT = "Yoo pocpm, sp gojb wtt boyfq dkk xzz. Qdmcsdxfjwbrtplaavcnmeuy";

const box = find("message", HTMLTextAreaElement);
const notesLine = find("crack-notes", HTMLElement);
const languageLine = find("crack-languages", HTMLElement);
const forceKeyButton = find("force-key", HTMLButtonElement);
const whyPanel = find("why", HTMLDetailsElement);
const card = new ResultCard("crack", () => linkTo(box.value, filledFields()));

/** Finding the answer, and then loading more languages and finding it again. */
const answering = new LatestWork(languageLine, showError);
/** Showing a reading that the user has chosen, from the list, with the slider or with a key. */
const choosing = new LatestWork(find("turning", HTMLElement), showError);
/** Listing the other readings. */
const listing = new LatestWork(find("readings", HTMLElement), showError);

/** @type {{ task: Task, answer: CrackAnswer } | undefined} The engine's answer to the present text. */
let answered;

/** Takes away all that was said about the last answer. */
function forgetAnswer() {
  answered = undefined;
  choosing.abort();
  listing.abort();
  freezeKey();
  clearReadings();
  notesLine.textContent = "";
  forceKeyButton.hidden = true;
}

/** @param {unknown} error */
function showError(error) {
  forgetAnswer();
  hideKey();
  languageLine.replaceChildren();
  card.showError(error);
}

/** @param {Candidate} candidate */
function pickReading(candidate) {
  const lang = answered?.answer.messages[0].lang ?? "en";
  const detail = `${candidateName(candidate)}. ${percent(candidate.confidence)} confidence.`;
  card.show(candidate.pieces, { tone: "", lead: "Your pick.", detail });
  card.scrollIntoView();
  freezeKey();
  choosing.start((signal) => showKey(candidate.pieces, lang, signal));
}

function showTurnedKey() {
  choosing.start(async (signal) => {
    const { pieces, recipe } = await turnKey(signal);
    card.show(pieces, { tone: "", lead: "Turned by hand.", detail: `${recipeName(recipe)}.` });
  });
}

/** Applies the user's key though it makes no language of the text, as the command does without `--all`. */
function forceKey() {
  const settings = currentSettings();
  const suited = languageOfScript(box.value);
  const lang = isLoaded(suited) ? suited : "en";
  choosing.start(async (signal) => {
    const { pieces } = await textEngine.ask({ task: "crack", text: box.value, settings: { ...settings, lang } }, signal);
    card.show(pieces, { tone: "", lead: "Under your key.", detail: "This reads as none of the page’s languages." });
    forceKeyButton.hidden = true;
    hideKey();
  });
}

/** The readings take a search of their own, so they are listed only while their panel is open. */
function listReadingsIfOpen() {
  if (!answered || !whyPanel.open) return;
  const { task, answer } = answered;
  listing.start((signal) => listReadings(task, answer, signal, pickReading));
}

/**
 * Cracks the text in the languages that have been loaded, and shows the answer.
 * @param {AbortSignal} signal
 */
async function crackAndShow(signal) {
  const chosen = currentSettings();
  const hasAllLanguages = missingLanguages(chosen).length === 0;
  const settings = { ...chosen, lang: hasAllLanguages ? chosen.lang : "", all: true };
  const task = /** @type {const} */ ({ task: "crack", text: box.value, settings });
  const answer = await textEngine.ask(task, signal);

  forgetAnswer();
  answered = { task, answer };
  card.show(answer.pieces, verdictOn(answer, settings, hasAllLanguages));
  notesLine.textContent = describeNotes(answer.notes, settings);
  const messages = crackableMessages(answer);
  forceKeyButton.hidden = !(settings.key && messages.some(isUnexplained));
  if (messages.length > 0) await showKey(answer.pieces, messages[0].lang, signal);
  else hideKey();
  listReadingsIfOpen();
  return answer;
}

/**
 * Whether another language might read the text better than `answer` does.
 * @param {CrackAnswer} answer
 */
function mayBeForeign(answer) {
  const hasForeignLetters = /(?!\p{ASCII})\p{Letter}/u.test(box.value);
  return hasForeignLetters || answer.messages.some((message) => message.confidence < SURE);
}

/**
 * Loads the languages that the settings ask for, and answers again. The answer so far stays meanwhile.
 * @param {AbortSignal} signal
 */
async function answerInMoreLanguages(signal) {
  const settings = currentSettings();
  sayLoading(languageLine, settings);
  const haveLoaded = await loadLanguages(settings);
  signal.throwIfAborted();
  await crackAndShow(signal);
  if (haveLoaded) languageLine.replaceChildren();
  else sayNotLoaded(languageLine, settings, tryMoreLanguages);
}

function tryMoreLanguages() {
  answering.start(answerInMoreLanguages);
}

/** @param {AbortSignal} signal */
async function answerText(signal) {
  if (box.value.length > MOST_CHARACTERS) throw new UserError(TEXT_TOO_LONG);
  if (box.value === "") {
    card.show([]);
    hideKey();
    languageLine.replaceChildren();
    return;
  }
  const settings = currentSettings();
  const lacksLanguages = missingLanguages(settings).length > 0;
  const answer = await crackAndShow(signal);
  if (!lacksLanguages) return languageLine.replaceChildren();
  if (!settings.lang && !mayBeForeign(answer)) return offerLanguages(languageLine, tryMoreLanguages);
  sayLoading(languageLine, settings);
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
  signal.throwIfAborted();
  await answerInMoreLanguages(signal);
}

function update() {
  forgetAnswer();
  card.showBusy();
  answering.start(answerText);
}

export function startCracking() {
  box.addEventListener("input", update);
  onSettingsChange(update);
  whyPanel.addEventListener("toggle", listReadingsIfOpen);
  forceKeyButton.addEventListener("click", forceKey);
  find("turn", HTMLInputElement).addEventListener("input", showTurnedKey);
  update();
  const settings = { ...currentSettings(), all: true };
  textEngine.ask({ task: "crack", text: WARM_UP_TEXT, settings }).catch((error) => box.value === "" && card.showError(error));
}
