import { expect } from "@playwright/test";

export const expectVerdict = (page, state) => expect(page.locator(`#findings[aria-busy=false]`)).toHaveAttribute("data-state", state);

/** As a paste would. */
export async function replaceText(page, text) {
  await page.click(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return { name: file.suggestedFilename(), text: Buffer.concat(await (await file.createReadStream()).toArray()).toString() };
}

/** The open draft's text. The editor itself holds only the lines in view. */
export const draftText = async (page) => (await download(page, "Download")).text.replace(/^.*\n/, "");

/** As [what it is, how it spoils the vector add, part of its message]. */
export const HOSTILE = [
  ["an endless loop", (text) => text.replace("c[i] =", "while a[i] > 0.0 { c[i] = b[i]; }\nc[i] ="), "still running after 4,000,000 steps"],
  ["an endless loop of barriers", (text) => text.replace("if id.x", "while job.n > 0u { workgroupBarrier(); }\nif id.x"), "still running"],
  ["a giant array", (text) => text.replace("c[i] =", "var big: array<f32, 200000000>; big[i] = 1.0;\nc[i] = big[0] +"), "past the limit of 32768"],
  ["a giant constant", (text) => `const C0 = 1;${Array.from({ length: 30 }, (_, n) => `const C${n + 1} = array(C${n}, C${n});`).join("")}\n${text}`, "Written out in full"],
  ["deep nesting", (text) => text.replace("a[i]", `${"(".repeat(3000)}a[i]${")".repeat(3000)}`), "nest deeper"],
  ["a long chain", (text) => text.replace("a[i]", `${"- ".repeat(1200)}a[i]`), "longer than the limit of 1,000"],
];
