// Takes the picture of the page that the README shows.

import { repository, settled, startSite } from "./site.js";

const site = await startSite();
const page = await site.visit("", { viewport: { width: 1060, height: 640 } });
await page.getByRole("button", { name: "Spoiler" }).click();
await settled(page);
await page.getByRole("button", { name: "Try every language" }).click();
await settled(page);
await page.click("#why summary");
await page.waitForSelector("#readings li");
await page.screenshot({ path: repository("docs/page.png"), fullPage: true });
await site.close();
