//! The first screen, and its figures.

use leptos::prelude::*;

use super::{Header, LinkNotes};
use crate::app::App;
use crate::figures::{
    Crossover, Files, Ladder, Numbers, Outcome, RaceControls, RaceStatus, RecordingNotice, ResultCode,
    Roofline, Tuner,
};
use crate::forecasts::{self, Forecasts};
use crate::platform::bench::bench;
use crate::route::{Figure, Route};
use crate::stage::Stage;

#[component]
pub fn RacePage() -> impl IntoView {
    provide_context(Forecasts::new(forecasts::for_ladder));
    let app = App::get();
    let invitation = || match bench().accelerator() {
        race::Accelerator::Gpu => "Race the two chips in this computer, then look inside.",
        _ => "Race your processor, then look inside a GPU.",
    };
    view! {
        <Header section=Some(Route::Race) />
        <main class="race-page">
            <LinkNotes />
            <RecordingNotice />
            <div class="opening">
                <div>
                    <h1>"Why is a GPU faster at multiplying matrices?"</h1>
                    <p>{invitation} " " <a class="outward" href=move || app.link_to(&Route::Contents)>"New to this?"</a></p>
                </div>
                <RaceControls />
            </div>
            <RaceStatus />
            <div class="board">
                <Stage />
                <Outcome />
                <Ladder />
                <Crossover />
            </div>
            <div class="further">
                <Roofline />
                <Tuner />
                <Files />
            </div>
            <Numbers />
        </main>
    }
}

/// One of the race page's figures, with what it needs to work away from there.
#[component]
pub fn RaceFigure(figure: Figure, stands_alone: bool) -> impl IntoView {
    if matches!(figure, Figure::Ladder | Figure::Roofline) {
        provide_context(Forecasts::new(forecasts::for_ladder));
    }
    let controls =
        (!matches!(figure, Figure::Stage | Figure::Tuner)).then(|| view! { <RaceControls /> <RaceStatus /> });
    let figure = match figure {
        Figure::Stage => view! { <Stage stands_alone /> }.into_any(),
        Figure::Race => view! { <Outcome /> <ResultCode /> }.into_any(),
        Figure::Ladder => view! { <Ladder /> }.into_any(),
        Figure::Crossover => view! { <Crossover /> }.into_any(),
        Figure::Roofline => view! { <Roofline /> }.into_any(),
        Figure::Tuner => view! { <Tuner /> }.into_any(),
    };
    view! { <RecordingNotice /> {controls} {figure} }
}
