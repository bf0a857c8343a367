/** Runs in the page, in any browser. Opens every route, and gives each error and each that scrolls sideways. */
export async function visitEveryRoute() {
  const faults = [];
  const note = (text) => faults.push(`${location.hash}: ${text}`);
  addEventListener("error", (event) => note(event.message));
  addEventListener("unhandledrejection", (event) => note(event.reason));
  console.error = note;
  const until = async (isSo) => {
    for (const end = Date.now() + 60_000; !isSo(); await new Promise((resolve) => setTimeout(resolve, 20))) {
      if (Date.now() > end) throw new Error(`${location.hash} never got to ${isSo}`);
    }
  };
  const has = (selector) => document.querySelector(selector);
  for (const route of warpweft.routes()) {
    // A note marks the page before.
    location.hash = "#/figure/race?no=such";
    await until(() => has("#link-notes"));
    location.hash = route;
    await until(() => !has("#link-notes, [aria-busy=true], [data-fitting]") && has(".card canvas, .card .chart svg, #contents, #homework"));
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth > clientWidth) note(`${scrollWidth} px wide in ${clientWidth}`);
    if (has(".notice.problem:not([hidden])")) note(has(".notice.problem:not([hidden])").textContent);
  }
  return faults;
}
