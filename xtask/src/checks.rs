//! `cargo xtask test`: the quickest checks come first.

use std::process::Stdio;
use std::thread::JoinHandle;

use anyhow::Result;

use crate::process::{announce, npm_tool, run, tool};
use crate::toolchain::WasmToolchain;
use crate::{modules, setup, site};

const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub fn run_all() -> Result<()> {
    setup::lint_components()?;
    // Installing is mostly waiting, so the checks that need none of it go ahead meanwhile.
    let toolchain = std::thread::spawn(WasmToolchain::find_or_install);
    let browsers = std::thread::spawn(setup::browsers_and_mesa);
    let checked = check_natively();
    let (toolchain, browsers) = (finish(toolchain), finish(browsers));
    checked.and(browsers)?;
    let toolchain = toolchain?;

    announce("Clippy, wasm");
    let natives = ["xtask", "warpweft-cli", "warpweft-fuzz"].into_iter().flat_map(|name| ["--exclude", name]);
    run(toolchain.cargo("clippy")?.arg("--workspace").args(natives).args(DENY_WARNINGS))?;
    announce("Native tests");
    // Each of the two leaves a core idle much of the time. `site::build` then reports any failure.
    let mut compiling = modules::compile(&toolchain)?.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let tested = run(tool("cargo")?.args(["test", "--locked", "--workspace", "--tests"]));
    if tested.is_err() {
        let _ = compiling.kill();
    }
    compiling.wait()?;
    tested?;
    site::build(&toolchain)?;
    announce("Browser tests");
    run(npm_tool("playwright")?.arg("test"))
}

fn check_natively() -> Result<()> {
    announce("Format");
    run(tool("cargo")?.args(["fmt", "--all", "--check"]))?;
    announce("ESLint");
    run(npm_tool("eslint")?.args(["--max-warnings", "0", "."]))?;
    announce("Types");
    run(npm_tool("tsc")?.arg("--noEmit"))?;
    announce("Clippy, native");
    run(tool("cargo")?.args(["clippy", "--locked", "--workspace", "--all-targets"]).args(DENY_WARNINGS))
}

fn finish<T>(installing: JoinHandle<Result<T>>) -> Result<T> {
    installing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
