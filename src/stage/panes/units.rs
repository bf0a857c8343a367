//! The levels that are modelled: a whole chip, a workgroup on its clock, and a CPU core.

use leptos::prelude::*;
use machine::WarpId;
use replay::Reel;

use crate::app::App;
use crate::settings::Level;
use crate::stage::canvas::Canvas;
use crate::stage::drawing::pen::Pen;
use crate::stage::drawing::{chip, core, workgroup};
use crate::stage::playback::Playback;
use crate::stage::player::Player;

fn device_name() -> Memo<String> {
    App::get().setting(|settings| settings.device.or_usual().0.short_name())
}

#[component]
pub fn ChipPane(player: Player, playback: Playback) -> impl IntoView {
    let device = device_name();
    let draw = move |pen: &Pen| {
        if let Some(Reel::Chip(replay)) = playback.reel.get().as_deref() {
            chip::draw(pen, replay, playback.moment.get());
        }
    };
    let title = move || {
        let Reel::Chip(replay) = &*playback.reel.get()? else { return None };
        let occupancy = &replay.chip.occupancy;
        Some(view! {
            <b>{format!("{}, at {}", device.get(), replay.forecast.shape)}</b>
            <span class="end">{format!("{} of {} warps an SM", occupancy.warps, occupancy.most_warps)}</span>
        })
    };
    view! {
        <div class="pane whole zooms">
            <p class="pane-title">{title}</p>
            <Canvas
                draw
                description="C's workgroups being dealt to the chip's SMs, and how busy each pipe is"
                on_point=|_, _| {}
                on_click=move |_, _| player.zoom_to(Level::Workgroup)
            />
            <p class="legend">
                <span><i class="warp"></i>"running"</span>
                <span><i class="written"></i>"done"</span>
                <span class="hint">"An SM is one of the chip's processors. Click to look inside."</span>
            </p>
        </div>
    }
}

#[component]
pub fn WorkgroupPane(player: Player, playback: Playback) -> impl IntoView {
    let device = device_name();
    let draw = move |pen: &Pen| {
        let moment = playback.moment.get();
        playback.with_replay(|replay| {
            replay.workgroup_scene(moment).map(|scene| workgroup::draw(pen, &scene, moment.warp.warp))
        });
    };
    let zoom = move |size, point| {
        let moment = playback.moment.get_untracked();
        if let Some(warp) = playback
            .with_replay(|replay| workgroup::warp_at(size, &replay.workgroup_scene(moment)?, point))
            .flatten()
        {
            player.follow(WarpId { warp, ..moment.warp });
            player.zoom_to(Level::Warp);
        }
    };
    view! {
        <div class="pane zooms">
            <p class="pane-title">
                <b>{move || playback.place.get().map(|(warp, _)| format!("Workgroup {}", warp.workgroup))}</b>
                <span class="end">"alone on one SM of the " {device}</span>
            </p>
            <Canvas draw description="The workgroup's warps on a timeline, and its shared tiles" on_point=|_, _| {} on_click=zoom />
            <p class="legend">
                <span><i class="warp"></i>"issuing"</span>
                <span><i class="workgroup"></i>"queued"</span>
                <span><i class="stalled"></i>"stalled on memory"</span>
                <span><i class="waiting"></i>"at a barrier"</span>
            </p>
        </div>
    }
}

#[component]
pub fn CorePane(playback: Playback) -> impl IntoView {
    let draw = move |pen: &Pen| {
        if let (Some(Reel::Core(replay)), Some((_, step))) =
            (playback.reel.get().as_deref(), playback.place.get())
        {
            replay.scene(step).iter().for_each(|scene| core::draw(pen, replay, scene));
        }
    };
    view! {
        <div class="pane">
            <Canvas draw description="One core's SIMD register, and the lines in its cache" on_point=|_, _| {} on_click=|_, _| {} />
        </div>
    }
}
