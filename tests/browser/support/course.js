import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

export const lessonText = (name) => readFileSync(new URL(`../../../assets/lessons/${name}.md`, import.meta.url), "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** As "chapter/step", in order. */
export const STEPS = captures(lessonText("index"), /\((\w+)\.md\)/g).flatMap((chapter) =>
  captures(lessonText(chapter), /^## .*\{#(.+)\}$/gm).map((step) => `${chapter}/${step}`),
);

export async function expectStep(page, step) {
  await expect(page.locator("#lesson")).toHaveAttribute("data-step", step);
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
}

/** Waits for a measurement that has just been asked for. */
export async function expectMeasured(page) {
  await expect(page.locator("#exhibit .measure:not(.due)").or(page.locator("#exhibit > [role=alert]:not(:empty)"))).toBeVisible();
  await expect(page.locator("#exhibit > [role=alert]")).toBeEmpty();
}

/** The figure's table, as { name: text }. `press` works a control. */
export async function readFacts(page, press = (control) => control.click()) {
  const button = page.getByRole("button", { name: "Table" });
  await press(button);
  await expect(page.locator("tr[data-fact]").first()).toBeVisible();
  const rows = await page.locator("tr[data-fact]").evaluateAll((all) => all.map((row) => [row.dataset.fact, row.cells[1].textContent]));
  await press(button);
  return Object.fromEntries(rows);
}

async function answer(page, press, turn) {
  const answers = page.locator(".answer");
  const [count, feedback] = [await answers.count(), page.locator("#feedback")];
  if ((await page.locator("#purpose").textContent()) === "Predict") {
    await expect(page.locator("#exhibit .sentence")).toBeEmpty();
    await press(answers.nth(turn % count));
    await expect(feedback).toContainText(/^(Right\.|Not so\. \S|Only a measurement)/);
    await expect(page.locator("#exhibit .sentence")).not.toBeEmpty();
    return;
  }
  // Starting from another answer on each walk, until the right one.
  for (let tried = 0; (await page.locator(".answer[data-mark=right]").count()) === 0; tried++) {
    expect(tried).toBeLessThan(count);
    const chosen = answers.nth((turn + tried) % count);
    await press(chosen);
    await expect(chosen).toHaveAttribute("data-mark", /right|wrong/);
    await expect(feedback).toContainText((await chosen.getAttribute("data-mark")) === "right" ? /^Right\.\S/ : /^Not quite\. \S/);
  }
}

/**
 * Takes every step, answers every question, and measures whatever a question waits for, or with
 * `measuresAll` whatever the prose does.
 * Gives each step's words, as they stood at the end.
 */
export async function walk(page, { press, turnPage, turn, measuresAll }) {
  const read = {};
  await press(page.getByRole("link", { name: "Start" }));
  for (const step of STEPS) {
    await test.step(step, async () => {
      await expectStep(page, step);
      await expect(page.locator(".figure canvas").first()).toBeVisible();
      const hasQuestion = await page.locator("#question").count();
      if (hasQuestion) await answer(page, press, turn);
      const isWanted = measuresAll || (await page.getByText("Only a measurement").count());
      if (isWanted && (await page.locator("#measure-here").count())) {
        await press(page.locator("#measure-here"));
        await expectMeasured(page);
      }
      await expect(page.locator(isWanted ? ".offer, main .notice" : "main .notice")).toHaveCount(0);
      await expect(page.locator(".answer[data-mark=right]")).toHaveCount(hasQuestion);

      const quotes = await page.locator(".quote").evaluateAll((all) => all.map((it) => [it.dataset.fact, it.textContent]));
      const facts = quotes.length ? await readFacts(page, press) : {};
      for (const [name, text] of quotes) expect(text.toLowerCase(), name).toBe(facts[name].toLowerCase());
      expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
      read[step] = await page.locator(".reading").innerText();
      expect(read[step]).not.toMatch(/[{}…]|NaN|\binf\b/);
      await turnPage();
    });
  }
  await expect(page.locator(".tally")).toHaveText(Array(new Set(STEPS.map((step) => step.split("/")[0])).size).fill(/(\d+) of \1 steps/));
  return read;
}
