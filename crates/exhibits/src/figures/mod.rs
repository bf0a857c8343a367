//! One file for each figure, in the order of the course.

macro_rules! exhibits {
    ($($module:ident),* $(,)?) => {
        $(mod $module;)*
        pub static ALL: &[crate::Exhibit] = &[$($module::EXHIBIT),*];
        /// Without the code that draws them.
        pub static IDS: &[&str] = &[$($module::EXHIBIT.id),*];
    };
}

#[rustfmt::skip]
exhibits![
    product, order, growth,
    pixels, pipeline, floor_plan, budget, peak, chips,
    loops, cores, gap,
    threads, million, owner, simt,
    waiting, occupancy,
    sectors, coalescing,
    tier_sizes, tier_latencies, reuse, barrier, banks, rungs,
    bandwidth, ridge,
    trip, branches, sparse, chain, filter, heat, jobs,
    classify, step, profile, training, batches,
    bits, errors, accuracy, halves, mma, tensor_rates,
    fit, tokens, split,
    catalogue, bill, centre, software, takeaway,
];

/// What nearly every figure uses.
mod prelude {
    pub use machine::LaneMask;
    pub use matmul::units::{capitalised, count, duration, grouped, rounded, times};
    pub use matmul::{Label, Matrix, Shape};
    pub use trials::{Trial, WARP};

    pub use crate::Exhibit;
    pub use crate::facts::{
        Wording, dollars, error_text, gflops, large, percent, prefixed, seconds, size, whole,
    };
    pub use crate::ink::Colour::{A, Alarm, B, C, Card, Cpu, Gpu, Muted, Rule, Text, Well};
    pub use crate::ink::*;
    pub use crate::knobs::Control::{Choice, Number, Range, Stops};
    pub use crate::knobs::{CPU, GPU, SWITCH, knob};
    pub use crate::parts::{Bar, LogAxis, below};
    pub use crate::sheet::Sheet;

    pub fn shape(m: usize, k: usize, n: usize) -> Shape {
        Shape::new(m, k, n).expect("every figure's product is within the limits")
    }

    /// The step that a clock is in, and how far through it. A whole time ends a step.
    pub fn step_of(time: f64) -> (usize, f64) {
        let step = (time.ceil() as usize).max(1) - 1;
        (step, time - step as f64)
    }
}
