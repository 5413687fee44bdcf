// Putting an example, a link's message or a ciphertext into the box, without losing what the user typed.

import { find } from "./dom.js";
import { fillFields, filledFields } from "./settings.js";

const box = find("message", HTMLTextAreaElement);
const restoreButton = find("restore", HTMLButtonElement);

/** The text that the page last put into the box. Any other text there is the user's own. */
let suppliedText = "";
/** The user's own text and settings, from before they were replaced. */
let draft = { text: "", fields: {} };

/**
 * @param {string} text
 * @param {Record<string, string>} fields The settings that go with `text`.
 */
export function replaceMessage(text, fields) {
  if (box.value !== "" && box.value !== suppliedText) {
    draft = { text: box.value, fields: filledFields() };
    restoreButton.hidden = false;
  }
  box.value = text;
  // The box may have changed the line ends of the text.
  suppliedText = box.value;
  fillFields(fields);
}

function restoreDraft() {
  const { text, fields } = draft;
  restoreButton.hidden = true;
  replaceMessage(text, fields);
  suppliedText = "";
  box.focus();
}

export function startDrafts() {
  restoreButton.addEventListener("click", restoreDraft);
}
