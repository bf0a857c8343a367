// Starts the page's module, and its workers and downloads when it asks for them.
{
  const addresses = JSON.parse(document.getElementById("files")?.textContent ?? "{}") as Record<string, string>;
  const loaded = new Map<string, ArrayBuffer>();
  const reason = (error: unknown): string => (error instanceof Error ? error.message : String(error));

  const download = async (name: string, address: string, cache?: RequestCache): Promise<ArrayBuffer> => {
    const response = await fetch(address, { cache }).catch((error: unknown) => {
      const hint = location.protocol === "file:" ? "; this folder must be served over http" : "";
      throw new Error(`${name} could not be fetched (${reason(error)}${hint})`);
    });
    if (!response.ok) throw new Error(`${name} is missing (HTTP ${String(response.status)})`);
    return response.arrayBuffer();
  };

  const load = async (name: string): Promise<ArrayBuffer> => {
    let bytes = loaded.get(name);
    if (!bytes) {
      bytes = await download(name, addresses[name]);
      if (name.endsWith(".wasm") && !WebAssembly.validate(bytes)) {
        throw new Error(`${name} is damaged, or this browser is too old to run it`);
      }
      loaded.set(name, bytes);
    }
    return bytes;
  };

  const loader: Loader = {
    // A classic worker from a Blob, sent its wasm, also starts in a sandboxed frame and from a file.
    async spawn(name: string): Promise<Worker> {
      const [script, wasm] = await Promise.all([load(`${name}.js`), load(`${name}.wasm`)]);
      const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      const worker = new Worker(address, { name });
      worker.addEventListener("message", () => { URL.revokeObjectURL(address); }, { once: true });
      worker.postMessage(wasm);
      return worker;
    },
    // A teacher may edit these in place, so the server is always asked whether they have changed.
    async fetchText(path: string): Promise<string> {
      return new TextDecoder().decode(await download(path, path, "no-cache"));
    },
    // Unlike Blob.text(), this heeds a byte order mark, and so reads UTF-16 too.
    readText: (file) =>
      new Promise((resolve, reject) => {
        const reader = new FileReader();
        reader.onload = (): void => { resolve(reader.result as string); };
        reader.onerror = (): void => { reject(new Error("The browser could not read it. Is it a folder?")); };
        reader.readAsText(file);
      }),
    loadEditor: () =>
      new Promise((resolve, reject) => {
        const onerror = (): void => { reject(new Error("The editor could not be fetched.")); };
        if (window.createKernelEditor) resolve();
        else document.head.append(Object.assign(document.createElement("script"), { src: addresses["editor.js"], onload: resolve, onerror }));
      }),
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
      document.getElementById("failure-cause")?.replaceChildren(message);
      document.getElementById("failure")?.removeAttribute("hidden");
      document.getElementById("loading")?.remove();
    },
  };

  const start = async (): Promise<void> => {
    if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly switched off");
    await wasm_bindgen({ module_or_path: await load("page.wasm") });
    wasm_bindgen.start(loader);
  };
  start().catch((error: unknown) => { loader.fail(`Warp & Weft could not start: ${reason(error)}.`); });
}
