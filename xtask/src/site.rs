//! Builds the static site: the wasm modules, their glue, fonts and styles.
//!
//! Every file but `index.html` and the folders of `assets/` is named after its content, so a cached old worker
//! never meets a new page. Every script is a classic one, which also runs in a sandboxed frame.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;
use wasmparser::{Validator, WasmFeatures};

use crate::process::{announce, npm_tool, run};
use crate::toolchain::{TARGET, TARGET_DIR, WasmToolchain};

pub const DIST: &str = "dist";
/// Where `tsconfig.json` sends the compiled glue.
const GLUE: &str = "target/web";
const WORKERS: [&str; 3] = ["cpu-worker", FUSED_WORKER, "simulator-worker"];
/// The one module that the page can do without.
const FUSED_WORKER: &str = "cpu-fused-worker";
const FONTS: [&str; 2] = ["inter", "jetbrains-mono"];

pub fn compile(toolchain: &WasmToolchain) -> Result<Command> {
    let mut cargo = toolchain.cargo("build")?;
    cargo.args(["--release", "-p", "warpweft", "-p", "warpweft-worker"]);
    Ok(cargo)
}

pub fn build(toolchain: &WasmToolchain) -> Result<()> {
    announce("Building the site");
    run(&mut compile(toolchain)?)?;
    run(&mut npm_tool("tsc")?)?;

    let mut site = Site::empty()?;
    let (glue, wasm) = bind("warpweft")?;
    site.add("page.wasm", &wasm)?;
    site.add("page.js", (glue + &read(format!("{GLUE}/page.js"))?).as_bytes())?;
    for worker in WORKERS {
        let (glue, wasm) = bind(worker)?;
        site.add(&format!("{worker}.wasm"), &wasm)?;
        site.add(&format!("{worker}.js"), (glue + &read(format!("{GLUE}/worker.js"))?).as_bytes())?;
    }
    for font in FONTS {
        let package = Path::new("node_modules/@fontsource-variable").join(font);
        let file = package.join(format!("files/{font}-latin-wght-normal.woff2"));
        site.add(&format!("{font}.woff2"), &fs::read(file)?)?;
        fs::copy(package.join("LICENSE"), format!("{DIST}/{font}-licence.txt"))?;
    }
    site.add("editor.js", &bundle_editor()?)?;
    fs::copy("node_modules/@codemirror/view/LICENSE", format!("{DIST}/codemirror-licence.txt"))?;
    for folder in ["lessons", "puzzles", "recordings"] {
        fs::create_dir(Path::new(DIST).join(folder))?;
        for file in fs::read_dir(Path::new("assets").join(folder))? {
            let file = file?;
            fs::copy(file.path(), Path::new(DIST).join(folder).join(file.file_name()))?;
        }
    }
    let styles = site.link(&styles()?)?;
    site.add("style.css", styles.as_bytes())?;
    fs::write(format!("{DIST}/index.html"), site.link(&read("index.html")?)?)?;
    Ok(())
}

fn bundle_editor() -> Result<Vec<u8>> {
    let (entry, bundle) = (format!("{GLUE}/editor.js"), format!("{GLUE}/editor.bundle.js"));
    run(npm_tool("esbuild")?.args([
        &entry,
        "--bundle",
        "--minify",
        "--log-level=warning",
        &format!("--outfile={bundle}"),
    ]))?;
    Ok(fs::read(bundle)?)
}

/// The files written so far, as (plain name, name with hash).
struct Site(Vec<(String, String)>);

impl Site {
    fn empty() -> Result<Self> {
        if Path::new(DIST).exists() {
            fs::remove_dir_all(DIST)?;
        }
        fs::create_dir(DIST)?;
        Ok(Self(Vec::new()))
    }

    fn add(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let hash: String = Sha256::digest(content)[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        let hashed = name.replacen('.', &format!("-{hash}."), 1);
        fs::write(Path::new(DIST).join(&hashed), content)?;
        self.0.push((name.to_owned(), hashed));
        Ok(())
    }

    /// Replaces each `{{name}}` with that file's address.
    fn link(&self, text: &str) -> Result<String> {
        let replace = |text: String, (name, hashed): &(String, String)| {
            text.replace(&format!("{{{{{name}}}}}"), hashed)
        };
        let linked = self.0.iter().fold(text.to_owned(), replace);
        let broken = linked.lines().find(|line| line.contains("{{"));
        ensure!(broken.is_none(), "no such file is built: {}", broken.unwrap_or_default().trim());
        Ok(linked)
    }
}

/// Runs wasm-bindgen on a compiled module, giving its glue script and the final wasm.
fn bind(name: &str) -> Result<(String, Vec<u8>)> {
    let mut output = Bindgen::new()
        .input_path(format!("{TARGET_DIR}/{TARGET}/release/{name}.wasm"))
        .no_modules(true)?
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()
        .with_context(|| format!("wasm-bindgen failed on {name}"))?;
    let wasm = output.wasm_mut().emit_wasm();
    let everywhere = WasmFeatures::default() - WasmFeatures::RELAXED_SIMD;
    let is_relaxed = Validator::new_with_features(everywhere).validate_all(&wasm).is_err();
    ensure!(
        is_relaxed == (name == FUSED_WORKER),
        "{name}: {FUSED_WORKER} alone must use relaxed SIMD, which Safari refuses"
    );
    Ok((format!("{}\n", output.js()), wasm))
}

fn styles() -> Result<String> {
    let mut files: Vec<PathBuf> =
        fs::read_dir("style")?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "css"));
    files.sort();
    files.iter().map(read).collect()
}

fn read(path: impl AsRef<Path>) -> Result<String> {
    fs::read_to_string(&path).with_context(|| format!("could not read {}", path.as_ref().display()))
}
