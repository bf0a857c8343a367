//! One lane: its latest multiply-add, and its variables.

use std::sync::Arc;

use leptos::prelude::*;
use matmul::Kernel;
use replay::{LaneNote, Variable};
use worker::simulator::{Answer, Request};

use super::{Stepper, change_lane};
use crate::app::App;
use crate::platform::simulator;
use crate::stage::drawing::pen::signed;
use crate::stage::playback::Playback;
use crate::stage::player::Player;
use crate::stage::request::picture;

#[component]
pub fn LanePane(player: Player, playback: Playback) -> impl IntoView {
    let history = watch(playback);
    let title = Signal::derive(move || {
        let (warp, _) = playback.place.get()?;
        Some(format!("Lane {} of warp {}", playback.focus.get().lane, warp.warp))
    });
    let state = move || {
        playback.with_scene(|_, scene| {
            if scene.step().active.has(playback.focus.get().lane) { "active" } else { "masked off" }
        })
    };
    let sum = move || match playback
        .with_scene(|replay, scene| replay.lane_note(scene, playback.focus.get().lane))
        .flatten()
    {
        Some(note) => equation(note).into_any(),
        None => view! { <p class="equation none">"Nothing multiplied yet"</p> }.into_any(),
    };
    let variables = move || {
        let (history, (_, step)) = (history.get()?, playback.place.get()?);
        let before = step.checked_sub(1).and_then(|before| history.get(before));
        let show = |variable: &Variable| {
            show_variable(variable, before.and_then(|all| all.iter().find(|it| it.name == variable.name)))
        };
        Some(history.get(step)?.iter().map(show).collect_view())
    };
    view! {
        <div class="pane">
            <p class="pane-title">
                <Stepper noun="lane" title step=move |is_forward| change_lane(player.playback, is_forward) />
                <span class="end">{state}</span>
            </p>
            {sum}
            <dl class="variables" tabindex="0" aria-label="The lane's variables">{variables}</dl>
            <p class="legend"><span><i class="workgroup"></i>"changed since the last step"</span></p>
        </div>
    }
}

/// The lane's variables at each step. Keeping them for every lane would take too much room.
fn watch(playback: Playback) -> RwSignal<Option<Arc<Vec<Vec<Variable>>>>> {
    let (app, history) = (App::get(), RwSignal::new(None));
    let request = Memo::new(move |_| {
        let (Kernel::Gpu(kernel), (warp, _)) = (playback.kernel.get(), playback.place.get()?) else {
            return None;
        };
        let lane = playback.focus.get().lane;
        Some(match app.edited {
            Some(edited) => Request::WatchEdited { kernel: edited.kernel.get(), warp, lane },
            None => Request::WatchLane { picture: picture(app, kernel), warp, lane },
        })
    });
    Effect::new(move |_| {
        history.set(None);
        let Some(wanted) = request.get() else { return };
        leptos::task::spawn_local(async move {
            match simulator::ask(&wanted, || request.try_get_untracked().flatten().as_ref() == Some(&wanted))
                .await
            {
                Some(Ok(Answer::Lane(steps))) => history.set(Some(Arc::new(steps))),
                Some(Err(message)) => playback.problem.set(Some(message)),
                _ => {}
            }
        });
    });
    history
}

fn equation(LaneNote { product, a, b, sum }: LaneNote) -> impl IntoView {
    let term = |class, name: String, value: f32| view! { <span class=class><b>{signed(value)}</b><small>{name}</small></span> };
    view! {
        <p class="equation">
            {term("c", "sum before".into(), sum - a * b)} "+"
            {term("a", product.a.to_string(), a)} "×"
            {term("b", product.b.to_string(), b)} "="
            {term("c", product.c().to_string(), sum)}
        </p>
    }
}

fn show_variable(variable: &Variable, before: Option<&Variable>) -> impl IntoView + use<> {
    let value = |(index, value): (usize, &String)| {
        let has_changed = before.is_none_or(|before| before.values.get(index) != Some(value));
        view! { <span class:changed=has_changed>{value.replace('-', "−")}</span> }
    };
    view! { <div><dt>{variable.name.clone()}</dt><dd>{variable.values.iter().enumerate().map(value).collect_view()}</dd></div> }
}
