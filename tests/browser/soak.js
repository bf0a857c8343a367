// `cargo xtask soak`: uses one page at random for a long time, and fails if its memory grows.
import { chromium } from "@playwright/test";
import { withSwiftShader } from "./support/browsers.js";
import { serveSite } from "./support/server.js";
import { wander } from "./support/wander.js";

const minutes = Number(process.argv[2]);
const site = await serveSite();
const browser = await chromium.launch(withSwiftShader);
const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
await page.addInitScript(() => {
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    window.wasm ??= made.instance.exports;
    return made;
  };
});
await page.goto(site.address);
await page.waitForFunction(() => window.warpweft);
const tools = await page.context().newCDPSession(page);

/** Always on the same page, so that what is on the screen does not count. */
async function sample() {
  await page.evaluate(() => (location.hash = "#/learn"));
  await page.locator(".glossary").waitFor();
  for (let round = 0; round < 3; round++) await tools.send("HeapProfiler.collectGarbage");
  const [{ usedSize }, { nodes, jsEventListeners }] = [await tools.send("Runtime.getHeapUsage"), await tools.send("Memory.getDOMCounters")];
  const [used, peak, size] = await page.evaluate(() => [window.wasm.bytes_in_use(), window.wasm.most_bytes_in_use(), window.wasm.memory.buffer.byteLength]);
  return { heapMB: usedSize / 1e6, wasmMB: used / 1e6, peakMB: peak / 1e6, sizeMB: size / 1e6, nodes, listeners: jsEventListeners, workers: page.workers().length };
}

const samples = [];
for (let seed = 1, end = Date.now() + minutes * 60e3; Date.now() < end && !faults.length; seed++) {
  const fault = await page.evaluate(wander, { seed, count: 250, pause: 200, timing: 0.3 });
  if (fault) faults.push(fault);
  else console.log(`${250 * seed} actions`, JSON.stringify(samples[samples.push(await sample()) - 1]));
}
await browser.close();
site.close();

// The first third fills the caches. The lowest of each later third is what cannot be freed.
const third = Math.floor(samples.length / 3);
for (const [name, slack] of Object.entries({ heapMB: 2, wasmMB: 2, nodes: 200, listeners: 50, workers: 2 })) {
  const [middle, last] = [samples.slice(third, 2 * third), samples.slice(2 * third)].map((part) => Math.min(...part.map((it) => it[name])));
  console.log(`${name}: ${middle}, then ${last}`);
  if (last > middle + slack) faults.push(`${name} grew`);
}
// Gaps between blocks waste memory too, and are in no count of what is in use.
if (samples.some(({ sizeMB, peakMB }) => sizeMB > 2 * peakMB + 8)) faults.push("the wasm memory outgrew the most that was ever in use");
if (faults.length) throw new Error(faults.join("\n"));
