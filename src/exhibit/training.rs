//! Starts, pauses and resets the training of a figure's network.

use leptos::prelude::*;
use network::{Design, Run};

use crate::app::App;
use crate::platform::bench::bench;

#[component]
pub fn TrainingButtons(design: Design, id: &'static str) -> impl IntoView {
    let gathering = App::get().gathering;
    let (chore, evidence) = (gathering.training, gathering.evidence);
    // Another design is another run. This one keeps its laps, and can be resumed.
    on_cleanup(move || chore.cancel());
    let share_done = Memo::new(move |_| evidence.read().share_trained(design));
    let start = move || {
        let earlier =
            evidence.read_untracked().runs(design).filter(|_| share_done.get_untracked() < 1.0).cloned();
        let runs = earlier.unwrap_or_else(|| [Run::new(design), Run::new(design)]);
        let report = move |runs: &[Run; 2]| evidence.write().set_runs(design, Some(runs.clone()));
        report(&runs);
        chore.start(async move { bench().take_turn().await.train(runs, report).await });
    };
    let text = move || match share_done.get() {
        _ if chore.is_running() => "Pause",
        0.0 => "Train on this computer",
        1.0 => "Train again",
        _ => "Resume",
    };
    let reset = move |_| {
        chore.cancel();
        evidence.write().set_runs(design, None);
    };
    view! {
        <div class="measure" class:due=move || share_done.get() < 1.0>
            <Show when=move || chore.is_running()><progress aria-label="Progress" value=share_done /></Show>
            <button type="button" class="link" hidden=move || share_done.get() == 0.0 on:click=reset>"Reset training"</button>
            <button type="button" class="chore" id=id on:click=move |_| if chore.is_running() { chore.cancel() } else { start() }>{text}</button>
        </div>
    }
}
