// Files, beside what the command writes for a file of the same name.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, truncateSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";

import { IS_FIREFOX } from "../tools/site.js";
import {
  FERRY, JUDGE_BLOCKS, SHIFTED_FERRY, chooseFiles, command, commandText, crack, downloadOf, fileRow, pageTest, press,
  repository, save, sentences, settled, unfold,
} from "./helpers.js";

const LAMP = "Xrrc gur ynzc yvg hagvy zbeavat";

const shiftedSentences = (code, repeats = 1) =>
  command(`encode --lang ${code} --shift random --seed 2`, `${sentences(code).join("\n")}\n`.repeat(repeats));

/** Drops files or folders on the page, as a user does from the desktop. */
async function drop(page, paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 30, y: 30, data });
}

pageTest("each of several files is the command's output, under its own extension", async (page) => {
  const mail = `From: ann@example.org\nSubject: Hello\nMIME-Version: 1.0\nContent-Type: text/plain\nContent-Transfer-Encoding: base64\n\n${btoa(SHIFTED_FERRY)}\n`;
  const files = [
    { name: "chat.csv", plainName: "chat.plain.csv", content: `name,message\nAnn,"${SHIFTED_FERRY}, Ere"\nBob,${LAMP}\n` },
    { name: "chat.json.gz", plainName: "chat.plain.json", content: gzipSync(JSON.stringify([{ sender: "Ann", text: SHIFTED_FERRY }])) },
    { name: "mail.eml", plainName: "mail.plain.eml", content: mail },
    { name: "post.html", plainName: "post.plain.html", content: `<p class="note">${LAMP}</p>\n` },
    { name: "judge", plainName: "judge.plain.txt", content: JUDGE_BLOCKS },
    { name: "german.txt", plainName: "german.plain.txt", content: shiftedSentences("de") },
    { name: "russian.txt", plainName: "russian.plain.txt", content: shiftedSentences("ru") },
    { name: "large.txt", plainName: "large.plain.txt", content: shiftedSentences("en", 90) },
  ].map((file) => ({ ...file, path: save(file.name, file.content) }));
  await chooseFiles(page, files.map(({ path }) => path));
  for (const { name, plainName, path } of files) {
    const download = await downloadOf(fileRow(page, name));
    assert.equal(download.name, plainName);
    assert.ok(download.bytes.equals(command([path])), name);
    assert.ok(!download.bytes.equals(readFileSync(path)), name);
  }
  assert.match(await fileRow(page, "german.txt").locator(".survey").textContent(), /LanguagesGerman/);
  assert.match(await fileRow(page, "russian.txt").locator(".survey").textContent(), /LanguagesRussian/);
});

pageTest("a folder can be chosen or dropped, and a later drop adds its own rows", async (page, test) => {
  if (IS_FIREFOX) return test.skip("only Chromium can be made to drop files");
  const folder = dirname(save("post/a.txt", SHIFTED_FERRY));
  save("post/inner/b.txt", LAMP);
  await page.setInputFiles("#folder-picker", folder);
  await fileRow(page, "post/inner/b.txt").waitFor();
  await settled(page);
  await press(page, "Remove");
  await press(page, "Remove");
  assert.equal(await page.locator(".file").count(), 0);

  await drop(page, [folder, save("c.txt", LAMP)]);
  await fileRow(page, "c.txt").waitFor();
  await drop(page, [save("d.txt", LAMP)]);
  await fileRow(page, "d.txt").waitFor();
  assert.deepEqual(await page.locator(".file .name").allTextContents(), ["c.txt", "post/a.txt", "post/inner/b.txt", "d.txt"]);
  assert.equal((await downloadOf(fileRow(page, "post/a.txt"))).bytes.toString(), FERRY);
});

pageTest("each member of a zip or a tar gets a row, and is what the command writes with --out-dir", async (page) => {
  const folder = dirname(save("packed/large.txt", shiftedSentences("en", 5)));
  save("packed/inner/<b>chat.json", JSON.stringify([{ sender: "Ann", text: SHIFTED_FERRY }]));
  const tar = execFileSync("tar", ["-cf", "-", "-C", folder, "large.txt", "inner"], { maxBuffer: 2e8 });
  const archives = [repository("tests/fixtures/intercepts.zip"), save("post.tar", tar), save("post.tgz", gzipSync(tar))];
  await chooseFiles(page, archives);
  await settled(page);
  let memberCount = 0;
  for (const archive of archives) {
    const output = `${folder}-${basename(archive)}`;
    command([archive, "--out-dir", output]);
    for (const path of readdirSync(output, { recursive: true }).filter((path) => path !== "inner")) {
      const { bytes } = await downloadOf(fileRow(page, `${basename(archive)}/${path}`));
      assert.ok(bytes.equals(readFileSync(join(output, path))), path);
      memberCount++;
    }
  }
  assert.ok(memberCount > 6);
  assert.equal(await page.locator(".file").count(), memberCount);
  assert.equal((await downloadOf(fileRow(page, "post.tar/inner/<b>chat.json"))).name.endsWith("chat.plain.json"), true);
});

pageTest("what is wrong with an archive is said in its row, and costs no sound member", async (page) => {
  const zip = readFileSync(repository("tests/fixtures/intercepts.zip"));
  const folder = dirname(save("faulty/sound.txt", SHIFTED_FERRY));
  save("faulty/inner.zip", zip);
  save("faulty/cut.txt", `${LAMP}\n`.repeat(2000));
  const tar = execFileSync("tar", ["-cf", "-", "-C", folder, "sound.txt", "inner.zip", "cut.txt"]);
  await chooseFiles(page, [save("cut.tar", tar.subarray(0, 30_000)), save("cut.zip", zip.subarray(0, 200)), save("report.docx", zip)]);
  assert.equal((await downloadOf(fileRow(page, "cut.tar/sound.txt"))).bytes.toString(), FERRY);
  assert.match(await fileRow(page, "cut.tar/inner.zip").textContent(), /Not read\..*zip/);
  assert.match(await fileRow(page, "cut.tar/cut.txt").textContent(), /Download what was read.*cut short/);
  assert.match(await fileRow(page, "cut.zip").textContent(), /cut short/);
  assert.match(await fileRow(page, "report.docx").textContent(), /document/);
  assert.doesNotMatch(await page.textContent("#files"), /--[a-z]/);
});

pageTest("changing a setting runs the file again", async (page) => {
  const plaintext = `${sentences("en").slice(0, 50).join("\n")}\n`;
  const path = save("keyword.txt", command("encode --cipher vigenere --key OAK", plaintext));
  const row = fileRow(page, "keyword.txt");
  const assertOutputOf = async (...flags) => assert.equal((await downloadOf(row)).bytes.toString(), commandText([...flags, path]));
  await chooseFiles(page, path);
  await assertOutputOf();
  assert.match(await row.locator(".notes").textContent(), /Turn on “Try every cipher”/);
  await page.check("#every-cipher");
  await assertOutputOf("--all");
  await page.uncheck("#every-cipher");
  await unfold(page, "#settings");
  await page.selectOption("#cipher", "ascii94");
  await assertOutputOf("--cipher", "ascii94");
  await page.selectOption("#cipher", "vigenere");
  await page.fill("#key", "OAK");
  assert.equal((await downloadOf(row)).bytes.toString(), plaintext);
});

pageTest("the survey has the command's counts, and its unsure samples are lines of the download", async (page) => {
  const path = save("doubt.txt", `${SHIFTED_FERRY}\n${LAMP}\nuv\n${FERRY}\n`);
  await chooseFiles(page, path);
  const row = fileRow(page, "doubt.txt");
  const lines = (await downloadOf(row)).bytes.toString().split("\n");
  const { messages, decoded, plain, unsure } = JSON.parse(commandText(["survey", "--json", path]));
  assert.equal(await row.locator(".status").textContent(), `${messages} messages: ${decoded} decoded, ${plain} plain, ${unsure} unsure.`);
  assert.notEqual(lines[2], "uv");
  assert.deepEqual(await row.locator(".unsure-samples li").allTextContents(), [`3: ${lines[2]}`]);
});

pageTest("a slow file shows progress, holds up no typing, and can be cancelled", async (page) => {
  const slow = command("encode --cipher substitution --key ZEBRAS", `${sentences("en").join("\n")}\n`.repeat(30)).subarray(0, 900_000);
  await page.check("#every-cipher");
  await chooseFiles(page, [save("a-slow.txt", slow), save("b-quick.txt", SHIFTED_FERRY)]);
  const progress = await page.waitForFunction(() => document.querySelector(".file progress").value);
  assert.ok((await progress.jsonValue()) < 0.1);
  await page.fill("#message", SHIFTED_FERRY);
  await page.locator("#crack-result", { hasText: FERRY }).waitFor();
  await fileRow(page, "a-slow.txt").getByRole("button", { name: "Cancel" }).click();
  assert.equal((await downloadOf(fileRow(page, "b-quick.txt"))).bytes.toString(), FERRY);
  assert.equal(await page.locator(".file").count(), 1);
});

pageTest("what is wrong with a file is said in the page's words, with no flags", async (page) => {
  const huge = save("huge.txt", "");
  truncateSync(huge, 1e9 + 1);
  const cases = [
    { path: huge, words: /over the page’s limit of 1 GB/ },
    { path: save("cut.gz", gzipSync(shiftedSentences("en")).subarray(0, 3000)), words: /Download what was read.*cut short/ },
    { path: save("noise.bin", Buffer.from(Array.from({ length: 999 }, (_, index) => index * 7))), words: /binary data.*convert it first\./ },
    { path: save("empty.txt", ""), words: /No messages\./ },
  ];
  await chooseFiles(page, cases.map(({ path }) => path));
  await settled(page);
  for (const { path, words } of cases) assert.match(await fileRow(page, basename(path)).textContent(), words);
  await crack(page, btoa(`${SHIFTED_FERRY}\n${SHIFTED_FERRY}`));
  assert.doesNotMatch(await page.textContent("main"), /--[a-z]/);
});

pageTest("a file that has vanished is reported in plain words", async (page) => {
  const path = save("gone.txt", SHIFTED_FERRY);
  await chooseFiles(page, path);
  await settled(page);
  rmSync(path);
  await page.check("#every-cipher");
  await settled(page);
  const row = fileRow(page, "gone.txt");
  assert.equal(await row.locator(".status").textContent(), "The file could not be read. If it has been moved or changed, choose it again.");
  assert.equal(await row.getByRole("link").count(), 0);
});
