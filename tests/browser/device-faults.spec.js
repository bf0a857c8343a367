// Faults that other WebGPU projects have shipped, brought about by wrapping the browser's API.
// How far a time may be off under each is tested natively, against devices of known speed.
import { BARE, expect, expectRace, measure, poseAsGpu, race, STILL, test } from "./support/fixtures.js";

/** Installs `wrap(Class, "method", (original, ...arguments) => …)` in the page, and then `fault`. */
async function inject(page, fault) {
  const wrap = (Class, method, wrapper) => {
    const original = Class.prototype[method];
    Class.prototype[method] = function (...args) {
      return wrapper.call(this, original.bind(this), ...args);
    };
  };
  await page.addInitScript(`(${fault})(${wrap})`);
}

test("jax-js 124: with completions on a 100 ms timer, a small run is batched and marked unreliable", async ({ page, open }) => {
  await inject(page, (wrap) => {
    const onTimer = async (original, ...args) => {
      await original(...args);
      await new Promise((resolve) => setTimeout(resolve, 100 - (performance.now() % 100)));
    };
    wrap(GPUQueue, "onSubmittedWorkDone", onTimer);
    wrap(GPUBuffer, "mapAsync", onTimer);
    wrap(GPUComputePassEncoder, "dispatchWorkgroups", (original, ...args) => {
      window.dispatches = (window.dispatches ?? 0) + 1;
      original(...args);
    });
  });
  await open(BARE);
  const result = await measure(page, "gpu-coalesced", 32);
  expect(result.reliable).toBe(false);
  expect(result.doubts.join()).toContain("to report finished work");
  expect(await page.evaluate(() => window.dispatches)).toBeGreaterThan(10 * result.samples);
});

test("webai-compute-benchmark 13: the time is of the work, and not of its launch", async ({ page, open }) => {
  await inject(page, (wrap) => {
    // A device on which each dispatch takes 40 ms more, and that has no timestamps.
    let owedMs = 0;
    let queue = Promise.resolve();
    wrap(GPUAdapter, "requestDevice", (original, wanted) => original({ ...wanted, requiredFeatures: [] }));
    wrap(GPUComputePassEncoder, "dispatchWorkgroups", (original, ...args) => {
      owedMs += 40;
      original(...args);
    });
    wrap(GPUQueue, "onSubmittedWorkDone", (original) => {
      const [ms, done] = [owedMs, original()];
      owedMs = 0;
      return (queue = queue.then(() => done).then(() => ms && new Promise((resolve) => setTimeout(resolve, ms))));
    });
  });
  await open(BARE);
  const result = await measure(page, "gpu-coalesced", 8);
  expect(result.clock).toBe("wall");
  expect(result.kernel_ms).toBeGreaterThan(20);
});

for (const [name, stamps] of Object.entries({ backwards: "9n, 3n", zero: "0n, 0n", wrapped: "0n, 2n ** 64n - 5n" })) {
  test(`webgpu-samples 329: timestamps that are ${name} give way to the wall clock`, async ({ page, open }) => {
    await page.addInitScript(`window.stamps = BigUint64Array.of(${stamps})`);
    await inject(page, (wrap) => {
      wrap(GPUBuffer, "getMappedRange", function (original, ...args) {
        window.stampsRead ||= this.size === 16;
        return this.size === 16 ? window.stamps.buffer : original(...args);
      });
    });
    await open(BARE);
    const result = await measure(page, "gpu-coalesced", 32);
    expect(await page.evaluate(() => window.stampsRead)).toBe(true);
    expect(result.clock).toBe("wall");
    expect(Number.isFinite(result.gflops) && result.gflops > 0).toBe(true);
  });
}

test("tfjs 6507: a product past 128 MiB is right to its last cell", async ({ page, open }) => {
  await open(BARE);
  const wrong = await page.evaluate(async () => {
    const n = 5800;
    const [a, b] = [7, 5].map((period) => new Float32Array(n).map((_, index) => 1 + (index % period)));
    const c = await warpweft.multiply({ kernel: "gpu-tuned", recipe: "4x4-direct-8x8", m: n, k: 1, n, a, b });
    return c.findIndex((value, cell) => value !== a[Math.floor(cell / n)] * b[cell % n]);
  });
  expect(wrong).toBe(-1);
});

test("tfjs 6507: on an adapter with the default limits, that size is refused by name", async ({ page, open }) => {
  await inject(page, () => {
    Object.defineProperty(GPUSupportedLimits.prototype, "maxStorageBufferBindingSize", { get: () => 128 << 20 });
  });
  await open(`${STILL}&size=5800`);
  await expect(measure(page, "gpu-tuned", 5800)).rejects.toThrow("128 MiB (maxStorageBufferBindingSize)");
  await page.getByRole("button", { name: "Race", exact: true }).click();
  await expect(page.locator("#race-failure")).toContainText("limit for one buffer is 128 MiB");
  await expect(page.locator("#outcome h2")).toHaveText("The race");
});

test("a kernel that writes nothing is caught by the poison, and gets no time", async ({ page, open }) => {
  await inject(page, (wrap) => wrap(GPUComputePassEncoder, "dispatchWorkgroups", () => {}));
  await open(BARE);
  await expect(measure(page, "gpu-tiled", 17)).rejects.toThrow("C[0,0] is NaN");
});

test("web-llm 489: a long product goes in many submits, the first of them tiny", async ({ page, open }) => {
  await inject(page, (wrap) => {
    let workgroups = 0;
    window.submits = [];
    wrap(GPUComputePassEncoder, "dispatchWorkgroups", (original, x, y, z) => {
      workgroups += x * y * z;
      original(x, y, z);
    });
    wrap(GPUQueue, "submit", (original, commands) => {
      if (workgroups) window.submits.push(workgroups);
      workgroups = 0;
      original(commands);
    });
  });
  await open(BARE);
  const submits = await page.evaluate(async () => {
    const [a, b] = [new Float32Array(512 * 512), new Float32Array(512 * 512)];
    await warpweft.multiply({ kernel: "gpu-coalesced", m: 512, k: 512, n: 512, a, b });
    return window.submits;
  });
  expect(submits[0]).toBe(1);
  expect(submits.length).toBeGreaterThan(4);
  expect(submits.reduce((sum, workgroups) => sum + workgroups)).toBe((512 / 32) * (512 / 8));
});

test("web-llm 609: a lost device gives a message, keeps the results, and is retried only on request", async ({ page, open }) => {
  await inject(page, (wrap) => {
    window.devices = [];
    wrap(GPUAdapter, "requestDevice", async (original, wanted) => window.devices[window.devices.push(await original(wanted)) - 1]);
    wrap(GPUDevice, "createComputePipeline", function (original, wanted) {
      if (wanted.label === "gpu-tiled" && window.devices.length === 1) this.destroy();
      return original(wanted);
    });
  });
  await open(`${STILL}&size=32`);
  await page.getByRole("button", { name: "Race", exact: true }).click();
  await expect(page.locator("#race-failure")).toContainText("The WebGPU device was lost");
  await expect(page.locator("#verdict")).toContainText("Both results were verified");
  expect(await page.evaluate(() => window.devices.length)).toBe(1);

  await page.getByRole("button", { name: "Try again" }).click();
  await expectRace(page, "finished");
  await expect(page.locator("#machine")).toContainText("software adapter: google swiftshader");
});

test("wgpu 4092: live buffers are constant over 50 runs, and after a cancelled race", async ({ page, open }) => {
  await inject(page, (wrap) => {
    window.live = new Set();
    window.created = 0;
    for (const [Class, create] of [[GPUBuffer, "createBuffer"], [GPUQuerySet, "createQuerySet"]]) {
      wrap(GPUDevice, create, (original, wanted) => {
        const made = original(wanted);
        window.created++;
        window.live.add(made);
        return made;
      });
      wrap(Class, "destroy", function (original) {
        window.live.delete(this);
        original();
      });
    }
  });
  await open(`${STILL}&size=640&cpu=cpu-simd`);
  const counts = await page.evaluate(async () => {
    const [a, b, counts] = [new Float32Array(64), new Float32Array(64), new Set()];
    for (let run = 0; run < 50; run++) {
      // Buffers are kept for a product of the same shape, so the shape changes.
      const [m, k] = run % 2 ? [8, 8] : [4, 16];
      await warpweft.multiply({ kernel: "gpu-tiled", m, k, n: m, a, b });
      counts.add(window.live.size);
    }
    return { differentCounts: counts.size, hasCreated: window.created >= 50 };
  });
  expect(counts).toEqual({ differentCounts: 1, hasCreated: true });
  await page.waitForFunction(() => window.live.size === 0);

  await page.getByRole("button", { name: "Race", exact: true }).click();
  await page.waitForFunction(() => window.live.size > 0);
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.waitForFunction(() => window.live.size === 0);
});

test("a hidden tab takes no samples, and drops the one that it spoilt", async ({ page, open }) => {
  await inject(page, (wrap) => {
    let submitsSincePoison = -Infinity;
    const setHidden = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    window.passesWhileHidden = 0;
    let poison;
    wrap(GPUQueue, "writeBuffer", (original, buffer, offset, data, ...rest) => {
      if (Number.isNaN(new DataView(data.buffer, data.byteOffset).getFloat32(0, true))) poison = buffer;
      original(buffer, offset, data, ...rest);
    });
    wrap(GPUCommandEncoder, "copyBufferToBuffer", (original, source, ...rest) => {
      if (source === poison) submitsSincePoison = 0;
      original(source, ...rest);
    });
    wrap(GPUCommandEncoder, "beginComputePass", (original, wanted) => {
      window.passesWhileHidden += document.hidden;
      if (++submitsSincePoison === 1) {
        setHidden(true);
        setTimeout(() => setHidden(false), 1000);
      }
      return original(wanted);
    });
  });
  await open(BARE);
  expect((await measure(page, "gpu-coalesced", 8)).dropped_samples).toBe(1);
  expect(await page.evaluate(() => window.passesWhileHidden)).toBe(0);
});

test("on a real GPU the page calls it one, and shows no stand-in", async ({ page, open }) => {
  await poseAsGpu(page);
  await open(`${STILL}&size=32`);
  await race(page);
  await expect(page.locator("#machine")).toContainText("GPU: acme loom");
  await expect(page.locator("#verdict")).toContainText("The GPU is");
  await expect(page.locator("#outcome")).not.toContainText(/software|A6000/i);
});
