use leptos::prelude::*;
use matmul::Label;

use super::Stepper;
use crate::app::App;
use crate::settings::Level;
use crate::stage::canvas::Canvas;
use crate::stage::drawing::Focus;
use crate::stage::drawing::pen::{Pen, Point};
use crate::stage::drawing::{lanes, tiers};
use crate::stage::playback::Playback;
use crate::stage::player::Player;
use crate::widgets::Tag;

#[component]
pub fn WarpPane(player: Player, playback: Playback) -> impl IntoView {
    let measured_on = App::get().setting(|settings| settings.device.or_usual().1.measured_on);
    let draw = move |pen: &Pen| {
        playback.with_replay(|replay| {
            let scene = replay.steps_so_far(playback.moment.get())?;
            let top = tiers::draw(pen, &scene, replay.recording.latencies);
            lanes::draw(pen, replay, &scene, playback.focus.get(), top);
            Some(())
        });
    };
    let point_at = move |(width, height): Point, point: Option<Point>| {
        let (x, _) = point.filter(|&(_, y)| y < tiers::top(height))?;
        let lanes = playback.with_replay(|replay| replay.recording.warp_size)?;
        playback.focus_on(Focus { lane: ((x / width * lanes as f64) as usize).min(lanes - 1), cell: None });
        Some(())
    };
    let title = Signal::derive(move || {
        playback.place.get().map(|(warp, _)| format!("Warp {} of workgroup {}", warp.warp, warp.workgroup))
    });
    let activity = move || {
        playback.with_scene(|replay, scene| {
            format!("{} of {} lanes active", scene.step().active.count(), replay.recording.warp_size)
        })
    };
    view! {
        <div class="pane">
            <p class="pane-title">
                <Stepper noun="warp" title step=move |is_forward| player.change_warp(is_forward) />
                <span class="end">{activity}</span>
            </p>
            <Canvas
                draw
                description="The warp's lanes, wired to the memory that they touch, above the memory tiers"
                on_point=move |size, point| _ = point_at(size, point)
                on_click=move |size, point| point_at(size, Some(point)).into_iter().for_each(|()| player.zoom_to(Level::Lane))
            />
            <p class="legend tags">
                <span>{measured_on} " cycles " <Tag label=Label::Published /></span>
                <span>"cache hits " <Tag label=Label::Modelled /></span>
            </p>
        </div>
    }
}
