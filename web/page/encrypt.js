// Encrypting. It has a box and a key of its own, so no plaintext and no key can stray into a link.

import { alphabetOf } from "./alphabet.js";
import { find } from "./dom.js";
import { textEngine } from "./engine.js";
import { UserError } from "./errors.js";
import { LatestWork } from "./latest.js";
import { makeKeyTables } from "./letters.js";
import { MOST_CHARACTERS, TEXT_TOO_LONG } from "./limits.js";
import { linkTo } from "./links.js";
import { CIPHERS, recipeName } from "./names.js";
import { ResultCard } from "./result-card.js";

/** These ciphers move the same bytes or characters, whatever the alphabet of the text. */
const CIPHERS_WITHOUT_ALPHABET = ["ascii94", "ascii95", "space27", "alnum36", "bytes", "xor", "repeating-xor", "railfence"];
/** The keyword that Russian text gets while the key's field is empty. */
const RUSSIAN_SAMPLE_KEY = "КЛЮЧ";
/** For each alphabet: two letters in a row that it lacks. A single one is often just an accented letter. */
const FOREIGN_PAIRS = { latin: /(?:(?![a-z])\p{Letter}){2}/iu, ru33: /(?:(?![а-яё])\p{Letter}){2}/iu };

const box = find("plaintext", HTMLTextAreaElement);
const cipherField = find("encrypt-cipher", HTMLSelectElement);
const keyField = find("encrypt-key", HTMLInputElement);
const tables = find("encrypt-letters", HTMLElement);
const card = new ResultCard("encrypt", () => linkTo(ciphertext, {}));
const encrypting = new LatestWork(tables, (error) => {
  tables.replaceChildren();
  card.showError(error);
});

/** The ciphertext of what is in the box. It is empty if the key has left the plaintext readable. */
let ciphertext = "";
/** Resolves when `ciphertext` is up to date. */
let upToDate = Promise.resolve();

const currentAlphabet = () => (CIPHERS_WITHOUT_ALPHABET.includes(cipherField.value) ? "latin" : alphabetOf(box.value));

/** The key that is used while the key's field is empty. */
function sampleKey() {
  const key = CIPHERS[cipherField.value].sampleKey;
  const isKeyword = /^[A-Z]+$/.test(key);
  return isKeyword && currentAlphabet() === "ru33" ? RUSSIAN_SAMPLE_KEY : key;
}

/** @returns {Recipe} */
function currentRecipe() {
  const cipher = cipherField.value;
  // Atbash has no key, and the engine takes the cipher's name in place of one.
  const key = cipher === "atbash" ? "atbash" : keyField.value || sampleKey();
  return { cipher, key, shift: 0, layers: [], alphabet: currentAlphabet(), lang: "en" };
}

/**
 * @param {string} plaintext
 * @param {Ciphertext} encrypted
 * @param {Recipe} recipe
 * @returns {Verdict}
 */
function verdictOn(plaintext, { text, isHex }, recipe) {
  const isRussian = recipe.alphabet === "ru33";
  if (text === plaintext) {
    const hasLettersToMove = isRussian || /[a-z]/i.test(plaintext);
    const detail = hasLettersToMove ? "This key leaves the text as it is, so choose another." : "This cipher moves none of these characters.";
    return { tone: "unsure", lead: "Nothing changed.", detail };
  }
  const name = recipeName({ ...recipe, layers: isHex ? ["hex"] : [] });
  const alphabet = isRussian ? " Russian alphabet." : "";
  const foreignLetters = plaintext.match(isRussian ? FOREIGN_PAIRS.ru33 : FOREIGN_PAIRS.latin)?.[0];
  if (foreignLetters && text.includes(foreignLetters)) {
    return { tone: "unsure", lead: "Partly encrypted.", detail: `${name}.${alphabet} Letters of other alphabets stay as they are.` };
  }
  return { tone: "", lead: "Encrypted.", detail: `${name}.${alphabet} This hides nothing from anyone who tries.` };
}

/** @param {AbortSignal} signal */
async function encryptText(signal) {
  const plaintext = box.value;
  if (plaintext.length > MOST_CHARACTERS) throw new UserError(TEXT_TOO_LONG);
  if (plaintext === "") {
    tables.replaceChildren();
    return card.show([]);
  }
  const recipe = currentRecipe();
  const description = await textEngine.ask({ task: "describe", plaintexts: [plaintext], recipe }, signal);
  const [encrypted] = description.ciphertexts;
  // An unchanged text is not shown as a ciphertext, so that nobody copies it or links to it as one.
  ciphertext = encrypted.text === plaintext ? "" : encrypted.text;
  card.show(ciphertext ? [{ text: ciphertext }] : [], verdictOn(plaintext, encrypted, recipe));
  tables.replaceChildren(...makeKeyTables(description, plaintext, recipe));
}

function update() {
  keyField.placeholder = sampleKey() || "none is needed";
  keyField.disabled = sampleKey() === "";
  ciphertext = "";
  card.showBusy();
  upToDate = encrypting.start(encryptText);
}

/** The ciphertext of what is in the box, or an empty string if there is none. */
export async function currentCiphertext() {
  await upToDate;
  return ciphertext;
}

export function startEncrypting() {
  for (const [code, { name }] of Object.entries(CIPHERS)) cipherField.add(new Option(name, code));
  // One cipher's key seldom suits another.
  cipherField.addEventListener("input", () => (keyField.value = ""));
  for (const field of [box, cipherField, keyField]) field.addEventListener("input", update);
  update();
}
