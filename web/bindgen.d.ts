/** What the page's module needs from the script that loads it. */
interface Loader {
  spawn(worker: string): Promise<Worker>;
  fetchLesson(name: string): Promise<string>;
  save(name: string, content: string | Blob): void;
  savePng(name: string, svg: string): Promise<void>;
  fail(message: string): void;
}

/** Defined by wasm-bindgen's glue, which the build puts in front of each script. */
declare const wasm_bindgen: {
  (options: { module_or_path: ArrayBuffer }): Promise<unknown>;
  /** Only in the page's module. */
  start(loader: Loader): void;
};
