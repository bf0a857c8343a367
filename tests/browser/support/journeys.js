// A race, a chapter and a puzzle, from start to end, in a page or in a frame.
import { expect } from "@playwright/test";
import { expectStep, STEPS } from "./course.js";
import { expectRace } from "./fixtures.js";
import { expectVerdict } from "./lab.js";

export const LINKS = { race: "#/figure/race?size=32", chapter: "#/learn/cell", puzzle: "#/puzzles/vector" };

const click = (control) => control.click();

/** Reaches a control with Tab alone, and presses Enter, or another key. */
export const byKeyboard = (page, key = "Enter") => async (control) => {
  const element = await control.elementHandle();
  const way = () => element.evaluate((it) => it.compareDocumentPosition(document.activeElement));
  for (let presses = 0, position; (position = await way()); presses++) {
    expect(presses).toBeLessThan(60);
    const isAfter = position === 4;
    await page.keyboard.press(isAfter ? "Shift+Tab" : "Tab");
  }
  await page.keyboard.press(key);
};

export async function runRace(scope, press = click) {
  await press(scope.locator("#race"));
  await expectRace(scope, "finished");
  await expect(scope.locator("#verdict")).toContainText("Both results were verified");
}

export async function readChapter(scope, press = click) {
  const steps = STEPS.filter((step) => step.startsWith("cell/"));
  for (const step of steps) {
    await expectStep(scope, step);
    for (let index = 0; (await scope.locator(".answer").count()) && !(await scope.locator(".answer[data-mark=right]").count()); index++) {
      await press(scope.locator(".answer").nth(index));
      await expect(scope.locator(".answer").nth(index)).toHaveAttribute("data-mark", /right|wrong/);
    }
    if (step !== steps.at(-1)) await press(scope.locator("#next"));
  }
  await expect(scope.locator(".dots .done")).toHaveCount(steps.length);
}

export async function solvePuzzle(page, scope, enter = click) {
  await expectVerdict(scope, "wrong");
  await enter(scope.locator(".cm-content"));
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(SOLUTION);
  await expectVerdict(scope, "right");
}

const SOLUTION = `@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) { c[id.x] = a[id.x] + b[id.x]; }`;
