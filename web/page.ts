// Starts the page's module, and its workers and downloads when it asks for them.
import init, { start } from "./bindings.js";
import { download, load, manifest, reason, runScript, scriptAddress } from "./files";
import { rest } from "./rest";
import { askTurn, regainTurn, watchTurns } from "./turns";

function decode(bytes: Uint8Array): string {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: !marked }).decode(bytes);
  } catch {
    // As an old editor would have saved it.
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

const loader: Loader = {
  downloads: manifest.downloads ?? [],
  isScorm: manifest.scorm ?? false,
  restFailure: () => rest.failure ?? "",
  askTurn,
  regainTurn,
  watchTurns,
  // A classic worker from a Blob, sent its wasm, also starts in a sandboxed frame and from a file.
  async spawn(name: string): Promise<Worker> {
    const [wasm, address] = await Promise.all([load(`${name}.wasm`), scriptAddress(`${name}.js`)]);
    const worker = new Worker(address, { name: `${name} ${address}` });
    const mourn = (): boolean => worker.dispatchEvent(new ErrorEvent("error", { message: "the browser ended it, perhaps for lack of memory" }));
    const watch = async (): Promise<unknown> => {
      URL.revokeObjectURL(address);
      return navigator.locks.request(`${name} ${address}`, mourn);
    };
    worker.addEventListener("message", () => void watch().catch(() => null), { once: true });
    worker.postMessage(wasm);
    return worker;
  },
  fetchBytes: async (name) => new Uint8Array(await load(name)),
  // A teacher may edit these in place, so the server is always asked whether they have changed.
  fetchText: async (path) => new TextDecoder().decode(await download(path, "no-cache")),
  async readText(file: Blob): Promise<string> {
    const bytes = await file.arrayBuffer().catch(() => { throw new Error("The browser could not read it. Is it a folder?"); });
    return decode(new Uint8Array(bytes));
  },
  async loadEditor(): Promise<void> {
    if (!window.createKernelEditor) await runScript("editor.js").catch(() => { throw new Error("The editor could not be fetched."); });
  },
  async snapshot(element: Element): Promise<string> {
    if (!window.takeSnapshot) await runScript("snapshot.js");
    if (!window.takeSnapshot) throw new Error("snapshot.js is damaged");
    return window.takeSnapshot(element);
  },
  copy: async (text) => navigator.clipboard.writeText(text),
  save(name: string, content: string | Blob): void {
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => { URL.revokeObjectURL(href); }, 60_000);
  },
  // At three times the size, which is enough for print.
  async savePng(name: string, svg: string): Promise<void> {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    loader.save(name, await canvas.convertToBlob());
  },
  fail(message: string): void {
    // What follows the first fault only hides its cause.
    if (!document.getElementById("failure")?.hidden) return;
    document.getElementById("failure-cause")?.replaceChildren(message);
    document.getElementById("failure")?.removeAttribute("hidden");
    document.getElementById("loading")?.remove();
  },
};

/** A frame costs nothing until it has been scrolled to. */
async function untilSeen(): Promise<void> {
  if (window.parent === window) return;
  await new Promise<void>((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(document.documentElement);
  });
}

async function begin(): Promise<void> {
  if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly switched off");
  await untilSeen();
  rest.imports = await init({ module_or_path: await load("page.wasm") });
  start(loader);
}

begin().catch((error: unknown) => { loader.fail(`Warp & Weft could not start: ${reason(error)}.`); });
