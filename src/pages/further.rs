//! The pages beyond the race.

use exhibits::Knobs;
use leptos::prelude::*;
use teaching::{Place, Room};

use super::{Alone, Header, LinkNotes};
use crate::app::App;
use crate::exhibit::{Display, ExhibitCard};
use crate::laboratory::Laboratory;
use crate::learn::Learn;
use crate::puzzles::Puzzles;
use crate::route::Route;
use crate::teach::Teach;

#[component]
pub fn Pages() -> impl IntoView {
    let app = App::get();
    // A page stays in place while its own knobs, or the steps of the course, change.
    let page = Memo::new(move |earlier: Option<&Route>| match app.route.get() {
        Route::Exhibit(knobs) => Route::Exhibit(Knobs::new(knobs.exhibit)),
        Route::Lesson { .. } => Route::Contents,
        Route::Lab(_) => Route::Lab(None),
        Route::Puzzle(_) | Route::Homework(_) => Route::Puzzles,
        Route::Teach(place) => Route::Teach(Place::new(place.room)),
        route @ (Route::Race | Route::Figure(_)) => earlier.cloned().unwrap_or(route),
        route => route,
    });
    let framed = |section: Route, class: &'static str, page: AnyView| {
        view! { <Header section=Some(section) /> <main class=class><LinkNotes /> {page}</main> }.into_any()
    };
    move || match page.get() {
        Route::Exhibit(knobs) => {
            view! { <Alone title=knobs.exhibit.claim><LinkedExhibit knobs /></Alone> }.into_any()
        }
        section @ Route::Lab(_) => framed(section, "bench-page", view! { <Laboratory /> }.into_any()),
        section @ Route::Puzzles => framed(section, "bench-page", view! { <Puzzles /> }.into_any()),
        Route::Teach(Place { room: Room::Present, .. }) => {
            view! { <main><LinkNotes /> <Teach room=Room::Present /></main> }.into_any()
        }
        Route::Teach(Place { room, .. }) => {
            framed(Route::Teach(Place::new(Room::Home)), "teach-page", view! { <Teach room /> }.into_any())
        }
        _ => framed(Route::Contents, "learn-page", view! { <Learn /> }.into_any()),
    }
}

/// Its knobs and the address follow each other.
#[component]
fn LinkedExhibit(knobs: Knobs) -> impl IntoView {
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
    view! { <ExhibitCard display /> }
}
