//! Opening and naming files.

use leptos::prelude::*;
use matmul::units::bytes;

use crate::platform::loader;

/// In any encoding that an editor may have saved it in.
pub async fn read_file(file: &web_sys::File, most_bytes: usize) -> Result<String, String> {
    let too_large = || format!("It is larger than the limit of {}.", bytes(most_bytes as u64 / 1024 * 1024));
    // UTF-16 takes two bytes for most characters.
    if file.size() > 2.0 * most_bytes as f64 + 2.0 {
        return Err(too_large());
    }
    let text = loader::get().read_text(file).await.map_err(loader::reason)?.as_string();
    text.filter(|text| text.len() <= most_bytes).ok_or_else(too_large)
}

/// With nothing that a file system would refuse.
pub fn file_name(words: &str, extension: &str) -> String {
    let words = words.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = String::from_iter(Vec::from_iter(words).join("-").chars().take(80));
    format!("{}.{extension}", if stem.is_empty() { "warpweft" } else { &stem })
}

/// `open` gets a file's name and text, and may refuse it.
#[component]
pub fn OpenButton(
    label: &'static str,
    accept: &'static str,
    most_bytes: usize,
    problem: RwSignal<Option<String>>,
    open: impl Fn(&str, &str) -> Result<(), String> + Copy + 'static,
) -> impl IntoView {
    let choose = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let file = input.files().and_then(|files| files.item(0));
        // So that the same file can be chosen again, once it is mended.
        input.set_value("");
        let Some(file) = file else { return };
        leptos::task::spawn_local(async move {
            let text = read_file(&file, most_bytes).await;
            if !problem.is_disposed() {
                let outcome = text.and_then(|text| open(&file.name(), &text));
                problem
                    .try_set(outcome.err().map(|cause| format!("“{}” was not opened. {cause}", file.name())));
            }
        });
    };
    view! { <label class="opener">{label} <input type="file" accept=accept on:change=choose /></label> }
}
