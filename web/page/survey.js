// What `decaesar survey` finds in a file, as charts and samples.

import { make, makeBar } from "./dom.js";
import { CIPHERS, LANGUAGES } from "./names.js";

/** The classes of message, in the order of the survey's arrays. */
const CLASSES = ["Decoded", "Plain", "Unsure"];
const MOST_BARS = 5;
const MOST_SAMPLES = 3;

/** @typedef {{ label: string, count: number }} Bar */

/**
 * The largest of `counts`, each under the label that `labelOf` gives to its key.
 * @param {Record<string, number>} counts
 * @param {(key: string) => string} labelOf
 * @returns {Bar[]}
 */
function largest(counts, labelOf) {
  const bars = Object.entries(counts).map(([key, count]) => ({ label: labelOf(key), count }));
  return bars.sort((one, other) => other.count - one.count).slice(0, MOST_BARS);
}

/**
 * @param {string} title
 * @param {Bar[]} bars
 * @param {number} total
 */
function makeChart(title, bars, total) {
  const cells = bars.flatMap(({ label, count }) => [
    make("span", "", label),
    make("div", "track", makeBar("bar-plain", "width", count / total)),
    make("span", "", count.toLocaleString("en")),
  ]);
  const chart = make("div", "", make("h3", "", title), make("div", "bars", ...cells));
  chart.hidden = bars.length === 0;
  return chart;
}

/**
 * @param {string} title The class of the messages.
 * @param {Sample[]} samples
 */
function makeSampleList(title, samples) {
  const items = samples.slice(0, MOST_SAMPLES).map(({ line, text }) => make("li", "text", make("span", "dim", `${line}: `), text));
  const list = make("div", `samples ${title.toLowerCase()}-samples`, make("h3", "", `${title}, for example`), make("ul", "", ...items));
  list.hidden = items.length === 0;
  return list;
}

/** @param {Survey} survey */
export function makeSurvey({ messages, classes, shifts, ciphers, languages, samples }) {
  const charts = [
    makeChart("Messages", CLASSES.map((label, index) => ({ label, count: classes[index] })), messages),
    makeChart("Commonest shifts", largest(shifts, (shift) => `Shift ${shift}`), messages),
    makeChart("Ciphers", largest(ciphers, (cipher) => CIPHERS[cipher].name), messages),
    makeChart("Languages", largest(languages, (code) => LANGUAGES[code]), messages),
  ];
  const sampleLists = CLASSES.map((title, index) => makeSampleList(title, samples[index]));
  return [make("div", "pair", ...charts), ...sampleLists];
}
