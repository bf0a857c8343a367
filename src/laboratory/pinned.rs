//! A pinned version, beside the one that is being edited.

use lab::{Kernel, Measure};
use leptos::prelude::*;
use matmul::Label;
use matmul::units::times as ratio;

use super::drafts::Drafts;
use super::speed::Times;
use crate::widgets::Tag;
use crate::workbench::Desk;

/// With the lines that `other` lacks marked.
fn listing(source: &str, other: &str) -> impl IntoView + use<> {
    let others = std::collections::BTreeSet::from_iter(other.lines().map(str::trim));
    let line =
        |line: &str| view! { <span class:differs=!others.contains(line.trim())>{format!("{line}\n")}</span> };
    view! { <pre tabindex="0">{source.lines().map(line).collect_view()}</pre> }
}

#[component]
pub fn Comparison(drafts: Drafts, pinned: Kernel, desk: Desk, times: Times) -> impl IntoView {
    let pinned = Memo::new(move |_| pinned.clone());
    let desks = [Desk::new(pinned, None), desk];
    let each = move |cell: &dyn Fn(&crate::workbench::Checked) -> Option<String>| {
        desks.map(
            |desk| view! { <td>{desk.checked.get().and_then(|it| cell(&it)).unwrap_or("–".into())}</td> },
        )
    };
    let count = move |measure: Measure| {
        let [before, after] = desks.map(|desk| Some(measure.of(desk.checked.get()?.verdict.run.as_ref()?)));
        let change = before
            .zip(after)
            .filter(|&(before, after)| before != after && before.min(after) > 0.0)
            .map(|(before, after)| {
                format!(
                    "{} {}",
                    ratio((after / before).max(before / after)),
                    if after > before { "more" } else { "fewer" }
                )
            });
        view! { <tr><th scope="row">{measure.name()}</th>{each(&|it| Some(measure.text(measure.of(it.verdict.run.as_ref()?))))}<td>{change}</td></tr> }
    };
    let rows = move || {
        view! {
            <tr><th scope="row">"size"</th>{each(&|it| Some(it.kernel.task.size_text(it.kernel.size)))}<td></td></tr>
            <tr><th scope="row">"result"</th>{each(&|it| Some(if it.verdict.faults.is_empty() { "right" } else { "not right" }.into()))}<td></td></tr>
            {Measure::ALL.map(count)}
            <tr><th scope="row">"time " <Tag label=Label::Measured /></th>{each(&|it| times.text(&it.kernel))}<td></td></tr>
        }
    };
    let texts = move || {
        let (before, after) = (pinned.get().source, desk.checked.get()?.kernel.source.clone());
        Some(
            view! { <div><h3>"Pinned"</h3>{listing(&before, &after)}</div> <div><h3>"Now"</h3>{listing(&after, &before)}</div> },
        )
    };
    let swap =
        move |_| drafts.edit(|draft| draft.pinned = Some(std::mem::replace(&mut draft.kernel, pinned.get())));
    view! {
        <section class="card numbers comparison" id="comparison">
            <header>
                <h2>"The pinned version, and this one"</h2> <Tag label=Label::Counted />
                <button type="button" class="link end" on:click=swap>"Swap them"</button>
                <button type="button" class="link" on:click=move |_| drafts.edit(|draft| draft.pinned = None)>"Unpin"</button>
            </header>
            <div class="scroller" tabindex="0" role="group" aria-label="Counts">
                <table><thead><tr><td></td><th>"Pinned"</th><th>"Now"</th><th>"Change"</th></tr></thead><tbody>{rows}</tbody></table>
            </div>
            <div class="texts">{texts}</div>
        </section>
    }
}
