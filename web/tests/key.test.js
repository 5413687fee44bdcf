// Other readings, the slider that turns the key, and the tables for teachers.

import assert from "node:assert/strict";

import {
  FERRY, PHONE, SHIFTED_FERRY, chooseMode, commandText, crack, encrypt, pageTest, settled, shown, unfold,
} from "./helpers.js";

async function turnTo(page, shift) {
  await page.fill("#turn", String(shift));
  return shown(page);
}

/** The plain row and the cipher row of a table of letters. */
async function rowsOf(page, selector) {
  const row = async (place) => (await page.locator(`${selector} span:${place}-child`).allTextContents()).join("");
  return { plain: await row("first"), cipher: await row("last") };
}

/** The same two rows of the key's table, as `decaesar explain` prints them. */
function explainedTable(ciphertext) {
  const explanation = commandText(["explain", "--all", ciphertext]);
  const row = (name) => explanation.match(new RegExp(`^${name} +(.*)$`, "m"))[1].replaceAll(" ", "");
  return { plain: row("plain"), cipher: row("cipher") };
}

pageTest("the slider turns the key inside Base64, and only over a decoded stretch", async (page) => {
  await crack(page, btoa(SHIFTED_FERRY));
  assert.equal(await page.inputValue("#turn"), "3");
  assert.deepEqual(await turnTo(page, 2), {
    text: commandText("--shift 2", SHIFTED_FERRY),
    verdict: "Turned by hand. Caesar, shift 2, in Base64.",
  });
  await crack(page, "I loved the ending, where gur ohgyre oheaf gur jvyy and walks out.");
  assert.equal((await turnTo(page, 12)).text, "I loved the ending, where uif cvumfs cvsot uif xjmm and walks out.");
});

pageTest("the slider starts from a picked reading", async (page) => {
  await unfold(page, "#why");
  await crack(page, "Wkh ihuub");
  const rival = page.locator("#readings button", { hasText: "Caesar, shift" }).nth(1);
  const shift = (await rival.locator(".dim").textContent()).match(/shift (\d+)$/)[1];
  await rival.click();
  assert.equal((await shown(page)).text, commandText(`--shift ${shift}`, "Wkh ihuub"));
  assert.equal(await page.inputValue("#turn"), shift);
  assert.equal((await turnTo(page, 3)).text, "The ferry");
});

pageTest("the slider keeps its range and its alphabet on Russian", async (page) => {
  const ciphertext = commandText("encode --alphabet ru33 --shift 5", "Ёжик всё ещё идёт домой через тёмный лес");
  await crack(page, ciphertext);
  for (const shift of [0, 1, 17, 32, 5]) {
    assert.equal((await turnTo(page, shift)).text, commandText(`--alphabet ru33 --shift ${shift}`, ciphertext));
    assert.equal(await page.getAttribute("#turn", "max"), "32");
  }
});

pageTest("the slider turns ROT47 over its own symbols, and is hidden for a keyword", async (page) => {
  const ciphertext = commandText("encode --cipher ascii94 --key 47", FERRY);
  await crack(page, ciphertext);
  assert.equal((await turnTo(page, 93)).text, commandText("--cipher ascii94 --key 93", ciphertext));
  await crack(page, "Veri xyr wazi yeqpr gai jgliel yegtl gai wrcrl aej ypfg mlv ulrohyi.");
  assert.ok(await page.isHidden("#turn"));
});

pageTest("on a phone, the plaintext is in sight while the key is turned", async (page) => {
  await crack(page, `${SHIFTED_FERRY}. `.repeat(40));
  await page.locator("#turn").evaluate((slider) => slider.scrollIntoView({ block: "end" }));
  await page.press("#turn", "ArrowLeft");
  await settled(page);
  for (const selector of ["#crack-result", "#turn"]) {
    const { y, height } = await page.locator(selector).boundingBox();
    assert.ok(y >= 0 && y + height <= PHONE.viewport.height + 1, `${selector} is at ${y}`);
  }
}, PHONE);

pageTest("the key's alphabet table is that of explain, and the letters are paired", async (page) => {
  await unfold(page, "#why");
  const plaintext = "Keep the lamp lit until the morning comes, and do not open the door to anyone at all.";
  for (const flags of ["--shift 3", "--cipher affine --key 5,8", "--cipher atbash", "--cipher ascii94 --key 47"]) {
    const ciphertext = commandText(`encode ${flags}`, plaintext);
    await crack(page, ciphertext);
    assert.deepEqual(await rowsOf(page, "#why .key-table"), explainedTable(ciphertext));
    assert.deepEqual(await rowsOf(page, "#why .letter-pairs"), { plain: plaintext.slice(0, 52), cipher: ciphertext.slice(0, 52) });
  }
  await crack(page, SHIFTED_FERRY);
  assert.match(await page.getAttribute(".histogram", "aria-label"), /Ciphertext: h, .*Plaintext: e, .*English: e, t/);
  await turnTo(page, 1);
  assert.equal((await rowsOf(page, "#why .key-table")).cipher, "BCDEFGHIJKLMNOPQRSTUVWXYZA");

  await chooseMode(page, "Encrypt");
  await encrypt(page, FERRY);
  assert.deepEqual(await rowsOf(page, "#encrypting .key-table"), explainedTable(SHIFTED_FERRY));
});
