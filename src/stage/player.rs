//! Moves the leading playback through its reel. A second playback keeps in step with it.

use leptos::prelude::*;
use machine::WarpId;
use matmul::{Kernel, Matrix};
use replay::{Cell, Moment, Reel};

use super::drawing::Focus;
use super::playback::Playback;
use crate::app::App;
use crate::platform::bench::bench;
use crate::platform::watch::{each_frame, prefers_stillness};
use crate::settings::Level;

/// Steps that are quicker than this are shown only this often, so that nothing flashes thrice in a second.
const SHORTEST_PICTURE_MS: f64 = 350.0;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Playing,
    /// To the end of this step.
    Finishing,
    Paused,
}

#[derive(Clone, Copy)]
pub struct Player {
    pub playback: Playback,
    pub level: Memo<Level>,
    mode: RwSignal<Mode>,
    /// Where the warps were left for the chip or the CPU, to come back to.
    left_at: StoredValue<Option<(Moment, Focus)>>,
    app: App,
}

impl Player {
    pub fn new(app: App, is_on_screen: Memo<bool>) -> Self {
        let playback = Playback::new(app.setting(|settings| settings.staged_kernel()));
        let level = app.setting(|settings| settings.level);
        let player = Self {
            playback,
            level,
            mode: RwSignal::new(Mode::Playing),
            left_at: StoredValue::new(None),
            app,
        };
        playback.follow_settings(move |reel| player.open(reel));
        player.animate(is_on_screen);
        player
    }

    /// A playback on the same clock.
    pub fn follower(self, kernel: Memo<Kernel>) -> Playback {
        let (leader, playback) = (self.playback, Playback::new(kernel));
        playback.follow_settings(|_| {});
        Effect::new(move |_| {
            let in_step = playback.with_reel(|ours| {
                leader.with_reel(|theirs| Some(ours.in_step_with(theirs, leader.moment.get())))
            });
            in_step.into_iter().for_each(|moment| playback.moment.set(moment));
        });
        Playback { focus: leader.focus, ..playback }
    }

    pub fn is_playing(self) -> bool {
        self.mode.get() == Mode::Playing
    }

    pub fn toggle(self) {
        if self.is_playing() {
            self.stop_at(self.now(), Mode::Paused);
        } else {
            self.mode.set(Mode::Playing);
            self.app.settings.update(|settings| settings.at = None);
        }
    }

    pub fn step(self, is_forward: bool) {
        let (phase, mode) =
            if is_forward && !prefers_stillness() { (0.0, Mode::Finishing) } else { (1.0, Mode::Paused) };
        if let Some(moment) = self.playback.with_reel(|reel| Some(reel.neighbour(self.now(), is_forward))) {
            self.stop_at(Moment { phase, ..moment }, mode);
        }
    }

    pub fn scrub_to(self, step: usize) {
        self.pause_at(Moment { step, ..self.now() });
    }

    pub fn pause_at(self, moment: Moment) {
        self.stop_at(Moment { phase: 1.0, ..moment }, Mode::Paused);
    }

    pub fn zoom_to(self, level: Level) {
        if self.app.edited.is_some() && !level.shows_warps() {
            return;
        }
        let changes_reel = level != self.level.get_untracked()
            && !(level.shows_warps() && self.level.get_untracked().shows_warps());
        if changes_reel && self.level.get_untracked().shows_warps() {
            self.left_at.set_value(Some((self.now(), self.playback.focus.get_untracked())));
        }
        self.app.settings.update(|settings| {
            settings.level = level;
            settings.at = settings.at.filter(|_| !changes_reel);
        });
    }

    pub fn change_warp(self, is_forward: bool) {
        self.playback.with_replay(|replay| self.follow(replay.next_warp(self.now().warp, is_forward)));
    }

    pub fn follow_owner(self, cell: Cell) {
        if let Some((warp, _)) = self
            .playback
            .with_replay(|replay| replay.owner(cell))
            .flatten()
            .filter(|_| cell.matrix == Matrix::C)
        {
            self.follow(warp);
        }
        self.playback.point_at(Some(cell));
    }

    pub fn follow(self, warp: WarpId) {
        match self.playback.with_reel(|reel| Some(reel.clamp(Moment { warp, ..self.now() }))) {
            Some(moment) if self.is_playing() => self.playback.moment.set(moment),
            Some(moment) => self.stop_at(moment, Mode::Paused),
            None => {}
        }
    }

    fn now(self) -> Moment {
        self.playback.moment.get_untracked()
    }

    /// The address follows, so that it links to this step.
    fn stop_at(self, moment: Moment, mode: Mode) {
        self.playback.moment.set(moment);
        self.mode.set(mode);
        let place = [moment.warp.workgroup as u32, moment.warp.warp, moment.step as u32];
        self.app.settings.update(|settings| settings.at = Some(place));
    }

    fn open(self, reel: &Reel) {
        let linked = self.app.settings.read().at.map(|[workgroup, warp, step]| Moment {
            warp: WarpId { workgroup: workgroup.into(), warp },
            step: step as usize,
            phase: 1.0,
        });
        let left_at = if let Reel::Warps(_) = reel { self.left_at.write_value().take() } else { None };
        let is_still = linked.is_some() || prefers_stillness() || self.mode.get() != Mode::Playing;
        let opening = Moment { phase: if is_still { 1.0 } else { 0.0 }, ..reel.opening() };
        let moment = reel.clamp(linked.or(left_at.map(|(moment, _)| moment)).unwrap_or(opening));
        if let Reel::Warps(replay) = reel {
            let active = replay.steps_of(moment.warp).next().map(|step| step.active).unwrap_or_default();
            let lane = left_at.map(|(_, focus)| focus.lane).or(active.lanes().take(6).last());
            self.playback
                .focus
                .set(Focus { lane: lane.unwrap_or(0).min(replay.recording.warp_size - 1), cell: None });
        }
        self.playback.moment.set(moment);
        self.mode.set(if is_still { Mode::Paused } else { Mode::Playing });
    }

    /// Frames are asked for only while something moves, is seen, and disturbs no timing.
    fn animate(self, is_on_screen: Memo<bool>) {
        let is_moving = Memo::new(move |_| {
            self.mode.get() != Mode::Paused
                && self.playback.place.read().is_some()
                && is_on_screen.get()
                && !bench().is_held()
        });
        let unshown_ms = StoredValue::new(0.0);
        each_frame(is_moving, move |ms| {
            let step_ms = self.playback.with_reel(|reel| Some(reel.step_ms())).unwrap_or(0.0)
                / self.app.settings.read().speed;
            let (is_rapid, ms) =
                (step_ms < SHORTEST_PICTURE_MS && self.is_playing(), unshown_ms.get_value() + ms);
            let is_due = !is_rapid || ms >= SHORTEST_PICTURE_MS;
            unshown_ms.set_value(if is_due { 0.0 } else { ms });
            if is_due {
                self.advance(ms);
            }
        });
        // A link without a place plays, whatever the visitor had paused.
        Effect::new(move |_| {
            self.app.link_opened.track();
            self.mode.set(Mode::Playing);
        });
    }

    fn advance(self, ms: f64) {
        let Some(reel) = self.playback.reel.get() else { return };
        let mut moment = self.now();
        moment.phase += ms / reel.step_ms() * self.app.settings.read().speed;
        if self.mode.get() == Mode::Finishing && moment.phase >= 1.0 {
            moment.phase = 1.0;
            self.mode.set(Mode::Paused);
        }
        let breakpoint = match (&*reel, self.app.edited) {
            (Reel::Warps(replay), Some(edited)) if moment.phase > 1.0 => {
                replay.next_stop(moment, &edited.breakpoints.read())
            }
            _ => None,
        };
        while moment.phase > 1.0 {
            moment = reel.neighbour(Moment { phase: moment.phase - 1.0, ..moment }, true);
            if breakpoint.is_some_and(|stop| (stop.warp, stop.step) == (moment.warp, moment.step)) {
                return self.pause_at(moment);
            }
        }
        self.playback.moment.set(moment);
    }
}
