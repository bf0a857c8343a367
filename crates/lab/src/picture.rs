//! An edited kernel on the stage, which draws three matrices of at most 64 a side.

use machine::devices::Device;
use machine::{Lane, WarpId};
use matmul::{Grid, Shape};
use replay::{LARGEST_PICTURE, Recording, Variable};

use crate::check::WARP_SIZE;
use crate::{Kernel, Size, Task};

impl Kernel {
    /// The size that is animated, and a product whose matrices have the rows of that one's.
    pub fn picture(&self) -> (Size, Shape) {
        let most = if self.launch.grid == Grid::Alone { 16 } else { LARGEST_PICTURE };
        let [m, k, n] = [self.size.m, self.size.k, self.size.n].map(|side| side.clamp(1, most));
        let (size, (m, k, n)) = match self.task {
            Task::Product => (Size { m, k, n }, (m, k, n)),
            // A list wraps into rows, as wide as a warp.
            Task::Add | Task::Alternate if m == 1 => {
                let n = self.size.n.clamp(1, WARP_SIZE * WARP_SIZE);
                (Size { m, k, n }, (n.div_ceil(WARP_SIZE), WARP_SIZE, WARP_SIZE))
            }
            Task::Add | Task::Alternate => (Size { m: m.min(n), k, n }, (m.min(n), n, n)),
            Task::Transpose => (Size { m: m.max(n), k, n: m.max(n) }, (m.max(n), m.max(n), m.max(n))),
            Task::RowSums => (Size { m, k, n }, (m, k, 1)),
        };
        (size, Shape::new(m, k, n).expect("each side is from 1 to 64"))
    }

    /// How much of each of those matrices is in use. `None` for a product, which fills them.
    pub fn picture_lengths(&self) -> Option<[usize; 3]> {
        let [a, b, c] = self.task.extents(self.picture().0).map(|region| region.cells());
        (self.task != Task::Product).then_some([a, if self.task.reads_b() { b } else { 0 }, c])
    }
}

pub fn record(kernel: &Kernel) -> Result<Recording, String> {
    let ((_, plan), (size, shape)) = (kernel.compile().map_err(|note| note.to_string())?, kernel.picture());
    replay::record_dispatch(plan.shader(), Some(plan.dispatch(size)), shape, WARP_SIZE, Device::usual())
        .map_err(|error| error.to_string())
}

pub fn watch(kernel: &Kernel, lane: (WarpId, Lane)) -> Result<Vec<Vec<Variable>>, String> {
    let ((_, plan), (size, shape)) = (kernel.compile().map_err(|note| note.to_string())?, kernel.picture());
    replay::watch_dispatch(plan.shader(), Some(plan.dispatch(size)), shape, WARP_SIZE, lane)
        .map_err(|error| error.to_string())
}
