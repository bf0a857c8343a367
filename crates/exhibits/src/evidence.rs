//! What has been simulated and measured for the figures.

use matmul::{Copies, Doubt, Kernel, Measurement, Shape, Timing};
use network::{Design, Run, Work};
use race::Accelerator;
use replay::CoreReplay;
use roofline::{Chip, Limits};
use trials::{Finding, Trace, Trial};
use workloads::{Outcome, Workload};

use crate::sheet::Sheet;

/// More than any figure needs at once.
const MOST_FINDINGS: usize = 48;

/// Something that is measured on the visitor's chips, when they ask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// At [`Test::shape`].
    Product(Kernel),
    Workload {
        workload: Workload,
        on_adapter: bool,
    },
    Limits(Chip),
    /// Of the network.
    Step {
        design: Design,
        work: Work,
        on_adapter: bool,
    },
}

impl Test {
    /// No power of two, whose rows would crowd into a few sets of a CPU's cache.
    pub fn shape() -> Shape {
        Shape::square(1000).expect("within the limits")
    }
}

/// The result of any [`Test`], with zeros for what that test does not find.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub ms: f64,
    pub copy_in_ms: f64,
    pub copy_out_ms: f64,
    pub gflops: f64,
    /// From main memory.
    pub gb_s: f64,
    pub doubt: Option<Doubt>,
}

impl Reading {
    pub fn timed(compute: Timing, copies: Option<Copies>, doubts: &[Doubt]) -> Self {
        let (copy_in_ms, copy_out_ms) =
            copies.map_or((0.0, 0.0), |it| (it.upload.ms.median, it.read_back.ms.median));
        Self {
            ms: compute.ms.median,
            copy_in_ms,
            copy_out_ms,
            doubt: doubts.first().copied(),
            ..Self::default()
        }
    }

    pub fn total_ms(self) -> f64 {
        self.copy_in_ms + self.ms + self.copy_out_ms
    }
}

impl From<&Measurement> for Reading {
    fn from(it: &Measurement) -> Self {
        Self { gflops: it.gflops(), ..Self::timed(it.compute, it.copies, &it.doubts) }
    }
}

impl From<&Outcome> for Reading {
    fn from(it: &Outcome) -> Self {
        Self::timed(it.compute, it.copies, &it.doubts)
    }
}

impl From<&Limits> for Reading {
    fn from(it: &Limits) -> Self {
        Self {
            gflops: it.peak_gflops,
            gb_s: it.main_memory().map_or(it.cache_gb_s, |set| set.gb_s),
            ..Self::default()
        }
    }
}

enum Found {
    Trace(Trace),
    Core(CoreReplay),
    Numbers(Vec<f32>),
}

pub struct Evidence {
    pub accelerator: Accelerator,
    pub cores: usize,
    /// Whether the adapter has f16.
    pub has_halves: bool,
    /// For each design, the CPU's and the adapter's.
    runs: Vec<[Run; 2]>,
    findings: Vec<(Trial, Found)>,
    readings: Vec<(Test, Reading)>,
}

impl Evidence {
    pub fn new(accelerator: Accelerator, cores: usize) -> Self {
        Self {
            accelerator,
            cores,
            has_halves: true,
            runs: Vec::new(),
            findings: Vec::new(),
            readings: Vec::new(),
        }
    }

    pub fn add_finding(&mut self, trial: Trial, finding: Finding) {
        if self.findings.len() == MOST_FINDINGS {
            self.findings.remove(0);
        }
        let found = match finding {
            Finding::Trace(trace) => Found::Trace(trace),
            Finding::Core(recording) => Found::Core(CoreReplay::new(recording)),
            Finding::Numbers(numbers) => Found::Numbers(numbers),
        };
        self.findings.push((trial, found));
    }

    pub fn add_reading(&mut self, test: Test, reading: Reading) {
        self.readings.retain(|(earlier, _)| *earlier != test);
        self.readings.push((test, reading));
    }

    pub fn set_runs(&mut self, design: Design, runs: Option<[Run; 2]>) {
        self.runs.retain(|[earlier, _]| earlier.design != design);
        self.runs.extend(runs);
    }

    pub fn runs(&self, design: Design) -> Option<&[Run; 2]> {
        self.runs.iter().find(|[run, _]| run.design == design)
    }

    /// By all the chips there are, from 0 to 1.
    pub fn share_trained(&self, design: Design) -> f64 {
        let chips = if self.accelerator == Accelerator::None { 1 } else { 2 };
        self.runs(design)
            .map_or(0.0, |runs| runs[..chips].iter().map(Run::share_done).sum::<f64>() / chips as f64)
    }

    pub fn reading(&self, test: Test) -> Option<Reading> {
        self.readings.iter().find(|(known, _)| *known == test).map(|&(_, reading)| reading)
    }
}

/// Asking for something is what gets it simulated.
impl<'a> Sheet<'a> {
    fn found(&mut self, trial: Trial) -> Option<&'a Found> {
        let found = self.evidence.findings.iter().find(|(known, _)| *known == trial);
        self.shown.missing = self.shown.missing.or(found.is_none().then_some(trial));
        found.map(|(_, found)| found)
    }

    pub fn trace(&mut self, trial: Trial) -> Option<&'a Trace> {
        if let Found::Trace(trace) = self.found(trial)? { Some(trace) } else { None }
    }

    pub fn numbers(&mut self, trial: Trial) -> Option<&'a [f32]> {
        if let Found::Numbers(numbers) = self.found(trial)? { Some(numbers) } else { None }
    }

    pub fn core(&mut self, trial: Trial) -> Option<&'a CoreReplay> {
        if let Found::Core(replay) = self.found(trial)? { Some(replay) } else { None }
    }
}
