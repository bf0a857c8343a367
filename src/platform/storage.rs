//! The browser's local storage. In a sandboxed frame there is none, and merely asking throws.

use leptos::prelude::window;
use web_sys::Storage;

pub const NOT_KEPT: &str = "This browser will not store your work, so download it before you leave.";

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn load(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

/// False if the browser would not keep it.
pub fn store(key: &str, text: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(key, text).is_ok())
}

pub fn remove(key: &str) {
    storage().iter().for_each(|storage| _ = storage.remove_item(key));
}

/// In order.
pub fn keys(prefix: &str) -> Vec<String> {
    let all =
        storage().into_iter().flat_map(|storage| (0..).map_while(move |index| storage.key(index).ok()?));
    let mut keys = Vec::from_iter(all.filter(|key| key.starts_with(prefix)));
    keys.sort();
    keys
}

/// What cannot be read is first copied to another key, so that the caller may write over it.
pub fn read<T>(key: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    let Some(text) = load(key) else { return Ok(None) };
    parse(&text).map(Some).map_err(|cause| {
        let aside = format!("unreadable.{key}");
        store(&aside, &text);
        format!(
            "Your saved work could not be opened. {cause} It is kept in this browser's storage, as “{aside}”."
        )
    })
}
