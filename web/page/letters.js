// What a teacher shows of a key: its alphabet table, the ciphertext's letters beside the plaintext's, and
// how often each letter occurs.

import { make, makeBar } from "./dom.js";
import { LANGUAGES, recipeName } from "./names.js";

/** This many of a message's first characters are shown beside their ciphertext. */
const MOST_PAIRS = 52;
/** A chart's description for screen readers names this many letters. */
const COMMONEST = 5;

/**
 * Columns that each have a plain character above its cipher character.
 * @param {string} className
 * @param {string} title
 * @param {string[]} plain
 * @param {string[]} cipher
 */
function makePairs(className, title, plain, cipher) {
  const columns = plain.map((symbol, index) => make("div", "", make("span", "", symbol), make("span", "", cipher[index])));
  const legend = make("p", "dim legend", "Plaintext above, ", make("span", "cipher-text", "ciphertext below"));
  return make("div", "", make("h3", "", title), make("div", `pairs ${className}`, ...columns), legend);
}

/**
 * @param {Letter[]} letters
 * @param {{ share: "cipher" | "plain" | "usual", label: string }[]} series
 */
function makeHistogram(letters, series) {
  const tallest = Math.max(...letters.flatMap((letter) => series.map(({ share }) => letter[share])));
  const columns = letters.map((letter) => {
    const bars = series.map(({ share }) => makeBar(`bar-${share}`, "height", letter[share] / tallest));
    return make("div", "", make("div", "", ...bars), letter.symbol);
  });
  const chart = make("div", "histogram", ...columns);
  const summaries = series.map(({ share, label }) => {
    const commonest = letters.toSorted((one, other) => other[share] - one[share]).slice(0, COMMONEST);
    return `${label}: ${commonest.map(({ symbol }) => symbol).join(", ")}`;
  });
  chart.role = "img";
  chart.ariaLabel = `The commonest letters. ${summaries.join(". ")}`;
  const legend = series.flatMap(({ share, label }) => [make("span", `swatch bar-${share}`), ` ${label} `]);
  return make("div", "", make("h3", "", "How often each letter occurs"), chart, make("p", "dim legend", ...legend));
}

/**
 * The key's alphabet table, and the letters of `plaintext` beside their ciphertext, where each exists.
 * @param {Description} description
 * @param {string} plaintext The first of the plaintexts that were described.
 * @param {Recipe} recipe
 */
export function makeKeyTables({ table, ciphertexts: [ciphertext] }, plaintext, recipe) {
  const tables = [];
  if (table) {
    const title = `The alphabet under ${recipeName({ ...recipe, layers: [] })}`;
    tables.push(makePairs("key-table", title, [...table.plain], [...table.cipher]));
  }
  // A layer may lie between the plaintext and the cipher, and then their letters do not pair off.
  if (recipe.layers.length === 0 && !ciphertext.isHex && ciphertext.text !== plaintext) {
    const opening = (/** @type {string} */ text) => [...text].slice(0, MOST_PAIRS);
    tables.push(makePairs("letter-pairs", "Letter by letter", opening(plaintext), opening(ciphertext.text)));
  }
  return tables;
}

/**
 * The chart of the letters in the ciphertext, in the plaintext and in the language, if there are any.
 * @param {Description} description
 * @param {Recipe} recipe
 */
export function makeLetterCharts({ letters, ciphertexts }, recipe) {
  if (!letters.some((letter) => letter.plain > 0)) return [];
  /** @type {Parameters<typeof makeHistogram>[1]} */
  const series = [{ share: "plain", label: "Plaintext" }];
  if (recipe.layers.length === 0 && !ciphertexts.some(({ isHex }) => isHex)) series.unshift({ share: "cipher", label: "Ciphertext" });
  if (letters.some((letter) => letter.usual > 0)) series.push({ share: "usual", label: LANGUAGES[recipe.lang] });
  return [makeHistogram(letters, series)];
}
