// What `decaesar survey` finds in a file, as charts and samples.

import { make, makeBar } from "./dom.js";
import { CIPHERS, LANGUAGES, countOf } from "./names.js";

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
 * @param {string} className
 * @param {Sample[]} samples
 */
function makeSampleList(className, samples) {
  const items = samples.slice(0, MOST_SAMPLES).map(({ line, text }) => make("li", "text", make("span", "dim", `${line}: `), text));
  const list = make("div", `samples ${className.toLowerCase()}-samples`, make("h3", "", `${className}, for example`), make("ul", "", ...items));
  list.hidden = items.length === 0;
  return list;
}

/**
 * A sentence such as "12 messages: 10 decoded, 2 unsure."
 * @param {Survey} survey
 */
export function summarize({ messages, classes }) {
  if (messages === 0) return "No messages.";
  const counts = CLASSES.flatMap((name, index) => (classes[index] > 0 ? `${classes[index].toLocaleString("en")} ${name.toLowerCase()}` : []));
  return `${countOf(messages, "message")}: ${counts.join(", ")}.`;
}

/** @param {Survey} survey */
export function makeSurvey({ messages, classes, shifts, ciphers, languages, samples }) {
  const charts = [
    makeChart("Messages", CLASSES.map((label, index) => ({ label, count: classes[index] })), messages),
    makeChart("Commonest shifts", largest(shifts, (shift) => `Shift ${shift}`), messages),
    makeChart("Ciphers", largest(ciphers, (cipher) => CIPHERS[cipher].name), messages),
    makeChart("Languages", largest(languages, (code) => LANGUAGES[code]), messages),
  ];
  const sampleLists = CLASSES.map((className, index) => makeSampleList(className, samples[index]));
  return [make("div", "pair", ...charts), ...sampleLists];
}
