//! The course's figures. Each is a pure function from its knobs, a position in time and what has
//! been simulated or measured, to a drawing and the numbers in it. The page only paints the result,
//! and the lessons quote its numbers.

mod evidence;
mod facts;
mod figures;
pub mod ink;
mod knobs;
mod parts;
mod sheet;
mod subject;

pub use evidence::{Evidence, Reading, Test};
pub use facts::{Fact, Value};
pub use figures::{ALL, IDS};
pub use knobs::{Control, Knob, Knobs};
pub use sheet::{Inset, Shown, Spot};

use sheet::Sheet;

pub struct Exhibit {
    /// Links and lessons rely on these.
    pub id: &'static str,
    /// Its heading.
    pub claim: &'static str,
    pub knobs: &'static [Knob],
    /// Gives up with `None` while a simulation is missing.
    draw: fn(&mut Sheet) -> Option<()>,
}

/// How a figure is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub width: f64,
    /// How much of its animation has passed, from 0 to 1.
    pub position: f64,
    /// Leaves out whatever would give a prediction away.
    pub is_veiled: bool,
}

impl View {
    /// For its numbers, which are the same in every view.
    pub const FINISHED: Self = Self { width: 800.0, position: 1.0, is_veiled: false };
    pub const NARROWEST: f64 = 268.0;
}

impl Exhibit {
    pub fn find(id: &str) -> Option<&'static Self> {
        ALL.iter().find(|exhibit| exhibit.id == id)
    }
}

impl PartialEq for Exhibit {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Exhibit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.id)
    }
}

impl Knobs {
    /// Runs any missing simulation here and now. The page leaves those to its worker.
    pub fn show_simulated(&self, view: View, evidence: &mut Evidence) -> Result<Shown, replay::Error> {
        loop {
            let shown = self.show(view, evidence);
            let Some(trial) = shown.missing else { return Ok(shown) };
            evidence.add_finding(trial, trial.run()?);
        }
    }

    pub fn show(&self, view: View, evidence: &Evidence) -> Shown {
        let mut sheet = Sheet::new(self, view, evidence);
        let is_complete = (self.exhibit.draw)(&mut sheet).is_some() && sheet.shown.missing.is_none();
        sheet.finish(is_complete)
    }
}
