// The engine's notes and errors in the page's words. The engine words them for the command, so some
// name flags that the page does not have.

import { countOf } from "./names.js";

/** Phrases about flags and subcommands that cannot simply be dropped as a clause, with what to say in their place. */
const REWORDINGS = [
  { phrase: ", search it with decaesar strings, or read its raw bytes with --split whole", replacement: "" },
  { phrase: ", or search it with decaesar strings", replacement: "" },
  { phrase: "--all cannot take", replacement: "trying every cipher cannot take" },
  { phrase: "--cipher or --unwrap cannot take", replacement: "this cipher cannot take" },
];

/** @param {string} clause */
const namesFlag = (clause) => /(^|\s)--[a-z]/.test(clause);

/**
 * `cause` as a sentence, without any advice about a flag that the page lacks.
 * @param {string} cause
 */
export function inPageWords(cause) {
  const reworded = REWORDINGS.reduce((text, { phrase, replacement }) => text.replace(phrase, replacement), cause);
  const [fact, ...advice] = reworded.split("; ");
  const text = [fact, ...advice.filter((clause) => !namesFlag(clause))].join("; ");
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

/**
 * What the page can advise about the commonest flaw of a run, if anything.
 * @param {Notes["flaw"]} flaw
 * @param {Settings} settings
 */
function adviceOn(flaw, settings) {
  if (flaw === "script") return "None of the page’s languages is written in this script.";
  if (flaw === "language" && settings.lang) return "This is not the script of the language that you chose.";
  if (flaw === "language" && settings.key && !settings.all) return "To use the key on this script, choose its language.";
  if ((flaw === "otherCipher" || flaw === "mixed") && !settings.all) {
    const look = flaw === "mixed" ? "only partly shifted" : "encoded, or under another cipher";
    return `Many messages look ${look}. Turn on “Try every cipher”.`;
  }
  return undefined;
}

/**
 * The sentences for the `notes` of a run that had these `settings`.
 * @param {Notes} notes
 * @param {Settings} settings
 */
export function describeNotes({ listed, unlisted, flaw }, settings) {
  const sentences = listed.map(({ line, cause }) => inPageWords(line ? `line ${line}: ${cause}` : cause));
  if (unlisted > 0) sentences.push(`And ${countOf(unlisted, "more note")}.`);
  const advice = adviceOn(flaw, settings);
  if (advice) sentences.push(advice);
  return sentences.join(" ");
}
