//! The browser's local storage. In a sandboxed frame there is none, and merely asking throws.

use leptos::prelude::window;

pub fn load(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

/// False if the browser would not keep it.
pub fn store(key: &str, text: &str) -> bool {
    window().local_storage().ok().flatten().is_some_and(|storage| storage.set_item(key, text).is_ok())
}
