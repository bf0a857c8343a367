//! What is measured beside the race, when the visitor asks: the chips' limits, and the tuner's search.

use leptos::prelude::*;
use matmul::{Build, Kernel, Label, Measurement, MicroKernel};
use results::{Machine, Run};
use roofline::{Chip, Limits};
use tuner::Search;
use worker::simulator::{Answer, Request};

use crate::charts::OwnRun;
use crate::chore::Chore;
use crate::lasting::{Lasting, LastingSignal, lasting};
use crate::platform::bench::{bench, cores};
use crate::platform::simulator;
use crate::racing::Racing;

const MOST_OWN_RUNS: usize = 6;

#[derive(Clone, Copy)]
pub struct Study {
    /// All that the figures show: this computer's, or the recording that is open.
    pub run: Lasting<Memo<Run>>,
    pub finding_limits: Chore,
    pub tuning: Chore,
    pub timing_edited: Chore,
    /// The latest products that were timed in the Lab.
    pub own_runs: LastingSignal<Vec<OwnRun>>,
    limits: LastingSignal<Vec<Limits>>,
    racing: Racing,
}

/// Those that this computer has.
pub fn chips() -> Vec<Chip> {
    Chip::ALL.into_iter().filter(|&chip| chip != Chip::Adapter || bench().open_adapter().is_some()).collect()
}

impl Study {
    pub fn new(racing: Racing) -> Self {
        let limits = lasting(Vec::new());
        let here = move || {
            let adapter = bench().open_adapter();
            let runtime = window().navigator().user_agent().unwrap_or_default();
            Run {
                race: racing.results.get(),
                limits: limits.get(),
                searches: adapter
                    .iter()
                    .flat_map(|it| bench().tunings.read().searches(it).to_vec())
                    .collect(),
                workloads: Vec::new(),
                // The date is set when it is saved.
                machine: Machine { date: String::new(), runtime, cores: cores(), adapter },
            }
        };
        let run = Lasting(Memo::new(move |_| racing.recording.get().unwrap_or_else(here)));
        let study = Self {
            run,
            finding_limits: Chore::new(),
            tuning: Chore::new(),
            timing_edited: Chore::new(),
            own_runs: Lasting::default(),
            limits,
            racing,
        };
        study.count_demands();
        study
    }

    pub fn cancel(self) {
        self.finding_limits.cancel();
        self.tuning.cancel();
        self.timing_edited.cancel();
    }

    /// Numbers it, and finds the roofs for it to stand under.
    pub fn add_own_run(self, run: OwnRun) {
        self.racing.recording.set(None);
        self.own_runs.update(|runs| {
            let number =
                runs.last().and_then(|last| last.name.split('.').next()?.parse().ok()).unwrap_or(0) + 1;
            runs.push(OwnRun {
                name: format!("{number}. {}", String::from_iter(run.name.chars().take(13))),
                ..run
            });
            runs.drain(..runs.len().saturating_sub(MOST_OWN_RUNS));
        });
        if self.limits.read_untracked().iter().all(|limits| limits.chip != Chip::Adapter) {
            self.measure_limits(vec![Chip::Adapter]);
        }
    }

    /// None while a recording of another machine is open.
    pub fn shown_own_runs(self) -> Vec<OwnRun> {
        if self.racing.recording.read().is_some() { Vec::new() } else { self.own_runs.get() }
    }

    /// After a race, if there has been none to put under the roofs.
    pub fn find_limits(self) {
        self.racing.recording.set(None);
        if self.racing.results.read_untracked().ladder.is_empty() && !untrack(|| self.racing.is_running()) {
            self.racing.start();
        }
        self.measure_limits(untrack(chips));
    }

    fn measure_limits(self, chips: Vec<Chip>) {
        let chore = self.finding_limits;
        chore.start(async move {
            let turn = bench().take_turn().await;
            for (index, &chip) in chips.iter().enumerate() {
                let progress = |done| chore.progress.set(Some((index as f64 + done) / chips.len() as f64));
                let found = turn.limits(chip, &progress).await?;
                self.limits.update(|limits| match limits.iter_mut().find(|earlier| earlier.chip == chip) {
                    Some(earlier) => *earlier = found.raised_by(earlier),
                    None => limits.push(found),
                });
            }
            Ok(())
        });
    }

    pub fn tune(self, search: Search, patience_ms: f64) {
        self.racing.recording.set(None);
        self.tuning.start(async move { bench().take_turn().await.tune(search, patience_ms).await });
    }

    fn recheck_if_doubted(self, is_all_counted: bool) {
        let doubted = self.run.read().doubted_chips();
        if is_all_counted && !doubted.is_empty() && !self.finding_limits.is_running() {
            self.measure_limits(doubted);
        }
    }

    /// Once there are roofs, has the simulator count the bytes of each kernel that was timed.
    fn count_demands(self) {
        let uncounted = Memo::new(move |_| {
            let Run { race, limits, .. } = &*self.run.read();
            let is_wanted = race.label == Label::Measured && !limits.is_empty();
            race.ladder.iter().find(|it| is_wanted && race.demand(it.kernel).is_none()).cloned()
        });
        Effect::new(move |_| {
            let Some(measurement) = uncounted.get() else { return };
            leptos::task::spawn_local(async move {
                let _quiet = bench().keep_quiet().await;
                let is_wanted = || uncounted.read_untracked().as_ref() == Some(&measurement);
                match simulator::ask(&demand_request(&measurement), is_wanted).await {
                    Some(Ok(Answer::Demand(demand))) => {
                        self.racing.note_demand(&measurement, demand);
                        untrack(|| self.recheck_if_doubted(uncounted.read().is_none()));
                    }
                    Some(Err(message)) => self.finding_limits.failure.set(Some(message)),
                    _ => {}
                }
            });
        });
    }
}

fn demand_request(measurement: &Measurement) -> Request {
    let (shape, variant) = (measurement.shape, measurement.variant.as_deref().unwrap_or_default());
    match measurement.kernel {
        Kernel::Gpu(kernel) => {
            Request::GpuDemand { build: Build { kernel, recipe: tuner::find_recipe(variant) }, shape }
        }
        Kernel::Cpu(kernel) => {
            Request::CpuDemand { kernel, tile: MicroKernel::find(variant).unwrap_or_default().tile, shape }
        }
    }
}
