// Measures the page beside the command, and rewrites the table of docs/page.md.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

import { COMMAND, repository, serve } from "./visit.js";

const ROUNDS = 3;
const sentences = readFileSync(repository("data/test/en-sentences.txt"), "utf8");
/** @type {(flags: string, input: string) => Buffer} */
const encode = (flags, input) => execFileSync(COMMAND, ["encode", ...flags.split(" ")], { input, maxBuffer: 2e8 });

const [site, folder] = [await serve(), mkdtempSync(join(tmpdir(), "decaesar-"))];
const page = await site.visit();
await page.fill("#message", "Wkh ihuub");
await page.waitForSelector("#verdict .sure");
const rows = [["a first visit", `${(site.served.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(2)} MB`]];

for (const [name, flags] of [["a shift", "--shift random --seed 1"], ["a keyword", "--cipher vigenere --key OAK"], ["a substitution", "--cipher substitution --key ZEBRAS"]]) {
  const lines = encode(flags, sentences).toString().split("\n").slice(0, 100);
  const times = await page.evaluate(async (lines) => {
    const [message, result] = ["message", "result"].map((id) => /** @type {HTMLTextAreaElement} */ (document.getElementById(id)));
    const times = [];
    for (const line of lines) {
      const start = performance.now();
      await new Promise((resolve) => {
        new MutationObserver((_, own) => resolve(own.disconnect())).observe(result, { childList: true });
        message.value = line;
        message.dispatchEvent(new Event("input"));
      });
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
  }, lines);
  rows.push([`a sentence under ${name}: the median, and the slowest of 100`, `${times[50].toFixed(1)} ms, ${times[99].toFixed(1)} ms`]);
}

const path = join(folder, "in.txt");
writeFileSync(path, encode("--shift random --seed 1", sentences.repeat(1e8 / sentences.length)));
/** @param {() => unknown} work */
async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
const [ours, theirs] = [[Infinity, Infinity], [Infinity, Infinity]];
for (let round = 0; round < ROUNDS; round++) {
  const own = await site.visit();
  await own.setInputFiles("#file", path);
  const shown = (/** @type {string} */ selector) => own.waitForFunction((own) => document.querySelector(own), selector, { polling: 5 });
  const times = [await seconds(() => shown("#download:not([hidden])")), await seconds(() => shown("#survey *"))];
  await own.close();
  for (const [step, args] of [["-o", join(folder, `out${round}`)], ["survey"]].entries()) {
    theirs[step] = Math.min(theirs[step], await seconds(() => execFileSync(COMMAND, [...args, "--threads", "1", path])));
    ours[step] = Math.min(ours[step], times[step]);
  }
}
for (const times of [ours, theirs]) times.push(times[0] + times[1]);
for (const [step, name] of ["the plaintext", "the survey", "both"].entries()) {
  rows.push([`100 MB, ${name}: the time, and that over the command's`, `${ours[step].toFixed(2)} s, ${(ours[step] / theirs[step]).toFixed(1)}`]);
}
await site.close();
rmSync(folder, { recursive: true });

const table = ["| | measured |", "| --- | ---: |", ...rows.map((row) => `| ${row.join(" | ")} |`), "", `Hardware: ${cpus()[0].model}, ${cpus().length} cores.`].join("\n");
const doc = repository("docs/page.md");
writeFileSync(doc, readFileSync(doc, "utf8").replace(/(?<=<!-- speed -->\n).*(?=<!-- \/speed -->)/s, `${table}\n`));
console.log(table);
