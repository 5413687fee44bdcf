// What the tests share: the built page in Chromium, the command to compare it with, and a user's actions.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import { COMMAND, IS_FIREFOX, repository, settled, startSite } from "../tools/site.js";

export { repository, settled };

export const FERRY = "The ferry leaves at noon";
export const SHIFTED_FERRY = "Wkh ihuub ohdyhv dw qrrq";
export const JUDGE_BLOCKS = "START\nNS BFW, JAJSYX TK NRUTWYFSHJ\nEND\nSTART\nWKH IHUUB OHDYHV DW QRRQ\nEND\nENDOFINPUT\n";
export const PHONE = { viewport: { width: 320, height: 568 }, colorScheme: "dark" };

export const site = await startSite();
const folder = mkdtempSync(join(tmpdir(), "decaesar-"));
after(async () => {
  await site.close();
  rmSync(folder, { recursive: true });
});

/** Runs in the browser, and keeps the blob behind each address that the page makes. */
function keepBlobs() {
  const createObjectURL = URL.createObjectURL;
  window.blobs = new Map();
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    window.blobs.set(address, blob);
    return address;
  };
}

/** A test that gets a new user's tab, before the page is opened. An uncaught error in the page fails it. */
export function tabTest(name, body, options) {
  test(name, async (context) => {
    const page = await site.newTab(options);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    if (IS_FIREFOX) await page.addInitScript(keepBlobs);
    try {
      await body(page, context);
      assert.deepEqual(errors, []);
    } finally {
      await page.close();
    }
  });
}

export async function open(page, address = site.address) {
  await page.goto(address);
  await settled(page);
}

/** A test that gets the page, just opened by a new user. */
export function pageTest(name, body, options) {
  tabTest(name, async (page, context) => {
    await open(page);
    await body(page, context);
  }, options);
}

/** The output of the command. `args` is a list, or a string with spaces between the arguments. */
export function command(args, input) {
  const list = Array.isArray(args) ? args : args.split(" ");
  return execFileSync(COMMAND, list, { input, maxBuffer: 2e8, stdio: "pipe" });
}

export const commandText = (args, input) => command(args, input).toString();

/** The test sentences of the language `code`. */
export const sentences = (code) => readFileSync(repository(`data/test/${code}-sentences.txt`), "utf8").trim().split("\n");

/** What the card of `mode` shows, once the page has settled. */
export async function shown(page, mode = "crack") {
  await settled(page);
  return { text: await page.textContent(`#${mode}-result`), verdict: await page.textContent(`#${mode}-verdict`) };
}

export async function crack(page, text) {
  await page.fill("#message", text);
  return shown(page);
}

export async function chooseMode(page, name) {
  await page.locator(".modes").getByText(name).click();
  await settled(page);
}

export async function encrypt(page, text) {
  await page.fill("#plaintext", text);
  return shown(page, "encrypt");
}

export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).first().click();
  await settled(page);
}

export async function unfold(page, selector) {
  await page.locator(`${selector}:not([open]) > summary`).click();
}

export async function copiedLink(page) {
  await press(page, "Copy a link");
  await page.getByText("Copied the link.").filter({ visible: true }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Writes a file in the tests' folder, and returns its path. */
export function save(name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const chooseFiles = (page, paths) => page.setInputFiles("#files-picker", paths);

/** The row of the file at `path`, as the page names it. */
export const fileRow = (page, path) => page.locator(".file", { has: page.getByText(path, { exact: true }) });

/** The name and the bytes of the download in a file's `row`. */
export async function downloadOf(row) {
  await settled(row.page());
  // Playwright hears of no download in a stock Firefox, so there the link's blob is read.
  if (IS_FIREFOX) {
    const { name, base64 } = await row.getByRole("link").evaluate(async (link) => {
      const bytes = await window.blobs.get(link.href).bytes();
      return { name: link.download, base64: bytes.toBase64() };
    });
    return { name, bytes: Buffer.from(base64, "base64") };
  }
  const started = row.page().waitForEvent("download");
  await row.getByRole("link").click();
  const download = await started;
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}
