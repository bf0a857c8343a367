/** What the build tells the page about its files. */
interface Manifest {
  /** On a host: the hashed name of each file that has one, and the packages that lie beside them. */
  addresses?: Record<string, string | undefined>;
  downloads?: string[];
  /** In the single file: each one's content, as gzip in Base64. */
  packed?: Record<string, string>;
  scorm?: boolean;
}

interface Turn {
  granted: Promise<void>;
  end(afterMs: number): void;
}

/** What the page's module needs from the script that loads it. */
interface Loader {
  downloads: string[];
  isScorm: boolean;
  restFailure(): string;
  askTurn(): Turn;
  /** Only if it was given up while the tab was hidden. */
  regainTurn(): Promise<void> | undefined;
  watchTurns(report: (isAnotherTiming: boolean) => void): void;
  fetchBytes(name: string): Promise<Uint8Array>;
  snapshot(element: Element): Promise<string>;
  spawn(worker: string): Promise<Worker>;
  fetchText(path: string): Promise<string>;
  readText(file: Blob): Promise<string>;
  loadEditor(): Promise<void>;
  copy(text: string): Promise<void>;
  save(name: string, content: string | Blob): void;
  savePng(name: string, svg: string): Promise<void>;
  fail(message: string): void;
}

/** Defined by wasm-bindgen's glue, which the build puts in front of each worker's script. */
declare const wasm_bindgen: {
  (options: { module_or_path: ArrayBuffer }): Promise<unknown>;
  /** Only in the simulator's. */
  opening_answers(): Uint8Array;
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
  /** Defined once `snapshot.ts` has loaded. */
  takeSnapshot?: (element: Element) => Promise<string>;
  /** Defined once `editor.ts` has loaded. */
  createKernelEditor?: (parent: Element, text: string, onEdit: (text: string) => void, onBreakpoints: (lines: Uint32Array) => void) => KernelEditor;
}
