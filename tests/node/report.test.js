import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { open } from "./browser.js";
import { folderFor, program } from "./support.js";

test("the demo's report switches layers, and reads the values that GDAL finds in its maps", async (t) => {
  const folder = folderFor(t);
  execFileSync(program, ["demo", "-o", folder.path("demo")], { stdio: "pipe" });
  const file = folder.path("demo/report.html");
  assert.ok(fs.statSync(file).size < 20e6);
  const { page, seen } = await open(t, `file://${file}`, { width: 1200, height: 900 });
  const canvas = page.locator("#viewer canvas");
  const choose = async (name, label, legend) => {
    await page.getByLabel(name).first().selectOption({ label });
    await page.locator("#legend").getByText(legend).waitFor();
  };
  await choose(/^Flight/, "june (2025-06-17)", "Chl-a");
  await choose(/^Parameter/, "TP", "TP mg/L");
  const estimate = await canvas.screenshot();
  await choose(/^Show/, "Masks", "Shadow");
  assert.notDeepEqual(await canvas.screenshot(), estimate);
  await choose(/^Show/, "Chance of breaking the limit", "Chance of over 0.05");

  for (const zoom of [false, true]) {
    if (zoom) await page.getByLabel("Zoom in").click();
    const { width, height } = await canvas.boundingBox();
    let reading = null;
    // Some pixels are glint, and have no value.
    for (let x = 0.6 * width; x < width && !reading; x += 10) {
      await canvas.hover({ position: { x, y: 0.42 * height } });
      reading = (await page.locator("#readout").textContent()).match(/^TP (\S+) mg\/L \(90%: (\S+) to (\S+)\) · \d+% chance.* (\S+), (\S+)$/);
    }
    const [, value, lower, upper, lat, lon] = reading;
    // The position is shown to a metre, so any pixel that near may be the one. The interval is shown to two digits.
    const offsets = [-5e-6, -2.5e-6, 0, 2.5e-6, 5e-6];
    const input = offsets.flatMap((east) => offsets.map((north) => `${Number(lon) + east} ${Number(lat) + north}\n`)).join("");
    const near = (name) => execFileSync("gdallocationinfo", ["-valonly", "-wgs84", folder.path(`demo/maps/${name}.tif`)], { input, encoding: "utf8" }).trim().split("\n");
    const bounds = near("june_tp_interval");
    const agrees = (shown, exact, tolerance) => Math.abs(shown / exact - 1) < tolerance;
    const isThePixel = (exact, i) => agrees(value, exact, 0.01) && agrees(lower, bounds[2 * i], 0.04) && agrees(upper, bounds[2 * i + 1], 0.04);
    assert.ok(near("june_tp").some(isThePixel), reading[0]);
  }
  await page.setViewportSize({ width: 390, height: 800 });
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  assert.deepEqual([seen.errors, seen.addresses.filter((address) => !/^(file|data):/.test(address))], [[], []]);
});
