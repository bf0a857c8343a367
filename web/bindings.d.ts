// wasm-bindgen's glue for the page's module, which the build writes.

/** Gives the module's exports. */
export default function init(options: { module_or_path: ArrayBuffer }): Promise<WebAssembly.ModuleImports>;
export function start(loader: Loader): void;
