//! Compiles the wasm modules, and gives each its script. Every script is a classic one, which also
//! runs in a sandboxed frame and from a file.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use wasm_bindgen_cli_support::Bindgen;
use wasmparser::{Validator, WasmFeatures};

use crate::process::{announce, npm_tool, run, tool};
use crate::toolchain::{TARGET, TARGET_DIR, WasmToolchain};

/// Where `tsconfig.json` sends the compiled glue.
const GLUE: &str = "target/web";
const WORKERS: [&str; 3] = ["cpu-worker", FUSED_WORKER, "simulator-worker"];
/// The one module that the page can do without.
const FUSED_WORKER: &str = "cpu-fused-worker";

pub fn compile(toolchain: &WasmToolchain) -> Result<Command> {
    let mut cargo = toolchain.cargo("build")?;
    cargo.args(["--release", "-p", "warpweft", "-p", "warpweft-worker"]);
    Ok(cargo)
}

/// As (name, content).
pub fn build(toolchain: &WasmToolchain) -> Result<Vec<(String, Vec<u8>)>> {
    announce("Building the site");
    run(&mut compile(toolchain)?)?;
    run(&mut npm_tool("tsc")?)?;

    let mut files = page()?;
    for worker in WORKERS {
        let (glue, wasm) = bind(Bindgen::new().no_modules(true)?, &compiled(worker), worker)?;
        if worker == "simulator-worker" {
            files.push(("opening.bin".into(), opening(&glue, &wasm)?));
        }
        files.push((
            format!("{worker}.js"),
            (glue + &fs::read_to_string(format!("{GLUE}/worker.js"))?).into(),
        ));
        files.push((format!("{worker}.wasm"), wasm));
    }
    for script in ["editor", "snapshot"] {
        files.push((format!("{script}.js"), bundle(script)?));
    }
    Ok(files)
}

fn compiled(name: &str) -> String {
    format!("{TARGET_DIR}/{TARGET}/release/{name}.wasm")
}

/// All that only `src/rest.rs` leads to goes into a module of its own, which the first screen does without.
fn page() -> Result<Vec<(String, Vec<u8>)>> {
    let (whole, first) = (fs::read(compiled("warpweft"))?, format!("{GLUE}/split/first.wasm"));
    let folder = format!("{GLUE}/split");
    let mut options = wasm_split_cli_support::Options::new(&whole);
    (options.output_dir, options.main_out_path, options.link_name) =
        (Path::new(&folder), Path::new(&first), "./rest.js");
    let split = wasm_split_cli_support::transform(options)
        .map_err(|error| anyhow!("could not split the page: {error:#}"))?;
    let [rest] = &split.split_modules[..] else {
        anyhow::bail!("the page should split in two: {:?}", split.split_modules)
    };
    let rest = without_custom_sections(&fs::read(rest)?)?;
    check_features("rest", &rest)?;

    let mut bindgen = Bindgen::new();
    let (glue, wasm) =
        bind(bindgen.web(true)?.omit_default_module_path(true).keep_lld_exports(true), &first, "page")?;
    fs::write(format!("{GLUE}/bindings.js"), glue)?;
    Ok(vec![("page.wasm".into(), wasm), ("rest.wasm".into(), rest), ("page.js".into(), bundle("page")?)])
}

/// Those hold the names of functions, which are larger than their code.
fn without_custom_sections(wasm: &[u8]) -> Result<Vec<u8>> {
    let (mut kept, mut reader) = (wasm[..8].to_vec(), wasmparser::BinaryReader::new(&wasm[8..], 8));
    while !reader.eof() {
        let (start, id, length) = (reader.original_position(), reader.read_u8()?, reader.read_var_u32()?);
        reader.read_bytes(length as usize)?;
        kept.extend(wasm[start..reader.original_position()].iter().filter(|_| id != 0));
    }
    Ok(kept)
}

/// The simulator's answers for the first screen, from the very module that ships.
fn opening(glue: &str, wasm: &[u8]) -> Result<Vec<u8>> {
    let [script, module, answers] = ["cjs", "wasm", "bin"].map(|kind| format!("{GLUE}/opening.{kind}"));
    fs::write(&script, glue.to_owned() + &fs::read_to_string(format!("{GLUE}/opening.js"))?)?;
    fs::write(&module, wasm)?;
    run(tool("node")?.args([&script, &module, &answers]))?;
    Ok(fs::read(answers)?)
}

fn bundle(name: &str) -> Result<Vec<u8>> {
    let (entry, bundle) = (format!("{GLUE}/{name}.js"), format!("{GLUE}/{name}.bundle.js"));
    let output = format!("--outfile={bundle}");
    run(npm_tool("esbuild")?.args([&entry, "--bundle", "--minify", "--log-level=warning", &output]))?;
    Ok(fs::read(bundle)?)
}

/// Gives the glue script and the final wasm.
fn bind(bindgen: &mut Bindgen, path: &str, name: &str) -> Result<(String, Vec<u8>)> {
    let bindgen = bindgen.input_path(path).remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output().with_context(|| format!("wasm-bindgen failed on {name}"))?;
    let wasm = without_custom_sections(&output.wasm_mut().emit_wasm())?;
    check_features(name, &wasm)?;
    Ok((format!("{}\n", output.js()), wasm))
}

fn check_features(name: &str, wasm: &[u8]) -> Result<()> {
    let everywhere = WasmFeatures::default() - WasmFeatures::RELAXED_SIMD;
    let is_relaxed = Validator::new_with_features(everywhere).validate_all(wasm).is_err();
    ensure!(
        is_relaxed == (name == FUSED_WORKER),
        "{name}: {FUSED_WORKER} alone must use relaxed SIMD, which Safari refuses"
    );
    Ok(())
}
