// The built page, driven in Chromium, beside the command.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { CIPHERS } from "../page/words.js";
import { COMMAND, repository, serve, settled } from "../tools/visit.js";

const FERRY = "The ferry leaves at noon";
const site = await serve();
const folder = mkdtempSync(join(tmpdir(), "decaesar-"));
after(() => site.close().then(() => rmSync(folder, { recursive: true })));

const run = (args, input) => execFileSync(COMMAND, [...args.split(" "), "-q"], { input, maxBuffer: 2e8 });
const sentences = (code) => readFileSync(repository(`data/test/${code}-sentences.txt`), "utf8").trim().split("\n");

async function type(page, text) {
  await page.fill("#message", text);
  await settled(page);
  return [await page.textContent("#result"), await page.textContent("#verdict")];
}

async function open(page, name, bytes) {
  if (bytes) writeFileSync(join(folder, name), bytes);
  await page.setInputFiles("#file", join(folder, name));
}

async function downloaded(page) {
  await page.waitForSelector("#survey .bars");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return readFileSync(await download.path());
}

test("a first visit is small, asks only its own folder, and sends nothing typed", async () => {
  const page = await site.visit();
  const urls = [];
  page.context().on("request", (request) => urls.push(request.url()));
  await page.reload();
  site.served.length = 0;
  const [text, verdict] = await type(await site.visit(), "Wkh ihuub ohdyhv dw qrrq");
  assert.deepEqual([text, verdict], [FERRY, "Sure. Caesar, shift 3. English, 99.9% confidence."]);
  const files = new Map(site.served.map(({ url, bytes }) => [url, bytes]));
  assert.ok([...files.values()].reduce((sum, bytes) => sum + bytes) <= 2.5e6);
  assert.ok([...files].every(([url, bytes]) => bytes > 0 && !url.includes("models")));
  await type(page, "Wkh ihuub");
  assert.ok(urls.length > 3 && urls.every((url) => url.startsWith(site.address) && !url.includes("Wkh")));
  assert.equal(page.url(), site.address);
  await page.close();
});

test("the answers are the command's, on a seeded corpus", async () => {
  let seed = 7;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const [pool, corpus] = [sentences("en"), []];
  for (const [cipher, [, key]] of Object.entries(CIPHERS)) {
    for (let count = 0; count < 8; count++) {
      const plain = pool[below(pool.length)].slice(0, 4 + below(200));
      const hidden = run(`encode --split whole --cipher ${cipher}${key && ` --key ${key}`}`, plain);
      const text = hidden.toString(/^[ -~]*$/.test(hidden) && below(3) > 0 ? "utf8" : ["hex", "base64"][below(2)]);
      corpus.push(below(5) > 0 ? text : `${pool[below(pool.length)]} ${text}`);
    }
  }
  const flags = "--cipher auto --unwrap --spans --split nul --keys each --format jsonl";
  const expected = run(flags, corpus.join("\0")).toString().trim().split("\n").map((line) => JSON.parse(line));
  const page = await site.visit();
  const found = await page.evaluate(async (corpus) => {
    const engine = new (await import("./engine.js")).Engine();
    const settings = { langs: ["en"], cipher: "auto", key: "", crib: "", unwrap: true };
    return Promise.all(corpus.map((text) => engine.ask({ task: "crack", text, settings })));
  }, corpus);
  const fields = ({ text, shift, confidence, lang, cipher, key, layers }) => ({ text, shift, confidence, lang, cipher, key, layers });
  assert.deepEqual(found.map(fields), expected.map(fields));
  assert.ok(new Set(found.map(({ cipher }) => cipher)).size >= 12);
  await page.close();
});

test("each example is cracked, and other languages load when they are needed", async () => {
  const page = await site.visit();
  for (const example of await page.locator("#examples button").all()) {
    await example.click();
    await settled(page);
    assert.match(await page.textContent("#verdict"), /^(Sure|Likely)\. (?!No cipher)/);
  }
  const german = "Wir treffen uns morgen früh an der alten Brücke und gehen dann nach Hause.";
  const [text, verdict] = await type(page, run("encode --shift 9", german).toString());
  assert.deepEqual([text, verdict.includes("German")], [german, true]);
  await page.close();
});

test("spans are marked, doubt is said, and text stays text", async () => {
  const page = await site.visit();
  const markup = "<img src=x onerror=alert(1)> 🙂 I loved the ending, where ";
  assert.equal((await type(page, `${markup}gur ohgyre oheaf gur jvyy`))[0], `${markup}the butler burns the will`);
  assert.deepEqual(await page.locator("#result *").allTextContents(), ["the butler burns the will"]);
  assert.equal((await type(page, "Wkh ihuub ohdyhv\nXrrc gur ynzc yvg\n%96 76CCJ =62G6D 2E ?@@?"))[0], `The ferry leaves\nKeep the lamp lit\n${FERRY}`);
  assert.match((await type(page, "uv"))[1], /^Unsure/);
  assert.match((await type(page, "a".repeat(100_001)))[1], /decaesar FILE/);
  await page.close();
});

test("other readings, the key by hand, and a known key", async () => {
  const page = await site.visit();
  await type(page, "Wkh ihuub");
  await page.click("#why summary");
  const second = page.locator("#readings button").nth(1);
  const rival = await second.locator(".text").textContent();
  await second.click();
  await settled(page);
  assert.equal(await page.textContent("#result"), rival);
  await page.press("#turn", "ArrowLeft");
  await settled(page);
  assert.deepEqual([await page.textContent("#result"), await page.locator("#letters > div").count()], ["Uif gfssz", 26]);
  await page.click("#settings summary");
  await page.fill("#key", "O4K");
  assert.match((await type(page, "Hho tebfy"))[1], /^No answer\. The key of vigenere/);
  await page.fill("#key", "OAK");
  assert.equal((await type(page, "Hho tebfy"))[0], "The ferry");
  await page.close();
});

test("it encrypts, in hex where text could not hold it", async () => {
  const page = await site.visit();
  await page.getByText("Encrypt", { exact: true }).click();
  assert.equal((await type(page, FERRY))[0], "Wkh ihuub ohdyhv dw qrrq");
  await page.selectOption("#cipher", "repeating-xor");
  assert.equal((await type(page, "The"))[0], "cf5bbc");
  await page.close();
});

test("a link opens with its message, and is written only when asked for", async () => {
  const page = await site.visit(`#text=${encodeURIComponent("Wkh ihuub & 1+1")}`);
  assert.equal(await page.textContent("#result"), "The ferry & 1+1");
  await type(page, "Nhhs 100%");
  assert.ok(page.url().includes("ihuub"));
  await page.click("#link");
  assert.equal(page.url(), `${site.address}#text=Nhhs%20100%25`);
  await page.close();
});

test("a file comes out as the command writes it", async () => {
  const page = await site.visit();
  const blocks = readFileSync(repository("data/sample.txt"));
  await open(page, "small.txt.gz", gzipSync(blocks));
  assert.deepEqual(await downloaded(page), run("--cipher auto --unwrap", blocks));
  const large = run("encode --shift random --seed 2", `${sentences("en").join("\n")}\n`.repeat(90));
  await open(page, "large.txt", large);
  await page.waitForSelector("#file-status:has-text('large.txt: ')");
  assert.ok((await downloaded(page)).equals(run("--keys runs", large)));
  await open(page, "cut.gz", gzipSync(blocks).subarray(0, 60));
  await page.waitForSelector("#file-status.error:has-text('cut short')");
  await page.close();
});

test("a long job leaves the page alive and can be cancelled, and a huge file is refused", async () => {
  const page = await site.visit();
  await open(page, "slow.gz", Buffer.concat(Array(500).fill(gzipSync(run("encode --cipher vigenere --key OAK", sentences("en").slice(0, 30).join("\n").repeat(30))))));
  assert.equal((await type(page, "Wkh ihuub ohdyhv dw qrrq"))[0], FERRY);
  await page.click("#cancel");
  assert.equal(await page.textContent("#file-status"), "Cancelled.");
  truncateSync(join(folder, "slow.gz"), 1e9 + 1);
  await open(page, "slow.gz");
  assert.match(await page.textContent("#file-status"), /1 GB.*decaesar FILE/);
  await page.close();
});

test("it fits a phone, and every control has a name", async () => {
  const page = await site.visit(`#text=${"Wkhihuubohdyhv".repeat(9)}`, { viewport: { width: 320, height: 640 }, colorScheme: "dark" });
  for (const summary of await page.locator("summary").all()) await summary.press("Enter");
  await page.waitForSelector("#readings li");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|textbox|combobox|slider|radio|img)(:|$| \[)/m);
  await page.close();
});
