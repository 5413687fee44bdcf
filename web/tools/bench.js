// Measures the page beside the command, and rewrites the table of docs/page.md.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";

import { COMMAND, repository, settled, startSite } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */

const ROUNDS = 3;
const SENTENCE_COUNT = 100;
const FILE_BYTES = 1e8;
const ENCRYPTIONS = {
  "a shift": "--shift random --seed 1",
  "a keyword": "--cipher vigenere --key OAK",
  "a substitution": "--cipher substitution --key ZEBRAS",
};

const sentences = readFileSync(repository("data/test/en-sentences.txt"), "utf8");
const site = await startSite();
const folder = mkdtempSync(join(tmpdir(), "decaesar-"));

/**
 * @param {string} flags
 * @param {string} input
 */
const encode = (flags, input) => execFileSync(COMMAND, ["encode", ...flags.split(" ")], { input, maxBuffer: 2 * FILE_BYTES });

const servedBytes = () => site.served.reduce((sum, { bytes }) => sum + bytes, 0);

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

/** @param {() => unknown} work */
async function secondsOf(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** @param {Page} page */
async function loadEveryLanguage(page) {
  await page.getByRole("button", { name: "Try every language" }).click();
  await settled(page);
}

async function visitAndCrack() {
  const page = await site.visit();
  await page.fill("#message", "Wkh ihuub ohdyhv dw qrrq");
  await settled(page);
  return page;
}

/**
 * Runs in the browser. Returns the milliseconds from entering each of `lines` to seeing its answer.
 * @param {string[]} lines
 */
async function timeAnswers(lines) {
  const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("message"));
  const result = /** @type {HTMLElement} */ (document.getElementById("crack-result"));
  const times = [];
  for (const line of lines) {
    const start = performance.now();
    await new Promise((resolve) => {
      new MutationObserver((_, observer) => resolve(observer.disconnect())).observe(result, { childList: true });
      box.value = line;
      box.dispatchEvent(new Event("input"));
    });
    times.push(performance.now() - start);
  }
  return times;
}

async function measureVisit() {
  const page = await visitAndCrack();
  const firstVisit = servedBytes();
  await loadEveryLanguage(page);
  const rows = [
    ["a first visit", megabytes(firstVisit)],
    ["the other languages", megabytes(servedBytes() - firstVisit)],
  ];
  for (const [name, flags] of Object.entries(ENCRYPTIONS)) {
    const lines = encode(flags, sentences).toString().split("\n").slice(0, SENTENCE_COUNT);
    const times = (await page.evaluate(timeAnswers, lines)).sort((one, other) => one - other);
    const median = times[SENTENCE_COUNT / 2].toFixed(0);
    const slowest = times[SENTENCE_COUNT - 1].toFixed(0);
    rows.push([`a sentence under ${name}: the median, and the slowest of ${SENTENCE_COUNT}`, `${median} ms, ${slowest} ms`]);
  }
  await page.close();
  return rows;
}

async function measureFile() {
  const path = join(folder, "in.txt");
  writeFileSync(path, encode(ENCRYPTIONS["a shift"], sentences.repeat(FILE_BYTES / sentences.length)));
  const steps = [
    { name: "the plaintext", done: "#files a:not([hidden])", args: ["-o", join(folder, "out.txt")], page: Infinity, command: Infinity },
    { name: "the survey", done: "#files .bars", args: ["survey"], page: Infinity, command: Infinity },
  ];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await visitAndCrack();
    await loadEveryLanguage(page);
    await page.setInputFiles("#files-picker", path);
    for (const step of steps) {
      const wait = () => page.waitForFunction((selector) => document.querySelector(selector), step.done, { polling: 5 });
      step.page = Math.min(step.page, await secondsOf(wait));
    }
    await page.close();
    for (const step of steps) {
      step.command = Math.min(step.command, await secondsOf(() => execFileSync(COMMAND, [...step.args, "--threads", "1", path])));
    }
  }
  return steps.map(({ name, page, command }) => [`100 MB, ${name}: the page, and the command`, `${page.toFixed(2)} s, ${command.toFixed(2)} s`]);
}

const rows = [...(await measureVisit()), ...(await measureFile())];
await site.close();
rmSync(folder, { recursive: true });

const table = [
  "| | measured |",
  "| --- | ---: |",
  ...rows.map((row) => `| ${row.join(" | ")} |`),
  "",
  `Hardware: ${cpus()[0].model}, ${cpus().length} cores, at a load average of ${loadavg()[0].toFixed(0)}.`,
].join("\n");
const manual = repository("docs/page.md");
writeFileSync(manual, readFileSync(manual, "utf8").replace(/(?<=<!-- speed -->\n).*(?=<!-- \/speed -->)/s, `${table}\n`));
console.log(table);
