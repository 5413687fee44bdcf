// The settings for cracking, which apply to the message and to files. Encrypting has its own fields.

import { find, makeButton } from "./dom.js";
import { CIPHERS, LANGUAGES } from "./names.js";

const fields = {
  lang: find("lang", HTMLSelectElement),
  cipher: find("cipher", HTMLSelectElement),
  key: find("key", HTMLInputElement),
  crib: find("crib", HTMLInputElement),
};

/** @type {(() => void)[]} */
const listeners = [];

/**
 * The value of each field that is filled in, by the field's name.
 * @returns {Record<string, string>}
 */
export function filledFields() {
  const values = Object.entries(fields).map(([name, field]) => [name, field.value]);
  return Object.fromEntries(values.filter(([, value]) => value.trim() !== ""));
}

/**
 * Sets the fields that `values` names, and empties the others.
 * @param {Record<string, string>} values
 */
export function fillFields(values) {
  for (const [name, field] of Object.entries(fields)) {
    field.value = values[name] ?? "";
    // A link may name a language or a cipher that the page does not have.
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.value = "";
  }
  announceChange();
}

/**
 * The settings as the engine takes them. A key of letters with no cipher is taken as Vigenère's.
 * @returns {Settings}
 */
export function currentSettings() {
  const { lang = "", cipher = "", key = "", crib = "" } = filledFields();
  const cipherOfKey = /^\p{Letter}+$/u.test(key.trim()) ? "vigenere" : "caesar";
  return { lang, cipher: cipher || (key && cipherOfKey), key, crib };
}

/** @param {() => void} listener */
export function onSettingsChange(listener) {
  listeners.push(listener);
}

/** Lists the settings beside the answer and beside the files, since the fields may be folded away. */
function showSettingsInForce() {
  const { lang, cipher, key, crib } = currentSettings();
  const phrases = [LANGUAGES[lang], CIPHERS[cipher]?.name, key && `key ${key}`, crib && `crib “${crib}”`].filter(Boolean);
  for (const line of document.querySelectorAll(".in-force")) {
    line.replaceChildren();
    if (phrases.length > 0) line.append(`Your settings: ${phrases.join(", ")}. `, makeButton(() => fillFields({}), "Clear them"));
  }
}

function announceChange() {
  const sampleKey = CIPHERS[fields.cipher.value || "caesar"].sampleKey;
  fields.key.placeholder = sampleKey ? `if you know it, such as ${sampleKey}` : "none is needed";
  showSettingsInForce();
  for (const listener of listeners) listener();
}

export function startSettings() {
  const languages = Object.entries(LANGUAGES).sort(([, one], [, other]) => one.localeCompare(other, "en"));
  for (const [code, name] of languages) fields.lang.add(new Option(name, code));
  for (const [code, { name }] of Object.entries(CIPHERS)) fields.cipher.add(new Option(name, code));
  for (const field of Object.values(fields)) field.addEventListener("input", announceChange);
  announceChange();
}
