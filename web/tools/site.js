// Serves web/dist under a path of its own and with no compression, and opens it in a browser.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium, firefox } from "playwright-core";

const PREFIX = "/some/path/";
/** @type {Record<string, string>} */
const CONTENT_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
/** How many milliseconds to wait for anything on the page. A busy machine may need this long. */
const PATIENCE = 180_000;

/** @param {string} path From the top of the repository. */
export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The command that the page is compared with. */
export const COMMAND = process.env.DECAESAR ?? repository("target/release/decaesar");

export const IS_FIREFOX = process.env.TEST_BROWSER === "firefox";

/** Starts the server. Its list `served` gets an entry for each request. */
async function startServer() {
  /** @type {{ url: string, bytes: number }[]} */
  const served = [];
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.startsWith(PREFIX) ? url.slice(PREFIX.length) || "index.html" : "missing";
    const body = await readFile(repository(`web/dist/${name}`)).catch(() => undefined);
    served.push({ url, bytes: body?.length ?? 0 });
    const contentType = CONTENT_TYPES[extname(name)] ?? "application/octet-stream";
    // Like any real server, this one lets the browser keep a file that two workers both load.
    response.writeHead(body ? 200 : 404, { "content-type": contentType, "cache-control": "max-age=600" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}${PREFIX}`, served, close: () => server.close() };
}

/**
 * Waits until no part of `page` is busy.
 * @param {import("playwright-core").Page} page
 */
export async function settled(page) {
  await page.waitForSelector("[aria-busy=true]", { state: "detached", strict: false });
}

function launchBrowser() {
  if (IS_FIREFOX) {
    return firefox.launch({
      // This channel drives a stock Firefox over WebDriver BiDi. Playwright 1.66 sends a command that
      // Firefox 153 does not know, so package.json names an earlier release.
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
      firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
    });
  }
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    // Chromium cannot use its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
  });
}

/** Starts the server and the browser. */
export async function startSite() {
  const server = await startServer();
  const browser = await launchBrowser();

  /**
   * A tab of a new user, which has nothing in its cache and has not opened the page yet.
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  async function newTab(options = {}) {
    // Firefox has no such permissions, and opens its clipboard by a preference.
    const permissions = IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ permissions, ...options });
    page.setDefaultTimeout(PATIENCE);
    return page;
  }

  /**
   * Opens the page as a new user.
   * @param {string} [fragment] What follows the page's address, from the #.
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  async function visit(fragment = "", options = {}) {
    const page = await newTab(options);
    await page.goto(server.address + fragment);
    await settled(page);
    return page;
  }

  async function close() {
    await browser.close();
    server.close();
  }

  return { address: server.address, served: server.served, newTab, visit, close };
}
