import { chromium } from "playwright-core";
import { needs } from "./support.js";

const executablePath = needs("chromium", "chromium-browser", "google-chrome");

/** A page, with the addresses that it has asked for, its errors, and how often it has loaded. */
export async function open(t, url, viewport) {
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport });
  const seen = { addresses: [], errors: [], loads: 0 };
  page.on("request", (request) => seen.addresses.push(request.url()));
  page.on("pageerror", (error) => seen.errors.push(error));
  page.on("load", () => seen.loads++);
  await page.goto(url);
  return { page, seen };
}
