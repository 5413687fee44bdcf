// The key of the reading that is shown: its tables, and the slider that turns it by hand.

import { alphabetOf } from "./alphabet.js";
import { find } from "./dom.js";
import { textEngine } from "./engine.js";
import { makeKeyTables, makeLetterCharts } from "./letters.js";
import { recipeName } from "./names.js";

/** The ciphers whose key is one shift over an alphabet. */
const SHIFT_CIPHERS = ["caesar", "ascii94", "ascii95"];
/** These languages have only one alphabet, which the engine calls by the language's code. */
const LANGUAGES_OF_ONE_ALPHABET = ["el", "uk"];

const tables = find("crack-letters", HTMLElement);
const sliderRow = find("turning", HTMLElement);
const slider = find("turn", HTMLInputElement);
const sliderValue = find("turned", HTMLOutputElement);

/**
 * A reading whose decoded stretches all have one recipe.
 * @typedef {object} KeyedReading
 * @property {Piece[]} pieces
 * @property {Recipe} recipe
 */

/** @type {KeyedReading | undefined} The reading that the slider starts from. */
let original;

/**
 * `pieces` with their one recipe, or nothing if they have several. A text in which nothing was decoded
 * counts as being under Caesar's shift 0.
 * @param {Piece[]} pieces
 * @param {string} lang
 * @returns {KeyedReading | undefined}
 */
function withSoleRecipe(pieces, lang) {
  const recipes = pieces.flatMap(({ recipe }) => recipe ?? []);
  if (recipes.length === 0) {
    const text = pieces.map((piece) => piece.text).join("");
    const alphabet = LANGUAGES_OF_ONE_ALPHABET.includes(lang) ? lang : alphabetOf(text);
    const recipe = { cipher: "caesar", key: "0", shift: 0, layers: [], alphabet, lang };
    return { pieces: [{ text, recipe }], recipe };
  }
  const [first] = recipes;
  const isSole = recipes.every((recipe) => recipeName(recipe) === recipeName(first) && recipe.alphabet === first.alphabet);
  return isSole ? { pieces, recipe: first } : undefined;
}

/** @param {Piece[]} pieces */
const decodedTexts = (pieces) => pieces.filter((piece) => piece.recipe).map((piece) => piece.text);

/**
 * Shows the tables of a reading's key, and returns the number of shifts that its alphabet has.
 * @param {KeyedReading} reading
 * @param {AbortSignal} signal
 */
async function showTables({ pieces, recipe }, signal) {
  const plaintexts = decodedTexts(pieces);
  const description = await textEngine.ask({ task: "describe", plaintexts, recipe }, signal);
  tables.replaceChildren(...makeKeyTables(description, plaintexts[0], recipe), ...makeLetterCharts(description, recipe));
  return description.shiftCount;
}

/** Stops the slider from turning a reading that is about to be replaced. */
export function freezeKey() {
  slider.disabled = true;
}

export function hideKey() {
  original = undefined;
  sliderRow.hidden = true;
  tables.replaceChildren();
}

/**
 * Shows the key of the reading that has these `pieces`, if it has only one key.
 * @param {Piece[]} pieces
 * @param {string} lang
 * @param {AbortSignal} signal
 */
export async function showKey(pieces, lang, signal) {
  const reading = withSoleRecipe(pieces, lang);
  if (!reading) return hideKey();
  const shiftCount = await showTables(reading, signal);
  original = reading;
  sliderRow.hidden = !SHIFT_CIPHERS.includes(reading.recipe.cipher);
  slider.max = String(shiftCount - 1);
  slider.value = String(reading.recipe.shift);
  sliderValue.value = slider.value;
  slider.disabled = false;
}

/**
 * The reading under the shift that the slider is at. Its tables are shown as well.
 * @param {AbortSignal} signal
 * @returns {Promise<KeyedReading>}
 */
export async function turnKey(signal) {
  if (!original) throw new Error("the slider was moved while it was hidden");
  const { pieces, recipe } = original;
  const shift = slider.valueAsNumber;
  sliderValue.value = slider.value;
  const texts = await textEngine.ask({ task: "turn", plaintexts: decodedTexts(pieces), recipe, shift }, signal);
  const turnedRecipe = { ...recipe, shift, key: String(shift) };
  let next = 0;
  const turned = {
    pieces: pieces.map((piece) => (piece.recipe ? { text: texts[next++], recipe: turnedRecipe } : piece)),
    recipe: turnedRecipe,
  };
  await showTables(turned, signal);
  return turned;
}
