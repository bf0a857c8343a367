//! A matmul kernel's execution in the simulator, recorded and told step by step.
//!
//! [`record`] runs the kernel and keeps a [`Recording`]. A [`Replay`] turns any moment of that into
//! a [`Scene`] and a sentence. Nothing here knows one kernel from another: a picture differs only
//! because the execution did.

mod chip;
mod core;
mod demand;
mod forecast;
mod launch;
mod narration;
mod recorder;
mod recording;
mod reel;
mod scene;
mod strip;
mod variables;
mod workgroup;

pub use self::core::{CacheLine, CoreRecording, CoreReplay, CoreScene, record_core};
pub use chip::{ChipReplay, Wave, default_chip_product};
pub use demand::{cpu_demand, gpu_demand};
pub use forecast::{Forecast, SAMPLED_DEPTH, forecast, zero_launch};
pub use launch::{Dispatch, Error, default_picture, multiply};
pub use recorder::{LARGEST_PICTURE, record, record_dispatch};
pub use recording::{Cell, Deed, Memory, Product, Recording, Step, Touch, Transfer};
pub use reel::Reel;
pub use scene::{LaneNote, Moment, Replay, Scene, Shade, Traffic};
pub use strip::{Slot, Strip};
pub use variables::{Variable, watch_dispatch, watch_lane};
pub use workgroup::{TileCell, WorkgroupScene};
