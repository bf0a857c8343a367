//! What the network's figures share.

use network::{Design, Work};

use crate::Test;
use crate::ink::{Colour, Paint};
use crate::knobs::Control::Stops;
use crate::knobs::{Knob, knob};
use crate::sheet::Sheet;
use crate::subject::Subject;

pub const BATCH: Knob = knob("batch", "Batch", "64", Stops(&[1, 4, 16, 64, 256, 1024]));
pub const WIDTH: Knob = knob("width", "Width", "128", Stops(&[32, 64, 128, 256, 512]));
pub const ONE_CORE: &str = "The CPU uses one core, since a page's workers share no memory.";

impl Subject {
    /// A software adapter's line is paler than a GPU's.
    pub fn paint(self) -> Paint {
        self.colour().at(if self == Self::Software { 0.4 } else { 1.0 })
    }
}

impl Sheet<'_> {
    pub fn design(&mut self) -> Design {
        let design = Design { batch: self.number("batch"), width: self.number("width") };
        self.given("batch", "Digits in a batch", design.batch);
        self.given("width", "Width of a hidden layer", design.width);
        design
    }

    pub fn step_ms(&mut self, subject: Subject, design: Design, work: Work) -> Option<f64> {
        self.footnote(ONE_CORE);
        Some(self.reading(subject, Test::Step { design, work, on_adapter: subject != Subject::Cpu })?.ms)
    }

    /// Gives its bottom.
    pub fn chip_legend(&mut self, y: f64, subjects: &[Subject]) -> f64 {
        let names = Vec::from_iter(subjects.iter().map(|it| it.name()));
        let entries: Vec<(Colour, _, &str)> = subjects
            .iter()
            .zip(&names)
            .map(|(it, name)| (it.colour(), Some(it.paint().1), &name[..]))
            .collect();
        self.legend(self.whole(y), &entries)
    }
}
