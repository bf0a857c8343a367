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
mod tools;
mod tuner;

pub use controls::{RaceControls, RaceStatus};
pub use crossover::Crossover;
pub use fields::{Choice, SizeField, device_options, kernel_options};
pub use files::{Files, RecordingNotice, ResultCode};
pub use ladder::Ladder;
pub use numbers::Numbers;
pub use outcome::Outcome;
pub use parts::{Chart, ChoreButton, Tag};
pub use roofline::Roofline;
use save::SaveChart;
use tools::ChartTable;
pub use tools::{CopyButton, EmbedLink, Tools, table};
pub use tuner::Tuner;
