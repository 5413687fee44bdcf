// The fields for those who know more than the message.

import { find } from "./dom.js";
import { CIPHERS, LANGUAGES } from "./words.js";

const lang = find("lang", HTMLSelectElement);
const cipher = find("cipher", HTMLSelectElement);
const key = find("key", HTMLInputElement);
const crib = find("crib", HTMLInputElement);
const encrypt = find("mode-encrypt", HTMLInputElement);

export const isEncrypting = () => encrypt.checked;

/** Whether the language is left to be found. */
export const isAnyLanguage = () => lang.value === "";

/** @returns {Settings} */
export function settings() {
  // A key with no cipher is Caesar's if it is a number, and otherwise a keyword.
  const guessed = /^\s*-?\d*\s*$/.test(key.value) ? "caesar" : "vigenere";
  const own = cipher.value === "auto" && (key.value !== "" || isEncrypting()) ? guessed : cipher.value;
  return {
    langs: [lang.value || "en"],
    cipher: own,
    key: key.value || (isEncrypting() ? CIPHERS[own][1] : ""),
    crib: isEncrypting() ? "" : crib.value,
    unwrap: !isEncrypting(),
  };
}

export function reset() {
  [lang.value, cipher.value, key.value, crib.value] = ["", "auto", "", ""];
  show();
}

function show() {
  document.body.classList.toggle("encrypting", isEncrypting());
  find("message-label", HTMLElement).textContent = isEncrypting() ? "Plaintext" : "Message";
  find("result-label", HTMLElement).textContent = isEncrypting() ? "Ciphertext" : "Plaintext";
  [lang.options[0].text, cipher.options[0].text] = isEncrypting() ? ["English", "By the key"] : ["Find out", "Find out"];
  const sample = CIPHERS[cipher.value === "auto" ? "caesar" : cipher.value][1];
  key.placeholder = isEncrypting() ? sample : `if you know it${sample && `, such as ${sample}`}`;
}

/** @param {() => void} onChange */
export function watch(onChange) {
  lang.append(...Object.entries(LANGUAGES).map(([code, name]) => new Option(name, code)));
  cipher.append(...Object.entries(CIPHERS).map(([code, [name]]) => new Option(name, code)));
  encrypt.addEventListener("input", () => (find("settings", HTMLDetailsElement).open = true));
  for (const field of [lang, cipher, key, crib, encrypt, find("mode-crack", HTMLInputElement)]) {
    field.addEventListener("input", () => {
      show();
      onChange();
    });
  }
  show();
}
