//! What the Lab, the puzzles and homework share: an editor, the simulator's findings, and the stage.

mod desk;
mod editor;
mod files;
mod findings;

use leptos::prelude::*;

pub use desk::{Checked, Desk};
pub use editor::Editor;
pub use files::{OpenButton, file_name};
pub use findings::{Counts, Findings};

use crate::stage::{Edited, EditedStage};

/// So that recording a picture never slows the answer to a keystroke.
const PICTURE_PAUSE_MS: u64 = 350;

#[component]
pub fn DeskStage(desk: Desk) -> impl IntoView {
    let settled = desk.settled(PICTURE_PAUSE_MS);
    let first = Memo::new(move |earlier: Option<&Option<lab::Kernel>>| {
        earlier.cloned().flatten().or_else(|| settled.get())
    });
    move || {
        let first = first.get()?;
        let kernel = Signal::derive(move || settled.get().unwrap_or_else(|| first.clone()));
        Some(
            view! { <EditedStage edited=Edited { kernel, breakpoints: desk.breakpoints, running: desk.running } /> },
        )
    }
}

#[component]
pub fn CudaWords() -> impl IntoView {
    let row = |(cuda, wgsl): (&'static str, &'static str)| view! { <tr><td><code>{cuda}</code></td><td><code>{wgsl}</code></td></tr> };
    view! {
        <details class="card numbers" id="cuda-words">
            <summary>"From CUDA to WGSL"</summary>
            <div class="scroller" tabindex="0" role="group" aria-label="From CUDA to WGSL">
                <table><thead><tr><th>"CUDA"</th><th>"WGSL"</th></tr></thead><tbody>{lab::CUDA_WORDS.map(row)}</tbody></table>
            </div>
        </details>
    }
}
