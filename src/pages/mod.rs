//! What each route shows.

mod header;

use exhibits::Knobs;
use leptos::prelude::*;

use crate::app::App;
use crate::exhibit::{Display, ExhibitCard};
use crate::figures::{
    Crossover, Files, Ladder, Numbers, Outcome, RaceControls, RaceStatus, RecordingNotice, Roofline, Tuner,
};
use crate::forecasts::{self, Forecasts};
use crate::laboratory::Laboratory;
use crate::learn::Learn;
use crate::platform::bench::bench;
use crate::puzzles::Puzzles;
use crate::route::{Figure, Route};
use crate::stage::Stage;
use header::Header;

#[component]
pub fn Page() -> impl IntoView {
    let app = App::get();
    // A page stays in place while its own knobs, or the steps of the course, change.
    let page = Memo::new(move |_| match app.route.get() {
        Route::Exhibit(knobs) => Route::Exhibit(Knobs::new(knobs.exhibit)),
        Route::Lesson { .. } => Route::Contents,
        Route::Lab(_) => Route::Lab(None),
        Route::Puzzle(_) | Route::Homework(_) => Route::Puzzles,
        route => route,
    });
    let usual_title = document().title();
    move || {
        document().set_title(&usual_title);
        match page.get() {
            Route::Race => view! { <RacePage /> }.into_any(),
            Route::Figure(figure) => {
                view! { <main class="figure-page"><LinkNotes /> <RaceFigure figure stands_alone=true /></main> }.into_any()
            }
            Route::Exhibit(knobs) => view! { <ExhibitPage knobs /> }.into_any(),
            section @ Route::Lab(_) => view! { <Header section /> <main class="bench-page"><LinkNotes /> <Laboratory /></main> }.into_any(),
            section @ Route::Puzzles => view! { <Header section /> <main class="bench-page"><LinkNotes /> <Puzzles /></main> }.into_any(),
            _ => view! { <Header section=Route::Contents /> <main class="learn-page"><LinkNotes /> <Learn /></main> }.into_any(),
        }
    }
}

#[component]
fn RacePage() -> impl IntoView {
    provide_context(Forecasts::new(forecasts::for_ladder));
    let invitation = || match bench().accelerator() {
        race::Accelerator::Gpu => "Race the two chips in this computer, then look inside.",
        _ => "Race your processor, then look inside a GPU.",
    };
    view! {
        <Header section=Route::Race />
        <main class="race-page">
            <LinkNotes />
            <RecordingNotice />
            <div class="opening">
                <div>
                    <h1>"Why is a GPU faster at multiplying matrices?"</h1>
                    <p>{invitation}</p>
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

/// Its knobs and the address follow each other.
#[component]
fn ExhibitPage(knobs: Knobs) -> impl IntoView {
    let (app, exhibit) = (App::get(), knobs.exhibit);
    let linked = move || match app.route.get_untracked() {
        Route::Exhibit(knobs) if knobs.exhibit == exhibit => Some(knobs),
        _ => None,
    };
    let display = Display::new(linked().unwrap_or(knobs), Signal::stored(false));
    Effect::watch(
        move || app.link_opened.track(),
        move |_, _, _| linked().into_iter().for_each(|knobs| display.restart_with(knobs)),
        false,
    );
    Effect::watch(
        move || display.knobs.get(),
        move |knobs, _, _| app.route.set(Route::Exhibit(knobs.clone())),
        false,
    );
    view! { <main class="figure-page"><LinkNotes /> <ExhibitCard display /></main> }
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
        Figure::Race => view! { <Outcome /> }.into_any(),
        Figure::Ladder => view! { <Ladder /> }.into_any(),
        Figure::Crossover => view! { <Crossover /> }.into_any(),
        Figure::Roofline => view! { <Roofline /> }.into_any(),
        Figure::Tuner => view! { <Tuner /> }.into_any(),
    };
    view! { <RecordingNotice /> {controls} {figure} }
}

#[component]
fn LinkNotes() -> impl IntoView {
    let notes = App::get().notes;
    view! {
        <Show when=move || !notes.read().is_empty()>
            <p class="notice" role="status" id="link-notes">
                <span>{move || notes.read().join(" ")}</span>
                <button type="button" on:click=move |_| notes.set(Vec::new())>"Dismiss"</button>
            </p>
        </Show>
    }
}
