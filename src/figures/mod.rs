//! The figures, and the parts that they share.

mod controls;
mod crossover;
mod fields;
mod files;
mod ladder;
mod numbers;
mod outcome;
mod parts;
mod roofline;
mod save;
mod tuner;

pub use controls::{RaceControls, RaceStatus};
pub use crossover::Crossover;
pub use fields::{Choice, SizeField, device_options, kernel_options};
pub use files::{Files, RecordingNotice};
pub use ladder::Ladder;
pub use numbers::Numbers;
pub use outcome::Outcome;
pub use parts::{ChoreButton, Tag};
pub use roofline::Roofline;
use save::SaveChart;
pub use tuner::Tuner;
