//! The pages for teachers.

mod builder;
mod check;
mod class;
mod gradebook;
mod home;
mod notes;
mod plan;
mod playlist;
mod presenter;
mod slide;
mod worksheet;

use leptos::prelude::*;
use teaching::{Place, Room};

use crate::app::App;
use crate::route::Route;
use playlist::with_playlist;

/// The page's own settings, which its controls change through [`go`].
fn place(room: Room) -> Memo<Place> {
    let route = App::get().route;
    Memo::new(move |earlier: Option<&Place>| match &*route.read() {
        Route::Teach(place) if place.room == room => place.clone(),
        _ => earlier.cloned().unwrap_or(Place::new(room)),
    })
}

fn go(app: App, place: Place) {
    app.route.set(Route::Teach(place));
}

#[component]
fn Opening(title: &'static str, words: &'static str) -> impl IntoView {
    document().set_title(&format!("{title} · Warp & Weft"));
    view! { <div class="opening"><div><h1>{title}</h1> <p>{words}</p></div></div> }
}

#[component]
pub fn Teach(room: Room) -> impl IntoView {
    window().scroll_to_with_x_and_y(0.0, 0.0);
    match room {
        Room::Home => view! { <home::Home /> }.into_any(),
        Room::Plan => with_playlist(room, |playlist| view! { <plan::Plan playlist /> }.into_any()),
        Room::Present => {
            with_playlist(room, |playlist| view! { <presenter::Presenter playlist /> }.into_any())
        }
        Room::Worksheet => {
            with_playlist(room, |playlist| view! { <worksheet::Worksheet playlist /> }.into_any())
        }
        Room::Class => view! { <class::Class /> }.into_any(),
        Room::Embed => view! { <builder::Builder /> }.into_any(),
    }
}
