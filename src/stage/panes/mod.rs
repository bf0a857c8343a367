//! The parts of the stage that change with its level.

mod lane;
mod matrices;
mod units;
mod warp;

use leptos::prelude::*;

use super::playback::Playback;
use super::player::Player;
use crate::settings::Level;
pub use matrices::MatrixPane;

/// The machine itself, at the chosen level.
#[component]
pub fn MachinePane(player: Player, playback: Playback) -> impl IntoView {
    move || match player.level.get() {
        Level::Chip => view! { <units::ChipPane player playback /> }.into_any(),
        Level::Workgroup => view! { <units::WorkgroupPane player playback /> }.into_any(),
        Level::Warp => view! { <warp::WarpPane player playback /> }.into_any(),
        Level::Lane => view! { <lane::LanePane player playback /> }.into_any(),
        Level::Core => view! { <units::CorePane playback /> }.into_any(),
    }
}

/// A title with a button for the one before, and one for the one after.
#[component]
fn Stepper(
    noun: &'static str,
    title: Signal<Option<String>>,
    step: impl Fn(bool) + Copy + 'static,
) -> impl IntoView {
    view! {
        <b>{title}</b>
        <button type="button" class="nudge" aria-label=format!("Previous {noun}") on:click=move |_| step(false)>"‹"</button>
        <button type="button" class="nudge" aria-label=format!("Next {noun}") on:click=move |_| step(true)>"›"</button>
    }
}

fn change_lane(playback: Playback, is_forward: bool) {
    playback.with_replay(|replay| {
        let (lane, lanes) = (playback.focus.get_untracked().lane, replay.recording.warp_size);
        playback.focus_on(super::drawing::Focus {
            lane: (lane + if is_forward { 1 } else { lanes - 1 }) % lanes,
            cell: None,
        });
    });
}

/// Arrows choose a lane and a warp; plus and minus zoom.
pub fn on_key(player: Player, event: &leptos::ev::KeyboardEvent) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    match event.key().as_str() {
        "ArrowLeft" => change_lane(player.playback, false),
        "ArrowRight" => change_lane(player.playback, true),
        "ArrowUp" => player.change_warp(false),
        "ArrowDown" => player.change_warp(true),
        "+" | "=" => player.zoom_to(player.level.get_untracked().zoomed(true)),
        "-" => player.zoom_to(player.level.get_untracked().zoomed(false)),
        _ => return,
    }
    event.prevent_default();
}
