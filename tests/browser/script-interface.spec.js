import { allExactWithout, AWKWARD_SHAPES, CPU_KERNELS, GPU_KERNELS, multiplyWithEveryKernel, RUNNABLE } from "./support/exactness.js";
import { BARE, expect, measure, test } from "./support/fixtures.js";

test.beforeEach(({ open }) => open(BARE));

test("routes() and kernels() list everything", async ({ page }) => {
  expect(await page.evaluate(() => warpweft.routes())).toEqual(expect.arrayContaining(["#/", "#/figure/stage"]));
  const expected = [...CPU_KERNELS, ...GPU_KERNELS].map((id) => ({ id, device: id.slice(0, 3), available: id !== "gpu-f16" }));
  expect(await page.evaluate(() => warpweft.kernels())).toEqual(expected);
  await expect(measure(page, "gpu-f16", 8)).rejects.toThrow("needs WebGPU's “shader-f16”");
});

// tracel-ai/burn 2178: a tiled kernel gave zeros in the browser only. C is poisoned before each run.
test("every kernel is exact on awkward shapes", async ({ page }) => {
  for (const shape of AWKWARD_SHAPES) {
    expect(await page.evaluate(multiplyWithEveryKernel, shape), shape.join("×")).toEqual(allExactWithout("gpu-f16"));
  }
});

test("multiply() takes views and fractions, leaves its inputs alone, and may be called in parallel", async ({ page }) => {
  const { results, store } = await page.evaluate(async () => {
    const store = Float32Array.of(9, 0.5, 2, 3, 4.25, 9);
    const [a, b] = [store.subarray(1, 3), store.subarray(3, 5)];
    const usable = warpweft.kernels().filter((kernel) => kernel.available);
    const calls = usable.map(({ id }) => warpweft.multiply({ kernel: id, m: 1, k: 2, n: 1, a, b }));
    return { results: (await Promise.all(calls)).map((c) => c[0]), store: [...store] };
  });
  expect(results).toEqual(Array(RUNNABLE).fill(10));
  expect(store).toEqual([9, 0.5, 2, 3, 4.25, 9]);
});

test("multiply() is exact on each path that a size takes, though its inputs are overwritten at once", async ({ page }) => {
  const wrong = await page.evaluate(async () => {
    const wrong = [];
    let turn = 0;
    const cases = [["cpu-simd", 1101, 300, 531], ["cpu-threads", 1101, 300, 531], ["cpu-threads", 30, 300, 4001], ["cpu-simd", 1, 999, 4001], ["gpu-tuned", 99, 130, 70]];
    // Twice each, since the second run gets the memory of the first.
    for (const [kernel, m, k, n] of cases.flatMap((each) => [each, each])) {
      const { a, b } = await warpweft.inputs({ m, k, n });
      a.fill(++turn, 0, k);
      const [scratchA, scratchB] = [a.slice(), b.slice()];
      const product = warpweft.multiply({ kernel, m, k, n, a: scratchA, b: scratchB });
      [scratchA, scratchB].forEach((scratch) => scratch.fill(NaN));
      const c = await product;
      for (let step = 0; step < Math.max(m, n); step++) {
        const [row, col] = [step % m, step % n];
        let sum = 0;
        for (let i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + col];
        if (c[row * n + col] !== sum) wrong.push(`${kernel} at ${m}×${k}×${n}`);
      }
    }
    return [...new Set(wrong)];
  });
  expect(wrong).toEqual([]);
});

// naga accepts some shaders that Chrome refuses.
test("Chrome compiles every candidate of the tuner, and one can be asked for by name", async ({ page }) => {
  const { count, complaints } = await page.evaluate(async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice({ requiredFeatures: ["subgroups"] });
    const complaints = [];
    for (const { id, source } of warpweft.recipes()) {
      const { messages } = await device.createShaderModule({ code: source }).getCompilationInfo();
      complaints.push(...messages.map(({ message }) => `${id}: ${message}`));
    }
    return { count: warpweft.recipes().length, complaints };
  });
  expect({ complaints, hasMany: count > 40 }).toEqual({ complaints: [], hasMany: true });
  const ask = (recipe) => page.evaluate((recipe) => warpweft.measure({ kernel: "gpu-tuned", recipe, m: 9, k: 99, n: 1 }), recipe);
  expect(await ask("4x1-split32-4x1")).toMatchObject({ verified: true, variant: "4x1-split32-4x1" });
  await expect(ask("9x9-magic")).rejects.toThrow("`recipe` must be an id from recipes()");
});

test("measure() gives consistent, verified figures and names the adapter", async ({ page }) => {
  for (const kernel of ["cpu-blocked", "cpu-threads", "gpu-vector"]) {
    const result = await measure(page, kernel, 65, 33, 47);
    expect(result).toMatchObject({ verified: true, extrapolated: false, reliable: result.doubts.length === 0 });
    expect(result.gflops * result.kernel_ms * 1e6).toBeCloseTo(2 * 65 * 33 * 47);
    expect(result.total_ms).toBeCloseTo(result.upload_ms + result.kernel_ms + result.read_back_ms);
    expect(result.total_ms > result.kernel_ms).toBe(kernel !== "cpu-blocked");
    expect(result.adapter).toEqual(kernel === "gpu-vector" ? { name: "google swiftshader", software: true } : undefined);
  }
});

test("a kernel far too slow for the size is extrapolated from a band", async ({ page }) => {
  expect(await measure(page, "gpu-single", 3000)).toMatchObject({ verified: true, extrapolated: true });
});

test("bad input rejects with an Error that names the cause", async ({ page }) => {
  const messages = await page.evaluate(() => {
    const good = { kernel: "cpu-simd", m: 2, k: 1, n: 1, a: new Float32Array(2), b: new Float32Array(1) };
    const changes = [{ kernel: "gpu-fast" }, { m: 0 }, { k: 1.5 }, { n: "1" }, { n: 16385 }, { a: [1, 2] }, { m: 3 }];
    const calls = [...changes.map((change) => warpweft.multiply({ ...good, ...change })), warpweft.measure()];
    return Promise.all(calls.map((call) => call.catch((error) => error instanceof Error && error.message)));
  });
  const causes = [
    "no kernel “gpu-fast”",
    "M is 0",
    "K must be a whole number",
    "`n` must be a number",
    "1 to 16,384",
    "`a` must be a Float32Array",
    "A has length 2, but 3 × 1 needs 3",
    "`kernel` must be",
  ];
  expect(messages).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});

test("all cores finish 5000 × 5000 while the page goes on answering", async ({ page, open }) => {
  await open("#/figure/stage?at=0.0.0");
  await expect(page.locator("#stage")).toHaveAttribute("data-at", "0.0.0");
  const outcome = await page.evaluate(async () => {
    const n = 5000;
    const a = new Float32Array(n * n).map((_, cell) => (cell % 7) - 3);
    const b = new Float32Array(n * n).map((_, cell) => (cell % 11) - 5);
    const product = warpweft.multiply({ kernel: "cpu-threads", m: n, k: n, n, a, b });
    setTimeout(() => document.querySelector("[aria-label='Step forward']").click(), 50);
    const c = await product;
    const placeWhenDone = document.querySelector("#stage").dataset.at;
    // Along a diagonal, so that every row and every column is tried.
    let wrong = 0;
    for (let row = 0; row < n; row++) {
      const col = (row * 7) % n;
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
      wrong += sum !== c[row * n + col];
    }
    return { wrong, placeWhenDone };
  });
  expect(outcome).toEqual({ wrong: 0, placeWhenDone: "0.0.1" });
});
