//! The Lab: edit any kernel, and see it checked, counted, animated and timed.

mod drafts;
mod pinned;
mod setup;
mod speed;
mod toolbar;

use leptos::prelude::*;

use crate::app::App;
use crate::figures::{Ladder, RaceControls, RaceStatus, Roofline};
use crate::forecasts::{self, Forecasts};
use crate::route::{LabLink, Route};
use crate::workbench::{Counts, CudaWords, Desk, DeskStage, Editor, Findings};
use drafts::Drafts;
use pinned::Comparison;
use setup::Setup;
use speed::{Bottleneck, TimeButton, Times};
use toolbar::Toolbar;

#[component]
pub fn Laboratory() -> impl IntoView {
    let (app, drafts, times) = (App::get(), Drafts::new(), Times::default());
    document().set_title("Lab · Warp & Weft");
    let follow_link = move || match app.route.get_untracked() {
        Route::Lab(Some(LabLink::Carried(draft))) => drafts.open_new(*draft),
        Route::Lab(Some(LabLink::Starter(id))) => {
            drafts::starter(id).into_iter().for_each(|draft| drafts.open_new(draft))
        }
        Route::Lab(None) => drafts.open_last(),
        _ => {}
    };
    follow_link();
    Effect::watch(move || app.link_opened.track(), move |_, _, _| follow_link(), false);
    // Once there is a draft, a reload must bring that back, and not what the link carried.
    Effect::new(move |_| {
        if drafts.slot.read().is_some() && matches!(*app.route.read_untracked(), Route::Lab(Some(_))) {
            app.route.set(Route::Lab(None));
        }
    });
    let has_products = Memo::new(move |_| !times.is_empty() && !app.study.own_runs.read().is_empty());
    view! {
        <Toolbar drafts />
        {move || {
            drafts.opened.track();
            view! { <Bench drafts times /> }
        }}
        <Show when=move || has_products.get()><Standings /></Show>
        <CudaWords />
    }
}

#[component]
fn Bench(drafts: Drafts, times: Times) -> impl IntoView {
    let kernel = Memo::new(move |_| drafts.draft.read().kernel.clone());
    let pinned = Memo::new(move |_| drafts.draft.read().pinned.clone());
    let desk = Desk::new(kernel, None);
    view! {
        <div class="workbench">
            <section class="card writing">
                <Setup drafts kernel desk />
                <Editor desk source=Signal::derive(move || kernel.read().source.clone()) edit=move |text| drafts.edit(|draft| draft.kernel.source = text) />
            </section>
            <div class="watching">
                <Findings desk claim="The result is right">
                    <Counts desk />
                    <Bottleneck desk />
                    <div class="acts">
                        <TimeButton desk times name=Signal::derive(move || drafts.draft.read().name.clone()) />
                        <button type="button" id="pin" on:click=move |_| drafts.edit(|draft| draft.pinned = Some(draft.kernel.clone()))>
                            {move || if pinned.read().as_ref() == Some(&*kernel.read()) { "Pinned below" } else { "Pin" }}
                        </button>
                    </div>
                </Findings>
                <DeskStage desk />
            </div>
        </div>
        {move || pinned.get().map(|pinned| view! { <Comparison drafts pinned desk times /> })}
    }
}

/// The race page's charts, which now hold the visitor's kernels too.
#[component]
fn Standings() -> impl IntoView {
    provide_context(Forecasts::new(forecasts::for_ladder));
    view! {
        <div class="standings">
            <div><RaceControls /> <RaceStatus /> <Ladder /></div>
            <Roofline />
        </div>
    }
}
