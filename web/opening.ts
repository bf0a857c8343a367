// Run by the build, in Node, after the simulator's glue: saves its answers for the first screen.
declare const process: { argv: string[] };
declare function require(name: "node:fs"): { readFileSync(path: string): ArrayBuffer; writeFileSync(path: string, bytes: Uint8Array): void };

// A worker greets its page as it starts.
Object.assign(globalThis, { postMessage: () => null });
const disk = require("node:fs");
void wasm_bindgen({ module_or_path: disk.readFileSync(process.argv[2]) }).then(() => {
  disk.writeFileSync(process.argv[3], wasm_bindgen.opening_answers());
});
