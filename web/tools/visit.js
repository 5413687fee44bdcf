// Serves web/dist under a path of its own, with no compression, and opens it in Chromium.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const PREFIX = "/some/path/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** @param {string} path From the top of the repository. */
export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const COMMAND = process.env.DECAESAR ?? repository("target/release/decaesar");

export async function serve() {
  /** @type {{ url: string, bytes: number }[]} */
  const served = [];
  const server = createServer(async ({ url = "" }, response) => {
    const name = url.startsWith(PREFIX) ? url.slice(PREFIX.length) || "index.html" : "missing";
    const body = await readFile(repository(`web/dist/${name}`)).catch(() => undefined);
    served.push({ url, bytes: body?.length ?? 0 });
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const address = `http://127.0.0.1:${port}${PREFIX}`;
  return {
    address,
    served,
    /** @param {import("playwright-core").BrowserContextOptions} [options] */
    async visit(fragment = "", options = {}) {
      const page = await browser.newPage(options);
      await page.goto(address + fragment);
      await settled(page);
      return page;
    },
    close: () => browser.close().then(() => server.close()),
  };
}

/** @param {import("playwright-core").Page} page */
export const settled = (page) => page.waitForSelector("#result[aria-busy=false]");
