//! `cargo xtask test`: the quickest checks come first.

use std::process::Stdio;

use anyhow::Result;

use crate::process::{announce, npm_tool, run, tool};
use crate::toolchain::WasmToolchain;
use crate::{modules, setup, site};

const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub fn run_all(toolchain: &WasmToolchain) -> Result<()> {
    setup::lint_components()?;
    announce("Format");
    run(tool("cargo")?.args(["fmt", "--all", "--check"]))?;
    announce("ESLint");
    run(npm_tool("eslint")?.args(["--max-warnings", "0", "."]))?;
    announce("Types");
    run(npm_tool("tsc")?.arg("--noEmit"))?;
    announce("Clippy, native");
    run(tool("cargo")?.args(["clippy", "--locked", "--workspace", "--all-targets"]).args(DENY_WARNINGS))?;
    announce("Clippy, wasm");
    run(toolchain
        .cargo("clippy")?
        .args(["--workspace", "--exclude", "xtask", "--exclude", "warpweft-cli"])
        .args(DENY_WARNINGS))?;
    announce("Native tests");
    // Each of the two leaves a core idle much of the time. `site::build` then reports any failure.
    let mut compiling = modules::compile(toolchain)?.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let tested = run(tool("cargo")?.args(["test", "--locked", "--workspace"]));
    if tested.is_err() {
        let _ = compiling.kill();
    }
    compiling.wait()?;
    tested?;
    site::build(toolchain)?;
    announce("Browser tests");
    run(npm_tool("playwright")?.arg("test"))
}
