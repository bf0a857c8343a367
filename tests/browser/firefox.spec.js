// Playwright cannot drive a stock Firefox, so Puppeteer does.
import puppeteer from "puppeteer-core";
import { firefoxWithWebGpu } from "./support/browsers.js";
import { allExactWithout, AWKWARD_SHAPES, multiplyWithEveryKernel } from "./support/exactness.js";
import { expect, measure, test } from "./support/fixtures.js";

test("Firefox multiplies exactly, measures, and draws the stage and a lesson", async ({ site }) => {
  const browser = await puppeteer.launch(firefoxWithWebGpu);
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(`${site}#/figure/stage?at=0.0.0`);
    await page.waitForFunction(() => window.warpweft && document.querySelector("#stage[data-at]"));

    for (const shape of AWKWARD_SHAPES) {
      expect(await page.evaluate(multiplyWithEveryKernel, shape), shape.join("×")).toEqual(allExactWithout("gpu-subgroup"));
    }
    for (const kernel of ["cpu-threads", "gpu-f16"]) {
      const result = await measure(page, kernel, 64);
      expect(result.verified).toBe(true);
      expect(result.gflops).toBeGreaterThan(0);
    }
    // microsoft/onnxruntime 26367: f16 gave NaN.
    const overflow = await page.evaluate(() => {
      const request = { kernel: "gpu-f16", m: 1, k: 1, n: 1, a: Float32Array.of(300), b: Float32Array.of(300) };
      return warpweft.multiply(request).catch((error) => error.message);
    });
    expect(overflow).toContain("C[0,0] overflowed");

    await page.goto(`${site}#/learn/losing/filter`);
    await page.locator("#exhibit[aria-busy=false] #measure").click();
    await page.waitForSelector(".quote[data-fact=verdict]", { timeout: 90_000 });
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
