// The list under an answer: the other readings of one message, or the key of each of several messages.

import { find, make, makeButton } from "./dom.js";
import { textEngine } from "./engine.js";
import { percent, recipeNames } from "./names.js";
import { crackableMessages, treatmentOf } from "./verdict.js";

/** An entry shows this many characters of its text. */
const EXCERPT_LENGTH = 160;

const heading = find("readings-heading", HTMLElement);
const list = find("readings", HTMLElement);

/** @param {string} text */
const makeExcerpt = (text) => make("span", "text", text.slice(0, EXCERPT_LENGTH));

/** @param {Candidate} candidate */
export function candidateName({ pieces }) {
  return recipeNames(pieces.flatMap(({ recipe }) => recipe ?? [])).join("; ") || "No cipher";
}

/** @param {Message} message */
function makeMessageEntry(message) {
  const place = message.field ? `Line ${message.line}, ${message.field}` : `Line ${message.line}`;
  const label = make("span", "dim", `${place} · ${percent(message.confidence)} · ${treatmentOf(message)}`);
  return make("li", "message", makeExcerpt(message.text), label);
}

/**
 * @param {Candidate} candidate
 * @param {(candidate: Candidate) => void} onPick
 */
function makeCandidateEntry(candidate, onPick) {
  const text = candidate.pieces.map((piece) => piece.text).join("");
  const label = make("span", "dim", `${percent(candidate.confidence)} · ${candidateName(candidate)}`);
  return make("li", "", makeButton(() => onPick(candidate), makeExcerpt(text), label));
}

export function clearReadings() {
  heading.textContent = "";
  list.replaceChildren();
}

/**
 * Lists the readings behind `answer`, which is the answer to `task`.
 * @param {Task} task
 * @param {CrackAnswer} answer
 * @param {AbortSignal} signal
 * @param {(candidate: Candidate) => void} onPick
 */
export async function listReadings(task, answer, signal, onPick) {
  const messages = crackableMessages(answer);
  const output = answer.pieces.map((piece) => piece.text).join("");
  const isOneWholeMessage = messages.length === 1 && messages[0].line === 1 && messages[0].text.trim() === output.trim();
  if (isOneWholeMessage) {
    const candidates = await textEngine.ask({ ...task, task: "readings", text: task.text?.replace(/\n+$/, "") }, signal);
    heading.textContent = "The likeliest readings";
    list.replaceChildren(...candidates.map((candidate) => makeCandidateEntry(candidate, onPick)));
  } else if (messages.length > 0) {
    heading.textContent = "The key of each message";
    list.replaceChildren(...messages.map(makeMessageEntry));
  }
}
