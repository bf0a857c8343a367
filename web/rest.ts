// Loads the second half of the page's module. The first half imports this file, by name.
import { load, reason } from "./files";

export const rest: { imports?: WebAssembly.ModuleImports; failure?: string } = {};

export function __wasm_split_load_rest(callback: number, data: number): void {
  const imports = rest.imports ?? {};
  const report = (hasLoaded: boolean): void => {
    const table = imports.__indirect_function_table as WebAssembly.Table;
    (table.get(callback) as (data: number, hasLoaded: boolean) => void)(data, hasLoaded);
  };
  load("rest.wasm")
    .then(async (bytes) => WebAssembly.instantiate(bytes, { __wasm_split: imports }))
    .then(() => { report(true); }, (error: unknown) => { rest.failure = reason(error); report(false); });
}
