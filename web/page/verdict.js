// An answer in words. Every key and every confidence here is the engine's own.

import { countClasses, languageNames, percent, recipeNames } from "./names.js";

/** From this confidence on, `decaesar explain` gives its verdict without a "probably". */
export const SURE = 0.99;
/** Under this confidence, the command counts a message as unsure. */
const LIKELY = 0.9;
/** A verdict names at most this many keys. */
const MOST_NAMED_KEYS = 3;

/** @param {Message} message */
const isDecoded = (message) => message.recipes.length > 0;

/** @param {Message} message */
const isUnsure = (message) => message.confidence < LIKELY;

/**
 * The messages of `answer`, without those that no key could change, such as blank lines.
 * @param {CrackAnswer} answer
 */
export const crackableMessages = (answer) => answer.messages.filter((message) => isDecoded(message) || message.confidence < 1);

/**
 * Whether the engine has found no key for `message`, and does not take it for plain text either.
 * @param {Message} message
 */
export const isUnexplained = (message) => !isDecoded(message) && isUnsure(message);

/**
 * What was done to `message`, in a few words.
 * @param {Message} message
 */
export function treatmentOf(message) {
  if (isDecoded(message)) return recipeNames(message.recipes).join("; ");
  return isUnsure(message) ? "Left as it came" : "Already plain";
}

/**
 * @param {Message} message
 * @param {Settings} settings
 * @param {boolean} namesLanguage
 */
function describeOne(message, settings, namesLanguage) {
  if (isUnexplained(message)) {
    return settings.key
      ? "Your key makes no language of this, so it is left as it came."
      : "No key explains this well, so it is left as it came. More of the message, or a crib, may help.";
  }
  const language = namesLanguage ? `${languageNames([message.lang])}, ` : "";
  const advice = isUnsure(message) ? " This is the best guess, so see the other readings." : "";
  return `${treatmentOf(message)}. ${language}${percent(message.confidence)} confidence.${advice}`;
}

/**
 * @param {Message[]} messages
 * @param {boolean} namesLanguage
 */
function describeSeveral(messages, namesLanguage) {
  const settled = messages.filter((message) => !isUnsure(message));
  const decoded = settled.filter(isDecoded);
  const sentences = [countClasses(decoded.length, settled.length - decoded.length, messages.length - settled.length)];

  const keys = recipeNames(decoded.flatMap((message) => message.recipes));
  if (keys.length === 1) sentences.push(`${keys[0]}.`);
  else if (keys.length > MOST_NAMED_KEYS) sentences.push(`${keys.length} keys.`);
  else if (keys.length > 1) sentences.push(`${keys.length} keys: ${keys.join("; ")}.`);
  if (namesLanguage && settled.length > 0) sentences.push(`${languageNames(settled.map((message) => message.lang))}.`);
  return sentences.join(" ");
}

/**
 * How sure `answer` is, and what it says. Several messages are only as sure as the least sure of them.
 * @param {CrackAnswer} answer
 * @param {Settings} settings
 * @param {boolean} namesLanguage False while some languages are yet to be tried.
 * @returns {Verdict}
 */
export function verdictOn(answer, settings, namesLanguage) {
  const messages = crackableMessages(answer);
  if (answer.notes.hasFailed) return { tone: "error", lead: "Not read whole.", detail: "" };
  if (messages.length === 0) return { tone: "", lead: "Nothing to crack.", detail: "No key changes this." };
  const detail = messages.length === 1 ? describeOne(messages[0], settings, namesLanguage) : describeSeveral(messages, namesLanguage);
  if (messages.every(isUnsure)) return { tone: "unsure", lead: "Unsure.", detail };
  if (messages.some(isUnsure)) return { tone: "unsure", lead: "Partly unsure.", detail };
  return { tone: "sure", lead: messages.every((message) => message.confidence >= SURE) ? "Sure." : "Likely.", detail };
}
