//! Taking the site into a class or a course. `docs/teaching.md` and `docs/embedding.md` describe it.

mod address;
mod place;
mod qr;
mod scores;
mod snippets;

pub use address::Address;
pub use place::{MOST_STEPS, Place, Room};
pub use qr::Qr;
pub use scores::{PuzzleState, Solved};
pub use snippets::{Embed, HOSTS, Host};

use serde::de::DeserializeOwned;

/// For what is stored, here or by a course's own system. All of it is of version 1.
fn read_versioned<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let value: serde_json::Value = serde_json::from_str(text).map_err(|_| "It is damaged.")?;
    match value["version"].as_u64() {
        Some(1) => serde_json::from_value(value).map_err(|_| "It is damaged.".into()),
        Some(2..) => Err("It is from a newer Warp & Weft than this one.".into()),
        _ => Err("It is damaged.".into()),
    }
}
