// The line that says which languages are being loaded, or have not been tried.

import { makeButton } from "./dom.js";
import { isLoaded } from "./models.js";
import { LANGUAGES, languageNames } from "./names.js";

/** @param {Settings} settings */
const wantedLanguages = (settings) => LANGUAGES[settings.lang] ?? "the other languages";

const loadedLanguages = () => languageNames(Object.keys(LANGUAGES).filter(isLoaded));

/**
 * @param {HTMLElement} line
 * @param {Settings} settings
 */
export function sayLoading(line, settings) {
  line.replaceChildren(`Loading ${wantedLanguages(settings)}…`);
}

/**
 * @param {HTMLElement} line
 * @param {Settings} settings
 * @param {() => void} onRetry
 */
export function sayNotLoaded(line, settings, onRetry) {
  line.replaceChildren(`Loading ${wantedLanguages(settings)} failed, so only ${loadedLanguages()} could be tried. `, makeButton(onRetry, "Try again"));
}

/**
 * @param {HTMLElement} line
 * @param {() => void} onLoad
 */
export function offerLanguages(line, onLoad) {
  line.replaceChildren(`Tried only in ${loadedLanguages()}. `, makeButton(onLoad, "Try every language"));
}
