// Limits, names, and answers in plain words.

/** The most bytes of a file and of its plaintext, and the most characters of a message. */
export const MOST_BYTES = 1e9;
export const MOST_CHARACTERS = 100_000;
export const TOO_LARGE = "this is over the page’s limit of 1 GB; the command has none: decaesar FILE -o plain.txt";
export const TOO_LONG = "this is over 100,000 characters; drop it as a file, or use the command: decaesar FILE";

/** @type {Record<string, string>} */
export const LANGUAGES = {
  en: "English", de: "German", es: "Spanish", fr: "French", it: "Italian", la: "Latin", nl: "Dutch",
  pt: "Portuguese", ru: "Russian",
};

/** @type {Record<string, [name: string, sampleKey: string]>} */
export const CIPHERS = {
  caesar: ["Caesar", "3"],
  ascii94: ["ASCII shift", "47"],
  ascii95: ["ASCII shift with spaces", "5"],
  bytes: ["Byte shift", "29"],
  xor: ["XOR", "0x17"],
  "repeating-xor": ["Repeating XOR", "0x9b33d9"],
  affine: ["Affine", "5,8"],
  atbash: ["Atbash", ""],
  progressive: ["Progressive shift", "3,1"],
  vigenere: ["Vigenère", "OAK"],
  "vigenere-chars": ["Vigenère at every character", "OAK"],
  beaufort: ["Beaufort", "OAK"],
  autokey: ["Autokey", "OAK"],
  substitution: ["Substitution", "ZEBRAS"],
  railfence: ["Rail fence", "3"],
};

/** @type {Record<string, string>} */
const LAYERS = {
  base64: "Base64", base32: "Base32", decimal: "decimals", a1z26: "numbered letters", utf16: "UTF-16",
  reverse: "reverse order",
};

/** @type {Record<string, string>} */
const FAMOUS = { "caesar 13": "ROT13", "ascii94 47": "ROT47", "affine 25,25": "Atbash", "caesar 0": "No cipher" };

/** @param {Recipe} recipe */
export function recipeName({ cipher, key, layers }) {
  const name = FAMOUS[`${cipher} ${key}`] ?? `${CIPHERS[cipher][0]}, ${cipher === "caesar" ? "shift" : "key"} ${key}`;
  return name + layers.map((layer, depth) => `${depth ? " and" : ", in"} ${LAYERS[layer] ?? layer}`).join("");
}

/** @param {number} confidence Rounded down, so that nothing looks surer than it is. */
export const percent = (confidence) => `${Math.floor(confidence * 1000) / 10}%`;

/**
 * How sure an answer is, and what it says.
 * @param {Reading} answer
 * @param {boolean} isTold Whether the user picked its key.
 * @returns {{ tone: string, lead: string, rest: string }}
 */
export function verdict(answer, isTold) {
  const { confidence, lang, pieces } = answer;
  const recipes = [...new Set(pieces.flatMap(({ recipe }) => (recipe ? [recipeName(recipe)] : [])))];
  const what = recipes.length > 0 ? recipes.slice(0, 3).join("; ") + (recipes.length > 3 ? " and more" : "") : recipeName(answer);
  const where = recipes.length > 0 && pieces.length > 1 ? "Marked: " : "";
  const rest = `${where}${what}. ${LANGUAGES[lang]}, ${percent(confidence)} confidence.`;
  if (isTold) return { tone: "", lead: "As chosen.", rest: `${what}.` };
  if (confidence === 1) return { tone: "", lead: "Nothing to crack.", rest: "No key changes this." };
  if (answer.text !== "" && answer.letters.every(({ seen }) => seen === 0) && confidence > 0 && confidence < 0.9) {
    return { tone: "unsure", lead: "Unsure.", rest: "None of the page’s languages is written in this script." };
  }
  if (confidence >= 0.9) return { tone: "sure", lead: confidence >= 0.99 ? "Sure." : "Likely.", rest };
  if (confidence >= 0.05) return { tone: "unsure", lead: "Unsure.", rest: `${rest} See the other readings.` };
  return { tone: "unsure", lead: "Unsure.", rest: "No cipher explains this. More of the message, or a crib, may help." };
}

/** @param {unknown} failure */
export function sentence(failure) {
  const cause = failure instanceof Error ? failure.message : String(failure);
  return cause.charAt(0).toUpperCase() + cause.slice(1);
}
