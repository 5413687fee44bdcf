// The language models. The engine holds English, and the others are downloaded when they are needed.

import { downloadPacked } from "./download.js";
import { LANGUAGES } from "./names.js";

/**
 * The downloaded models, by language code.
 * @type {Map<string, ArrayBuffer>}
 */
export const models = new Map();

/**
 * The downloads that are under way, by language code.
 * @type {Map<string, Promise<ArrayBuffer>>}
 */
const downloads = new Map();

/** @param {string} code */
export const isLoaded = (code) => code === "en" || models.has(code);

/**
 * The languages that `settings` ask for, and that have not been loaded.
 * @param {Settings} settings
 */
export function missingLanguages(settings) {
  const wanted = settings.lang ? [settings.lang] : Object.keys(LANGUAGES);
  return wanted.filter((code) => !isLoaded(code));
}

/** @param {string} code */
async function loadLanguage(code) {
  if (isLoaded(code)) return;
  const bytes = downloads.get(code) ?? downloadPacked(`models/${code}.bin`);
  downloads.set(code, bytes);
  try {
    models.set(code, await bytes);
  } finally {
    downloads.delete(code);
  }
}

/**
 * Loads the languages that `settings` ask for, and resolves to whether all of them came. They are loaded
 * one after another, because a download that waits for a free connection would look stalled.
 * @param {Settings} settings
 */
export async function loadLanguages(settings) {
  try {
    for (const code of missingLanguages(settings)) await loadLanguage(code);
    return true;
  } catch {
    return false;
  }
}
