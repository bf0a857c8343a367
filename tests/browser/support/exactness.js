import { readFileSync } from "node:fs";

/** Ragged against every block size, and as long and thin as the limits allow. */
export const AWKWARD_SHAPES = [
  [1, 1, 1],
  [17, 33, 65],
  [129, 1, 127],
  [16384, 3, 1],
  [1, 3, 16384],
  [2, 16384, 3],
  [70, 67, 131],
];

/** Runs in the page. Multiplies small integers with every available kernel, and says how each did. */
export async function multiplyWithEveryKernel([m, k, n]) {
  const integers = (length, seed) =>
    Float32Array.from({ length }, () => ((seed = (seed * 48271) % 2147483647) % 9) - 4);
  const [a, b] = [integers(m * k, 1), integers(k * n, 2)];
  const expected = new Float64Array(m * n).map((_, cell) => {
    let sum = 0;
    for (let i = 0; i < k; i++) sum += a[Math.floor(cell / n) * k + i] * b[i * n + (cell % n)];
    return sum;
  });
  const outcomes = {};
  for (const { id } of warpweft.kernels().filter((kernel) => kernel.available)) {
    const c = await warpweft.multiply({ kernel: id, m, k, n, a, b });
    const wrong = expected.findIndex((value, cell) => c[cell] !== value);
    outcomes[id] = wrong < 0 && c.length === m * n ? "exact" : `cell ${wrong} of ${c.length} is ${c[wrong]}`;
  }
  return outcomes;
}

// The manual's list is the promise that the product is held to.
const manual = readFileSync(new URL("../../../docs/interface.md", import.meta.url), "utf8");
const promised = manual.split("## Kernels")[1].split("\n## ")[0].match(/^\| `[^|]+/gm).join().match(/[cg]pu-\w+/g);
export const [CPU_KERNELS, GPU_KERNELS] = ["cpu", "gpu"].map((chip) => promised.filter((id) => id.startsWith(chip)));
/** SwiftShader runs all but `gpu-f16`. */
export const RUNNABLE = CPU_KERNELS.length + GPU_KERNELS.length - 1;
export const allExactWithout = (absent) =>
  Object.fromEntries([...CPU_KERNELS, ...GPU_KERNELS].filter((id) => id !== absent).map((id) => [id, "exact"]));
