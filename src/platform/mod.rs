//! Everything that talks to the browser, other than views.

pub mod bench;
mod cpu_runner;
pub mod files;
pub mod host;
pub mod loader;
mod memory;
mod pool;
mod product;
mod readings;
mod rig;
pub mod script_api;
pub mod simulator;
pub mod storage;
mod training;
pub mod turn;
pub mod watch;
pub mod worker;
