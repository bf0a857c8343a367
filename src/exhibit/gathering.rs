//! Gets the course's figures what they need: simulations at once, and measurements when asked.

use exhibits::{Evidence, Knobs, Shown, Test, View};
use leptos::prelude::*;
use matmul::Feature;
use trials::Trial;
use worker::simulator::{Answer, Request};

use crate::chore::Chore;
use crate::lasting::{LastingSignal, lasting};
use crate::platform::bench::{bench, cores};
use crate::platform::simulator;

#[derive(Clone, Copy)]
pub struct Gathering {
    pub evidence: LastingSignal<Evidence>,
    pub measuring: Chore,
    pub training: Chore,
    /// Why the last simulation failed.
    pub failure: LastingSignal<Option<String>>,
}

impl Gathering {
    pub fn new() -> Self {
        let evidence = lasting(Evidence::new(untrack(|| bench().accelerator()), cores()));
        Effect::new(move |_| {
            let mut evidence = evidence.write();
            evidence.accelerator = bench().accelerator();
            evidence.has_halves = bench().open_adapter().is_none_or(|it| it.features.contains(&Feature::F16));
        });
        Self { evidence, measuring: Chore::new(), training: Chore::new(), failure: lasting(None) }
    }

    /// A figure as it is now. While a simulation is missing, it stays as it last was.
    pub fn show(self, knobs: Signal<Knobs>, view: Signal<View>) -> Memo<Shown> {
        let latest = Memo::new(move |_| knobs.read().show(view.get(), &self.evidence.read()));
        let missing = Memo::new(move |_| latest.read().missing);
        Effect::new(move |_| {
            if let Some(trial) = missing.get() {
                leptos::task::spawn_local(
                    self.simulate(trial, move || missing.try_get_untracked() == Some(Some(trial))),
                );
            }
        });
        Memo::new(move |earlier: Option<&Shown>| match earlier {
            Some(earlier) if !latest.read().is_complete => earlier.clone(),
            _ => latest.get(),
        })
    }

    async fn simulate(self, trial: Trial, is_wanted: impl Fn() -> bool) {
        let _quiet = bench().keep_quiet().await;
        match simulator::ask(&Request::Trial(trial), is_wanted).await {
            Some(Ok(Answer::Finding(finding))) => {
                self.failure.set(None);
                self.evidence.write().add_finding(trial, finding);
            }
            Some(Err(message)) => self.failure.set(Some(message)),
            _ => {}
        }
    }

    pub fn has_measured(self, tests: &[Test]) -> bool {
        tests.iter().all(|&test| self.evidence.read().reading(test).is_some())
    }

    /// Those that are missing, or if none is, all of them again. Each is shown as it ends.
    pub fn measure(self, mut tests: Vec<Test>) {
        if !self.has_measured(&tests) {
            tests.retain(|&test| !self.has_measured(&[test]));
        }
        self.training.cancel();
        let chore = self.measuring;
        chore.start(async move {
            let turn = bench().take_turn().await;
            for (index, &test) in tests.iter().enumerate() {
                let advance = |done: f64| {
                    let share = (index as f64 + done) / tests.len() as f64;
                    chore.progress.update(|so_far| *so_far = so_far.map(|so_far| so_far.max(share)));
                };
                advance(0.0);
                let reading = turn.run(test, &advance).await?;
                self.evidence.write().add_reading(test, reading);
            }
            Ok(())
        });
    }
}
