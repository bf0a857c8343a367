//! What several figures draw alike.

mod axis;
mod layout;
mod memory;
mod timings;
mod warps;

pub use axis::LogAxis;
pub use layout::{below, capitalised};
pub use timings::{Bar, is_clearly_more};
