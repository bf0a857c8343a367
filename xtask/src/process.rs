//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub fn workspace_root() -> PathBuf {
    // Cargo sets this at run time too, which stays right when a checkout is moved.
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR");
    let xtask = manifest.as_ref().map_or(Path::new(env!("CARGO_MANIFEST_DIR")), Path::new);
    xtask.parent().expect("xtask is inside the workspace").to_owned()
}

pub fn announce(step: &str) {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    eprintln!("\n==> {step} ({} s in)", START.elapsed().as_secs());
}

/// A program from `PATH`, without the variables that cargo set for xtask itself: build scripts
/// watch them, and would run again whenever cargo is called directly.
pub fn tool(name: &str) -> Result<Command> {
    let path = which::which(name).with_context(|| format!("`{name}` is not on PATH"))?;
    Ok(program(&path))
}

pub fn program(path: &Path) -> Command {
    let mut command = Command::new(path);
    for (key, _) in std::env::vars_os() {
        let name = key.to_string_lossy();
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&key);
        }
    }
    command
}

/// A program from one of our npm packages.
pub fn npm_tool(name: &str) -> Result<Command> {
    let mut command = tool("npx")?;
    command.args(["--no-install", name]);
    Ok(command)
}

pub fn run(command: &mut Command) -> Result<()> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let status = command.status().with_context(|| format!("could not start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// What the command prints, if it runs and succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
