/** What the page's module needs from the script that loads it. */
interface Loader {
  spawn(worker: string): Promise<Worker>;
  fetchText(path: string): Promise<string>;
  readText(file: Blob): Promise<string>;
  loadEditor(): Promise<void>;
  copy(text: string): Promise<void>;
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

/** What the page's module needs from an editor. Lines count from 1. */
interface KernelEditor {
  setText(text: string): void;
  annotate(
    faults: { line?: number; columns?: { start: number; end: number }; message: string }[],
    margins: { line: number; text: string; detail: string; is_wasteful: boolean }[],
  ): void;
  showRunning(line: number): void;
  goTo(line: number): void;
  destroy(): void;
}

interface Window {
  /** Defined once `editor.ts` has loaded. */
  createKernelEditor?: (parent: Element, text: string, onEdit: (text: string) => void, onBreakpoints: (lines: Uint32Array) => void) => KernelEditor;
}
