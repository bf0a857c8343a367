// Opens every route of the last build in WebKitGTK, and races. On Debian: install webkit2gtk-driver
// and xvfb, and run `xvfb-run node tests/browser/webkit.js`.
import { spawn } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { visitEveryRoute } from "./support/routes.js";
import { servePage, serveSite } from "./support/server.js";

const [site, spare] = [await serveSite(), await servePage("")];
spare.close();
const driver = spawn("WebKitWebDriver", [`--port=${new URL(spare.address).port}`], { stdio: "ignore" });
process.on("exit", () => driver.kill());

async function command(path, body, method = "POST") {
  const { value } = await (await fetch(spare.address + path, { method, body: JSON.stringify(body) })).json();
  if (value?.error) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

await setTimeout(2000);
const { sessionId, capabilities } = await command("session", { capabilities: { alwaysMatch: { timeouts: { script: 600_000 } } } });
const session = `session/${sessionId}`;
const inPage = (work) => command(`${session}/execute/async`, { script: `(${work})().then(arguments[0], (it) => arguments[0]([String(it)]))`, args: [] });
await command(`${session}/window/rect`, { width: 400, height: 800 });
await command(`${session}/url`, { url: site.address });
const race = await inPage(async () => {
  while (!window.warpweft && document.getElementById("failure").hidden) await new Promise((resolve) => window.setTimeout(resolve, 100));
  return [innerWidth, await warpweft.measure({ kernel: "cpu-threads", m: 200, k: 200, n: 200 })];
});
const faults = await inPage(visitEveryRoute);
await command(session, undefined, "DELETE");
console.log(`${capabilities.browserName} ${capabilities.browserVersion}, ${race[0]} px wide: a product was ${race[1]?.verified ? "" : "not "}verified.`);
console.log(faults.join("\n") || "Every route opened cleanly.");
process.exit(faults.length || !race[1]?.verified ? 1 : 0);
