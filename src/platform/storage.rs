//! The browser's local storage. In a sandboxed frame there is none, and merely asking throws.

use std::cell::OnceCell;

use leptos::prelude::window;
use web_sys::Storage;

pub const NOT_KEPT: &str = "This browser will not store your work, so download it before you leave.";

thread_local! {
    static PREFIX: OnceCell<String> = const { OnceCell::new() };
}

/// From here on, only this student's work is seen.
pub fn keep_apart_for(student: &str) {
    PREFIX.with(|prefix| _ = prefix.set(format!("student.{student}.")));
}

fn own(key: &str) -> String {
    PREFIX.with(|prefix| prefix.get().cloned().unwrap_or_default() + key)
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn load(key: &str) -> Option<String> {
    storage()?.get_item(&own(key)).ok()?
}

/// False if the browser would not keep it.
pub fn store(key: &str, text: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(&own(key), text).is_ok())
}

pub fn remove(key: &str) {
    storage().iter().for_each(|storage| _ = storage.remove_item(&own(key)));
}

/// In order.
pub fn keys(prefix: &str) -> Vec<String> {
    let all =
        storage().into_iter().flat_map(|storage| (0..).map_while(move |index| storage.key(index).ok()?));
    let mut keys = Vec::from_iter(
        all.filter(|key| key.starts_with(&own(prefix))).map(|key| key[own("").len()..].to_owned()),
    );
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
