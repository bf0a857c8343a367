//! Ways for work to come and go: files, and links.

use leptos::prelude::*;
use matmul::units::bytes;

use crate::app::App;
use crate::platform::loader;
use crate::route::Route;
use crate::settings::Settings;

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
            // UTF-16 takes two bytes for most characters.
            let text = match file.size() <= 2.0 * most_bytes as f64 + 2.0 {
                true => loader::get()
                    .read_text(&file)
                    .await
                    .map(|text| text.as_string().unwrap_or_default())
                    .map_err(loader::reason),
                false => Ok(" ".repeat(most_bytes + 1)),
            };
            let text = text.and_then(|text| match text.len() <= most_bytes {
                true => Ok(text),
                false => {
                    Err(format!("It is larger than the limit of {}.", bytes(most_bytes as u64 / 1024 * 1024)))
                }
            });
            if !problem.is_disposed() {
                let outcome = text.and_then(|text| open(&file.name(), &text));
                problem
                    .try_set(outcome.err().map(|cause| format!("“{}” was not opened. {cause}", file.name())));
            }
        });
    };
    view! { <label class="opener">{label} <input type="file" accept=accept on:change=choose /></label> }
}

/// The whole address of a route, to be copied.
#[component]
pub fn SharedLink(route: Signal<Route>) -> impl IntoView {
    let address = Memo::new(move |_| {
        let here = window().location().href().unwrap_or_default();
        here.split('#').next().unwrap_or_default().to_owned() + &Settings::default().to_hash(&route.read())
    });
    let (app, outcome) = (App::get(), RwSignal::new(None));
    let copy = move |_| {
        leptos::task::spawn_local(async move {
            let text = address.get_untracked();
            outcome.try_set(Some((loader::get().copy(&text).await.is_ok(), text)));
        });
    };
    let words = move || match outcome.get().filter(|(_, text)| *text == address.get()) {
        Some((true, _)) => "Copied",
        Some((false, _)) => "Copy it by hand",
        None => "Copy",
    };
    let select = |event: leptos::ev::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    view! {
        <div class="shared-link">
            <div class="field"><input id="shared-link" readonly aria-label="The link" prop:value=address on:focus=select /></div>
            <button type="button" aria-live="polite" on:click=copy>{words}</button>
            <a class="link" href=move || app.link_to(&route.read()) target="_blank">"Try it"</a>
        </div>
    }
}
