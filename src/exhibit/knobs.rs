//! The controls for a figure's knobs.

use exhibits::{Control, Knob};
use leptos::prelude::*;

use super::Display;

/// With more options than this, a choice is a menu.
const MOST_BUTTONS: usize = 3;

impl Display {
    pub(super) fn value(self, knob: &'static Knob) -> Memo<String> {
        Memo::new(move |_| self.knobs.read().text(knob.name).to_owned())
    }

    /// Another choice is another story, which is told from its start.
    pub(super) fn choose(self, knob: &Knob, value: &str) {
        self.knobs.update(|knobs| _ = knobs.set(knob.name, value));
        self.replay();
    }
}

#[component]
pub fn KnobControls(display: Display) -> impl IntoView {
    let listed = move |is_tucked: bool| {
        Memo::new(move |_| {
            let (knobs, shown) = (display.knobs.read(), display.shown.read());
            let is_listed = |knob: &&Knob| {
                let is_elsewhere =
                    shown.insets.iter().any(|it| it.knob == knob.name) || shown.hidden.contains(&knob.name);
                knobs.is_offered(knob) && !is_elsewhere && shown.tucked.contains(&knob.name) == is_tucked
            };
            Vec::from_iter(knobs.exhibit.knobs.iter().filter(is_listed))
        })
    };
    let control = move |knob: &'static Knob| match knob.control {
        Control::Range(..) | Control::Stops(_) => slider(display, knob).into_any(),
        Control::Number(..) | Control::Float => typed(display, knob).into_any(),
        Control::Strokes => ().into_any(),
        Control::Choice(choices) if choices.len() <= MOST_BUTTONS => buttons(display, knob).into_any(),
        _ => {
            view! { <label class="field"><span>{knob.label}</span> {menu(display, knob)}</label> }.into_any()
        }
    };
    // Keyed, so that a control keeps the focus while others come and go.
    let group = move |knobs: Memo<Vec<&'static Knob>>| {
        view! { <fieldset class="knobs" disabled=display.is_veiled><For each=move || knobs.get() key=|knob| knob.name children=control /></fieldset> }
    };
    let tucked = listed(true);
    view! {
        {group(listed(false))}
        <details class="assumptions" hidden=move || tucked.read().is_empty()><summary>"Assumptions"</summary> {group(tucked)}</details>
    }
}

fn slider(display: Display, knob: &'static Knob) -> impl IntoView {
    let (value, options) = (display.value(knob), StoredValue::new(knob.options()));
    let index = move || options.read_value().iter().position(|(id, _)| *id == *value.read()).unwrap_or(0);
    let text = move || options.read_value()[index()].1.clone();
    let slide = move |event| {
        if let Some((id, _)) = event_target_value(&event)
            .parse()
            .ok()
            .and_then(|index: usize| options.read_value().get(index).cloned())
        {
            display.knobs.update(|knobs| _ = knobs.set(knob.name, &id));
        }
    };
    view! {
        <label class="field slider">
            <span>{knob.label} " " <b aria-hidden="true">{text}</b></span>
            <input type="range" max=options.read_value().len() - 1 aria-valuetext=text prop:value=move || index().to_string() on:input=slide />
        </label>
    }
}

fn buttons(display: Display, knob: &'static Knob) -> impl IntoView {
    let value = display.value(knob);
    let button = move |(id, name): (String, String)| {
        let own = id.clone();
        view! { <button type="button" aria-pressed=move || (value.get() == own).to_string() on:click=move |_| display.choose(knob, &id)>{name}</button> }
    };
    view! {
        <div class="field" role="group" aria-label=knob.label>
            <span>{knob.label}</span>
            <div class="segments">{knob.options().into_iter().map(button).collect_view()}</div>
        </div>
    }
}

pub(super) fn menu(display: Display, knob: &'static Knob) -> impl IntoView {
    let value = display.value(knob);
    let option = move |(id, name): (String, String)| {
        let own = id.clone();
        view! { <option value=id prop:selected=move || value.get() == own>{name}</option> }
    };
    view! {
        <select aria-label=knob.label on:change=move |event| display.choose(knob, &event_target_value(&event))>
            {knob.options().into_iter().map(option).collect_view()}
        </select>
    }
}

/// While what is typed is refused, the figure keeps its last good number, and the field says why.
fn typed(display: Display, knob: &'static Knob) -> impl IntoView {
    let (value, problem, node) =
        (display.value(knob), RwSignal::new(None), NodeRef::<leptos::html::Input>::new());
    let enter =
        move |event| problem.set(display.knobs.write().set(knob.name, &event_target_value(&event)).err());
    // "1." and "1" are one setting, so the text is left alone while it is being typed.
    Effect::new(move |_| {
        let value = value.get();
        if let Some(input) = node.get().filter(|input| document().active_element().as_ref() != Some(input)) {
            input.set_value(&value);
            problem.set(None);
        }
    });
    let keys = if matches!(knob.control, Control::Float) { "text" } else { "decimal" };
    view! {
        <label class="field typed">
            <span>{knob.label}</span>
            <input type="text" inputmode=keys autocomplete="off" maxlength="40" node_ref=node aria-invalid=move || problem.read().is_some().to_string() on:input=enter />
            <span class="field-problem" role="alert">{problem}</span>
        </label>
    }
}
