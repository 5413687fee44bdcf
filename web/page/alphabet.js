// Which alphabet a text is written in, for the times when a key is applied without being searched for.

/**
 * The engine's name for the alphabet that most letters of `text` are in. Russian is taken with its ё, as
 * `decaesar encode --lang ru` takes it.
 * @param {string} text
 */
export function alphabetOf(text) {
  const russianLetters = text.match(/[а-яё]/gi)?.length ?? 0;
  const latinLetters = text.match(/[a-z]/gi)?.length ?? 0;
  return russianLetters > latinLetters ? "ru33" : "latin";
}

/**
 * The language whose alphabet suits the script of `text`. Cyrillic is taken as Russian, unless it has a
 * letter that only Ukrainian has.
 * @param {string} text
 */
export function languageOfScript(text) {
  const greekLetters = text.match(/\p{Script=Greek}/gu)?.length ?? 0;
  const cyrillicLetters = text.match(/\p{Script=Cyrillic}/gu)?.length ?? 0;
  const latinLetters = text.match(/[a-z]/gi)?.length ?? 0;
  if (latinLetters >= Math.max(greekLetters, cyrillicLetters)) return "en";
  if (greekLetters > cyrillicLetters) return "el";
  return /[ґєії]/i.test(text) ? "uk" : "ru";
}
