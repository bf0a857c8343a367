//! Counts the page's memory for `cargo xtask soak`.
//!
//! A wasm memory never shrinks, so its size cannot tell a leak from one large product.

use std::alloc::System;

use cap::Cap;
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

#[wasm_bindgen]
pub fn bytes_in_use() -> usize {
    ALLOCATOR.allocated()
}

#[wasm_bindgen]
pub fn most_bytes_in_use() -> usize {
    ALLOCATOR.max_allocated()
}
