//! The project's commands. Each installs what it needs first, and says so.

mod checks;
mod modules;
mod package;
mod process;
mod server;
mod setup;
mod site;
mod toolchain;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Build, serve and test Warp & Weft")]
enum Task {
    /// Build the site for release and serve it on this computer
    Serve {
        /// The port to listen on [default: 8080, or a free one if that is taken]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Check format, lints and types, then run the native and browser tests
    Test,
    /// Build the site into dist/
    Build,
    /// Build the site, and put its single file, its zip and its SCORM package in target/package/
    Package,
    /// Photograph every route into target/screenshots/
    Screenshots {
        /// Photograph every step of the course instead
        #[arg(long)]
        course: bool,
    },
    /// Use the site at random for a long time, and fail if its memory grows
    Soak {
        #[arg(default_value_t = 60)]
        minutes: u32,
    },
    /// Measure the kernels beside the browser ML libraries, and the simulator, in Chromium
    Bench {
        /// one-thread, all-threads, adapter, scaling, repeatability, simulator, frames, keystrokes [default: all]
        parts: Vec<String>,
    },
}

fn main() -> std::process::ExitCode {
    // A failed step has printed its own output; a backtrace of xtask would only bury it.
    match run(Task::parse()) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    std::env::set_current_dir(process::workspace_root())?;
    setup::npm_packages(".")?;
    match task {
        Task::Test => checks::run_all(),
        Task::Build => build(),
        Task::Package => build().and_then(|()| package::copy_out()),
        Task::Serve { port } => build().and_then(|()| server::serve(site::DIST.as_ref(), port)),
        Task::Screenshots { course } => {
            let arguments = Vec::from_iter(course.then(|| "course".into()));
            in_browser("Taking screenshots", "tests/browser/screenshots.js", &arguments)
        }
        Task::Soak { minutes } => in_browser("Soaking", "tests/browser/soak.js", &[minutes.to_string()]),
        Task::Bench { parts } => {
            setup::npm_packages("bench")?;
            in_browser("Benchmarking", "bench/main.js", &parts)
        }
    }
}

fn build() -> Result<()> {
    site::build(&toolchain::WasmToolchain::find_or_install()?)
}

fn in_browser(step: &str, script: &str, arguments: &[String]) -> Result<()> {
    setup::browsers_and_mesa()?;
    build()?;
    process::announce(step);
    process::run(process::tool("node")?.arg(script).args(arguments))
}
