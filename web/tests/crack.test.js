// The answers in the box, beside those of `decaesar --all`.

import assert from "node:assert/strict";

import { CIPHERS, LANGUAGES } from "../page/names.js";
import {
  FERRY, JUDGE_BLOCKS, SHIFTED_FERRY, command, commandText, crack, open, pageTest, press, sentences, settled, shown, unfold,
} from "./helpers.js";

/** Ciphertexts under every cipher and in every language. Some are wrapped, and some follow plain text. */
function seededCorpus() {
  let seed = 7;
  const randomBelow = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const pick = (list) => list[randomBelow(list.length)];
  const english = sentences("en");
  const corpus = [];
  for (const [cipher, { sampleKey }] of Object.entries(CIPHERS)) {
    for (let count = 0; count < 5; count++) {
      const plaintext = pick(english).slice(0, 4 + randomBelow(200));
      const ciphertext = command(`encode --split whole --cipher ${cipher}${sampleKey && ` --key ${sampleKey}`}`, plaintext);
      const isLeftBare = /^[ -~]*$/.test(ciphertext) && randomBelow(3) > 0;
      const text = ciphertext.toString(isLeftBare ? "utf8" : pick(["hex", "base64"]));
      corpus.push(randomBelow(5) > 0 ? text : `${pick(english)} ${text}`);
    }
  }
  for (const code of Object.keys(LANGUAGES)) {
    corpus.push(commandText(`encode --lang ${code} --shift ${1 + randomBelow(25)}`, pick(sentences(code))));
  }
  return corpus;
}

pageTest("the text and the confidence are the command's, on a seeded corpus", async (page) => {
  await crack(page, "uv");
  const ciphers = new Set();
  for (const ciphertext of seededCorpus()) {
    const { text, verdict } = await crack(page, ciphertext);
    assert.equal(text, commandText("--all", ciphertext));
    const { confidence, cipher, spans } = JSON.parse(commandText("--all --format jsonl", ciphertext));
    if (spans.length === 0) continue;
    ciphers.add(cipher);
    const roundedAway = 100 * confidence - Number(verdict.match(/([\d.]+)% confidence/)[1]);
    assert.ok(roundedAway > -1e-9 && roundedAway < 0.1, `${verdict} for ${confidence}`);
  }
  assert.ok(ciphers.size >= 12);
});

pageTest("each example is cracked", async (page) => {
  const examples = await page.locator("#examples button").all();
  assert.equal(examples.length, 5);
  for (const example of examples) {
    await example.click();
    const { text, verdict } = await shown(page);
    assert.match(verdict, /^(Sure|Likely)\. /);
    assert.notEqual(text, await page.inputValue("#message"));
  }
});

pageTest("short messages in other languages are cracked, and their verdicts say so", async (page) => {
  assert.deepEqual(await crack(page, "Dohd ldfwd hvw"), {
    text: "Alea iacta est",
    verdict: "Sure. Caesar, shift 3. Latin, 99.9% confidence.",
  });
  assert.deepEqual(await crack(page, "Thgra Zbetra, jvr trug rf qve?"), {
    text: "Guten Morgen, wie geht es dir?",
    verdict: "Sure. ROT13. German, 99.9% confidence.",
  });
});

pageTest("Polish, Greek and Ukrainian over their own alphabets come out as from the command", async (page) => {
  const plaintexts = { pl: "Prom odpływa jutro w południe", el: "Το πλοίο φεύγει αύριο το μεσημέρι", uk: "Пором відпливає завтра опівдні" };
  for (const [code, plaintext] of Object.entries(plaintexts)) {
    await open(page);
    const ciphertext = commandText(`encode --alphabet ${code} --shift 5`, plaintext);
    const { text, verdict } = await crack(page, ciphertext);
    assert.equal(text, commandText("--all", ciphertext));
    assert.equal(text, plaintext);
    assert.ok(verdict.startsWith(`Sure. Caesar, shift 5. ${LANGUAGES[code]}, `), verdict);
    await page.fill("#turn", "0");
    assert.equal((await shown(page)).text, ciphertext);
  }
});

pageTest("101 lines under different shifts, a judge's blocks and JSON come out as from the command", async (page) => {
  const plaintext = sentences("en").slice(0, 101).join("\n");
  const lines = commandText("encode --shift random --seed 3", plaintext);
  assert.equal((await crack(page, lines)).text, plaintext);
  const json = JSON.stringify({ note: `${SHIFTED_FERRY}, "wkh fdswdlq" vdbv`, more: ["Xrrc gur ynzc yvg"] });
  for (const ciphertext of [lines, JUDGE_BLOCKS, json]) {
    assert.equal((await crack(page, ciphertext)).text, commandText("--all", ciphertext));
  }
});

pageTest("three lines under three keys are said to have three keys", async (page) => {
  await unfold(page, "#why");
  const { text, verdict } = await crack(page, "Wkh ihuub ohdyhv\nXrrc gur ynzc yvg\n\n%96 76CCJ =62G6D 2E ?@@?");
  assert.equal(text, `The ferry leaves\nKeep the lamp lit\n\n${FERRY}`);
  assert.equal(verdict, "Sure. 3 messages: 3 decoded. 3 keys: Caesar, shift 3; ROT13; ROT47.");
  assert.deepEqual(await page.locator("#readings .dim").allTextContents(), [
    "Line 1 · 99.9% · Caesar, shift 3",
    "Line 2 · 99.9% · ROT13",
    "Line 4 · 99.9% · ROT47",
  ]);
  assert.ok(await page.isHidden("#turn"));
});

pageTest("doubt is said, and so is what cannot be cracked", async (page) => {
  assert.match((await crack(page, "uv")).verdict, /^Unsure\. .* This is the best guess/);
  assert.match((await crack(page, "qzx7 Vk0pw jjRb")).verdict, /^Unsure\. No key explains this well, so it is left as it came/);
  assert.match((await crack(page, `${SHIFTED_FERRY}\nqzx7 Vk0pw jjRb`)).verdict, /^Partly unsure\. 2 messages: 1 decoded, 1 unsure\./);
  assert.match((await crack(page, FERRY)).verdict, /^Sure\. Already plain\./);
  assert.match((await crack(page, "1 + 1")).verdict, /^Nothing to crack/);
  await crack(page, "你好世界");
  assert.equal(await page.textContent("#crack-notes"), "None of the page’s languages is written in this script.");
  assert.match((await crack(page, "a".repeat(100_001))).verdict, /^No answer\. This is over 100,000 characters/);
});

pageTest("a decoded stretch is marked, and markup stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)> 🙂 I loved the ending, where ";
  await unfold(page, "#why");
  assert.equal((await crack(page, `${markup}gur ohgyre oheaf gur jvyy`)).text, `${markup}the butler burns the will`);
  assert.deepEqual(await page.locator("#crack-result mark").allTextContents(), ["the butler burns the will"]);
  assert.equal(await page.locator("main img").count(), 0);
});

pageTest("a known key applies inside Base64, and a bad key is explained", async (page) => {
  await unfold(page, "#settings");
  await page.fill("#key", "3");
  const { text, verdict } = await crack(page, btoa(SHIFTED_FERRY));
  assert.equal(text, FERRY);
  assert.match(verdict, /Caesar, shift 3, in Base64/);
  await page.fill("#key", "OAK");
  assert.equal((await crack(page, "Hho tebfy")).text, "The ferry");
  await page.selectOption("#cipher", "affine");
  assert.match((await shown(page)).verdict, /^No answer\. The key of affine is .*, not 'OAK'\.$/);
});

pageTest("a key that makes no language is applied only on request", async (page) => {
  await unfold(page, "#settings");
  await page.fill("#key", "4");
  const { text, verdict } = await crack(page, SHIFTED_FERRY);
  assert.equal(text, SHIFTED_FERRY);
  assert.match(verdict, /Your key makes no language of this/);
  await press(page, "Apply the key anyway");
  assert.equal((await shown(page)).text, commandText("--key 4", SHIFTED_FERRY));
});

pageTest("settings that are folded away are shown beside the answer and beside the files", async (page) => {
  await unfold(page, "#settings");
  await page.fill("#key", "5");
  await page.selectOption("#lang", "de");
  await page.click("#settings summary");
  assert.equal((await crack(page, SHIFTED_FERRY)).text, SHIFTED_FERRY);
  const inForce = "Your settings: German, Caesar, key 5. Clear them";
  assert.deepEqual(await page.locator(".in-force:visible").allTextContents(), [inForce, inForce]);
  await press(page, "Clear them");
  assert.equal((await shown(page)).text, FERRY);
  assert.deepEqual(await page.locator(".in-force").allTextContents(), ["", ""]);
});

pageTest("old readings and “Copied.” go as soon as the message changes", async (page) => {
  await unfold(page, "#why");
  await crack(page, SHIFTED_FERRY);
  await press(page, "Copy");
  await page.getByText("Copied.").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), FERRY);
  assert.equal(await page.locator("#readings li").count(), 6);
  const leftOver = await page.evaluate(() => {
    const box = document.getElementById("message");
    box.value = "a".repeat(100_001);
    box.dispatchEvent(new Event("input"));
    return document.getElementById("readings").textContent + document.getElementById("crack-copied").textContent;
  });
  assert.equal(leftOver, "");
  await settled(page);
  assert.equal(await page.textContent("#why .pair").then((text) => text.trim()), "");
});

pageTest("trying examples does not destroy a draft or its settings", async (page) => {
  await unfold(page, "#settings");
  await page.fill("#crib", "ferry");
  await crack(page, SHIFTED_FERRY);
  await press(page, "Spoiler");
  await press(page, "XOR");
  assert.equal(await page.inputValue("#crib"), "");
  await press(page, "Bring back my text");
  assert.equal(await page.inputValue("#message"), SHIFTED_FERRY);
  assert.equal(await page.inputValue("#crib"), "ferry");
  assert.equal((await shown(page)).text, FERRY);
});

pageTest("a slow message is given up when it is replaced", async (page) => {
  await crack(page, "uv");
  const workerEnded = Promise.race(page.workers().map((worker) => worker.waitForEvent("close")));
  const lines = `${sentences("en").join("\n")}\n`.repeat(3).slice(0, 99_000);
  await page.fill("#message", commandText("encode --cipher substitution --key ZEBRAS", lines));
  assert.equal((await crack(page, "Yhql ylgl ylfl")).text, "Veni vidi vici");
  await workerEnded;
});
