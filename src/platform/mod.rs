//! Everything that talks to the browser, other than views.

pub mod bench;
mod cpu_runner;
mod exhibit_tests;
pub mod host;
pub mod loader;
mod pool;
mod product;
mod rig;
pub mod script_api;
pub mod simulator;
pub mod storage;
mod training;
pub mod turn;
pub mod watch;
pub mod worker;
