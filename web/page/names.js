// What the page calls the languages, the ciphers and the layers, and how it writes numbers.

/** @type {Record<string, string>} The order is the command's, which the engine keeps to. */
export const LANGUAGES = {
  en: "English",
  de: "German",
  es: "Spanish",
  fr: "French",
  it: "Italian",
  la: "Latin",
  nl: "Dutch",
  pt: "Portuguese",
  ru: "Russian",
  cs: "Czech",
  da: "Danish",
  el: "Greek",
  fi: "Finnish",
  id: "Indonesian",
  pl: "Polish",
  sv: "Swedish",
  tr: "Turkish",
  uk: "Ukrainian",
};

/** @type {Record<string, { name: string, sampleKey: string }>} */
export const CIPHERS = {
  caesar: { name: "Caesar", sampleKey: "3" },
  ascii94: { name: "ASCII shift", sampleKey: "47" },
  ascii95: { name: "ASCII shift with spaces", sampleKey: "5" },
  space27: { name: "Shift of letters and spaces", sampleKey: "4" },
  alnum36: { name: "Shift of letters and digits", sampleKey: "4" },
  bytes: { name: "Byte shift", sampleKey: "29" },
  xor: { name: "XOR", sampleKey: "0x17" },
  "repeating-xor": { name: "Repeating XOR", sampleKey: "0x9b33d9" },
  affine: { name: "Affine", sampleKey: "5,8" },
  atbash: { name: "Atbash", sampleKey: "" },
  progressive: { name: "Progressive shift", sampleKey: "3,1" },
  vigenere: { name: "Vigenère", sampleKey: "OAK" },
  "vigenere-chars": { name: "Vigenère at every character", sampleKey: "OAK" },
  beaufort: { name: "Beaufort", sampleKey: "OAK" },
  autokey: { name: "Autokey", sampleKey: "OAK" },
  substitution: { name: "Substitution", sampleKey: "ZEBRAS" },
  railfence: { name: "Rail fence", sampleKey: "3" },
};

/** @type {Record<string, string>} Other layers go by the engine's names for them. */
const LAYERS = {
  base64: "Base64",
  base32: "Base32",
  decimal: "decimals",
  a1z26: "numbered letters",
  utf16: "UTF-16",
  reverse: "reverse order",
  dump: "a byte dump",
  deflate: "Deflate",
  entities: "HTML entities",
  percent: "percent escapes",
  backslash: "backslash escapes",
  glyphs: "PDF glyph numbers",
  "private-use": "private-use characters",
  layout: "a layout with a title or gaps",
};

/** @param {Recipe} recipe */
function keyName({ cipher, key, alphabet }) {
  if (cipher === "caesar" && key === "0") return "No cipher";
  if (cipher === "caesar" && key === "13" && alphabet === "latin") return "ROT13";
  if (cipher === "ascii94" && key === "47") return "ROT47";
  if (cipher === "atbash" || (cipher === "affine" && key === "25,25" && alphabet === "latin")) return "Atbash";
  return `${CIPHERS[cipher].name}, ${cipher === "caesar" ? "shift" : "key"} ${key}`;
}

/**
 * A name such as "Caesar, shift 3, in Base64".
 * @param {Recipe} recipe
 */
export function recipeName(recipe) {
  const layers = recipe.layers.map((layer) => LAYERS[layer] ?? layer);
  return layers.length > 0 ? `${keyName(recipe)}, in ${layers.join(" and ")}` : keyName(recipe);
}

/**
 * The names of `recipes`, with each name once.
 * @param {Recipe[]} recipes
 */
export const recipeNames = (recipes) => [...new Set(recipes.map(recipeName))];

/**
 * A list such as "English, German, and Latin", with each language once.
 * @param {string[]} codes
 */
export const languageNames = (codes) => new Intl.ListFormat("en").format(new Set(codes.map((code) => LANGUAGES[code])));

/**
 * A percentage that is rounded down, so that nothing looks surer or further on than it is.
 * @param {number} share From 0 to 1. The engine gives a confidence in steps of 0.0001.
 */
export const percent = (share) => `${Math.floor(Math.round(share * 10_000) / 10) / 10}%`;

/**
 * A phrase such as "1 message" or "1,200 messages".
 * @param {number} count
 * @param {string} noun
 */
export const countOf = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A sentence such as "12 messages: 10 decoded, 2 unsure."
 * @param {number} decoded
 * @param {number} plain
 * @param {number} unsure
 */
export function countClasses(decoded, plain, unsure) {
  const present = Object.entries({ decoded, plain, unsure }).filter(([, count]) => count > 0);
  if (present.length === 0) return "No messages.";
  const counts = present.map(([name, count]) => `${count.toLocaleString("en")} ${name}`);
  return `${countOf(decoded + plain + unsure, "message")}: ${counts.join(", ")}.`;
}
