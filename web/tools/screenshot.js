// Takes the picture of the page that the README shows.

import { repository, serve, settled } from "./visit.js";

const site = await serve();
const page = await site.visit("", { viewport: { width: 1060, height: 640 } });
await page.getByRole("button", { name: "Spoiler" }).click();
await page.click("#why summary");
await page.waitForSelector("#readings li");
await settled(page);
await page.screenshot({ path: repository("docs/page.png"), fullPage: true });
await site.close();
