// Encrypting, and links: what they hold, and what they must never hold.

import assert from "node:assert/strict";

import { CIPHERS } from "../page/names.js";
import {
  FERRY, SHIFTED_FERRY, chooseMode, command, commandText, copiedLink, crack, encrypt, open, pageTest, press, shown, site,
  tabTest, unfold,
} from "./helpers.js";

pageTest("every cipher encrypts as the command does, in hex where text could not hold the result", async (page) => {
  await chooseMode(page, "Encrypt");
  await encrypt(page, FERRY);
  for (const [cipher, { sampleKey }] of Object.entries(CIPHERS)) {
    await page.selectOption("#encrypt-cipher", cipher);
    const expected = command(`encode --split whole --cipher ${cipher}${sampleKey && ` --key ${sampleKey}`}`, FERRY);
    const { text, verdict } = await shown(page, "encrypt");
    const isText = /^[ -~]*$/.test(expected);
    assert.equal(text, expected.toString(isText ? "utf8" : "hex"), cipher);
    assert.equal(verdict.includes("in hex"), !isText);
  }
});

pageTest("a link holds only the ciphertext, and Crack gets the ciphertext without its key", async (page) => {
  await chooseMode(page, "Encrypt");
  await page.fill("#encrypt-key", "7");
  const { text: ciphertext } = await encrypt(page, FERRY);
  const link = `${site.address}#text=${encodeURIComponent(commandText("encode --shift 7", FERRY))}`;
  assert.equal(await copiedLink(page), link);

  await chooseMode(page, "Crack");
  assert.equal(await page.inputValue("#message"), ciphertext);
  assert.equal(await page.inputValue("#key"), "");
  assert.equal(await copiedLink(page), link);
  assert.equal((await crack(page, SHIFTED_FERRY)).text, FERRY);
});

pageTest("the alphabet is found from the text", async (page) => {
  await chooseMode(page, "Encrypt");
  const russian = "Ёжик идёт домой";
  for (const key of ["3", "26"]) {
    await page.fill("#encrypt-key", key);
    const { text, verdict } = await encrypt(page, russian);
    assert.equal(text, commandText(`encode --lang ru --shift ${key}`, russian));
    assert.match(verdict, /^Encrypted\. .* Russian alphabet\./);
  }
  assert.match((await encrypt(page, `${russian} to Bob`)).verdict, /^Partly encrypted\./);
  await page.selectOption("#encrypt-cipher", "atbash");
  assert.equal((await encrypt(page, russian)).text, commandText("encode --lang ru --cipher atbash", russian));
  await page.selectOption("#encrypt-cipher", "vigenere");
  assert.equal((await shown(page, "encrypt")).text, commandText("encode --lang ru --cipher vigenere --key КЛЮЧ", russian));
});

pageTest("a text that the key does not change is not called encrypted, linked to or carried over", async (page) => {
  await chooseMode(page, "Encrypt");
  assert.deepEqual(await encrypt(page, "你好"), { text: "", verdict: "Nothing changed. This cipher moves none of these characters." });
  await page.fill("#encrypt-key", "26");
  assert.deepEqual(await encrypt(page, FERRY), { text: "", verdict: "Nothing changed. This key leaves the text as it is, so choose another." });
  assert.ok(await page.isDisabled("#encrypt-link"));
  await chooseMode(page, "Crack");
  assert.equal(await page.inputValue("#message"), "");
});

pageTest("a link keeps the key, the cipher, the language and the crib", async (page) => {
  const settings = { lang: "de", cipher: "beaufort", key: "OAK", crib: "Zug & 1+1" };
  const plaintext = "Der Zug & 1+1 kommt um acht Uhr an, zu 100%.";
  await unfold(page, "#settings");
  for (const name of ["lang", "cipher"]) await page.selectOption(`#${name}`, settings[name]);
  for (const name of ["key", "crib"]) await page.fill(`#${name}`, settings[name]);
  await crack(page, commandText("encode --cipher beaufort --key OAK", plaintext));
  const link = await copiedLink(page);
  assert.equal(page.url(), site.address);

  await page.goto("about:blank");
  await open(page, link);
  assert.equal((await shown(page)).text, plaintext);
  for (const [name, value] of Object.entries(settings)) assert.equal(await page.inputValue(`#${name}`), value);
});

tabTest("a link's unknown settings are ignored, and it leaves the address bar when the message changes", async (page) => {
  const link = `${site.address}#text=${encodeURIComponent(SHIFTED_FERRY)}&cipher=enigma&lang=xx`;
  await open(page, link);
  assert.equal((await shown(page)).text, FERRY);
  assert.equal(page.url(), link);
  await crack(page, `${SHIFTED_FERRY}!`);
  assert.equal(page.url(), site.address);
});

pageTest("without a clipboard, the link is offered for copying by hand", async (page) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await crack(page, SHIFTED_FERRY);
  await press(page, "Copy a link");
  assert.equal(await page.getByLabel("The link").inputValue(), `${site.address}#text=${encodeURIComponent(SHIFTED_FERRY)}`);
});
