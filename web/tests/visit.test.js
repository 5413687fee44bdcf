// What a visit downloads, what happens when a download fails, and whether everyone can use the page.

import assert from "node:assert/strict";

import {
  FERRY, PHONE, SHIFTED_FERRY, chooseFiles, chooseMode, commandText, crack, downloadOf, encrypt, fileRow, open, pageTest,
  press, save, settled, shown, site, tabTest, unfold,
} from "./helpers.js";

const GERMAN = "Der Zug kommt um acht Uhr an.";
const SHIFTED_GERMAN = "Ghu Cxj nrppw xp dfkw Xku dq.";

tabTest("a first visit is under 2.5 MB, asks only its own folder, and sends nothing typed", async (page) => {
  const urls = [];
  page.context().on("request", (request) => urls.push(request.url()));
  site.served.length = 0;
  await open(page);
  assert.deepEqual(await crack(page, SHIFTED_FERRY), { text: FERRY, verdict: "Sure. Caesar, shift 3. 99.9% confidence." });
  const total = site.served.reduce((sum, { bytes }) => sum + bytes, 0);
  assert.ok(total < 2.5e6, `${total} bytes`);
  assert.deepEqual(site.served.filter(({ url, bytes }) => bytes === 0 || url.includes("models/")), []);
  assert.ok(urls.length > 3 && urls.every((url) => url.startsWith(site.address) && !url.includes("Wkh")));
  assert.equal(page.url(), site.address);
});

pageTest("a sure answer in English says that no other language was tried", async (page) => {
  await crack(page, SHIFTED_FERRY);
  assert.match(await page.textContent("#crack-languages"), /^Tried only in English\./);
  await press(page, "Try every language");
  assert.equal((await shown(page)).verdict, "Sure. Caesar, shift 3. English, 99.9% confidence.");
  assert.equal(await page.textContent("#crack-languages"), "");
});

pageTest("other languages load when English is unsure, and the page says so meanwhile", async (page) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/models/*", (route) => held.then(() => route.continue()));
  await page.fill("#message", SHIFTED_GERMAN);
  await page.getByText("Loading the other languages…").waitFor();
  assert.equal(await page.textContent("#crack-result"), SHIFTED_GERMAN);
  release();
  assert.deepEqual(await shown(page), { text: GERMAN, verdict: "Sure. Caesar, shift 3. German, 99.9% confidence." });
});

pageTest("a failed or damaged download of languages keeps the answer so far, and can be tried again", async (page) => {
  for (const fail of [(route) => route.abort(), (route) => route.fulfill({ body: "<p>Sign in to the network</p>" })]) {
    await page.route("**/models/*", fail);
    await crack(page, "");
    assert.equal((await crack(page, "uv")).text, commandText("--all --lang en", "uv"));
    assert.match(await page.textContent("#crack-languages"), /^Loading the other languages failed, so only English could be tried\./);
    await page.unroute("**/models/*");
  }
  await press(page, "Try again");
  assert.equal((await shown(page)).text, commandText("--all", "uv"));
  assert.equal(await page.textContent("#crack-languages"), "");
});

tabTest("a stalled download holds up no answer, and is given up", async (page) => {
  await page.clock.install();
  await open(page);
  await page.route("**/models/*", () => {});
  const requested = page.waitForRequest("**/models/*");
  await page.fill("#message", SHIFTED_GERMAN);
  await requested;
  assert.equal((await crack(page, SHIFTED_FERRY)).text, FERRY);

  await chooseFiles(page, save("stalled.txt", SHIFTED_FERRY));
  await page.locator("#file-languages", { hasText: "Loading the other languages" }).waitFor();
  await page.clock.fastForward(20_000);
  assert.equal((await downloadOf(fileRow(page, "stalled.txt"))).bytes.toString(), FERRY);
  assert.match(await page.textContent("#file-languages"), /failed, so only English could be tried/);
});

tabTest("an engine that does not load is reported in plain words, and is tried again", async (page) => {
  await page.route("**/engine.bin", (route) => route.abort());
  await open(page);
  const { verdict } = await crack(page, "Wkh");
  assert.equal(verdict, "No answer. The page’s engine could not be loaded. Check your connection, and try again.");
  await page.unroute("**/engine.bin");
  assert.equal((await crack(page, SHIFTED_FERRY)).text, FERRY);
});

pageTest("the page fits a phone, and every control has a name", async (page) => {
  async function check() {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|textbox|combobox|checkbox|slider|radio|img|link)(:|$| \[)/m);
  }
  await unfold(page, "#settings");
  await unfold(page, "#why");
  await crack(page, "Wkhihuubohdyhv".repeat(9));
  await chooseFiles(page, save(`${"long".repeat(20)}.txt`, `${SHIFTED_FERRY}\n`.repeat(3)));
  await settled(page);
  await unfold(page, ".survey");
  await check();
  await chooseMode(page, "Encrypt");
  await encrypt(page, FERRY);
  await check();
}, PHONE);
