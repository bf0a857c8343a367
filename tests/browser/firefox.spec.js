// Playwright cannot drive a stock Firefox, so Puppeteer does.
import puppeteer from "puppeteer-core";
import { firefoxWithWebGpu } from "./support/browsers.js";
import { allExactWithout, AWKWARD_SHAPES, multiplyWithEveryKernel } from "./support/exactness.js";
import { expect, measure, test } from "./support/fixtures.js";
import { visitEveryRoute } from "./support/routes.js";

test("Firefox multiplies exactly, measures, trains, and opens every route", async ({ site }) => {
  test.setTimeout(480_000);
  const browser = await puppeteer.launch({ ...firefoxWithWebGpu, protocolTimeout: 400_000 });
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

    await page.goto(`${site}#/learn/network/train`);
    await page.locator("#exhibit[aria-busy=false] #measure").click();
    await page.waitForSelector(".quote[data-fact=verdict]", { timeout: 90_000 });

    await page.setViewport({ width: 360, height: 700 });
    expect(await page.evaluate(visitEveryRoute)).toEqual([]);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
