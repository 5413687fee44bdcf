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
