//! The controls for a figure's knobs.

use exhibits::{Control, Knob};
use leptos::ev::FocusEvent;
use leptos::prelude::*;

use super::Display;

/// With more options than this, a choice is a menu.
const MOST_BUTTONS: usize = 3;

impl Display {
    fn value(self, knob: &'static Knob) -> Memo<String> {
        Memo::new(move |_| self.knobs.read().text(knob.name).to_owned())
    }

    /// Another choice is another story, which is told from its start.
    fn choose(self, knob: &Knob, value: &str) {
        self.knobs.update(|knobs| _ = knobs.set(knob.name, value));
        self.replay();
    }
}

#[component]
pub fn KnobControls(display: Display) -> impl IntoView {
    let offered = Memo::new(move |_| {
        let (knobs, shown) = (display.knobs.read(), display.shown.read());
        let is_listed =
            |knob: &Knob| knobs.is_offered(knob) && shown.insets.iter().all(|inset| inset.knob != knob.name);
        Vec::from_iter(knobs.exhibit.knobs.iter().map(is_listed))
    });
    let control = move |knob: &'static Knob| match knob.control {
        Control::Range(..) | Control::Stops(_) => slider(display, knob).into_any(),
        Control::Choice(choices) if choices.len() <= MOST_BUTTONS => buttons(display, knob).into_any(),
        _ => {
            view! { <label class="field"><span>{knob.label}</span> {menu(display, knob)}</label> }.into_any()
        }
    };
    let all = display.knobs.read_untracked().exhibit.knobs;
    view! {
        <fieldset class="knobs" disabled=display.is_veiled>
            {move || all.iter().zip(offered.get()).filter(|it| it.1).map(|(knob, _)| control(knob)).collect_view()}
        </fieldset>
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

fn menu(display: Display, knob: &'static Knob) -> impl IntoView {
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

/// A square of fields. One that holds no digit is marked, and the figure keeps its last good one.
fn digits(display: Display, knob: &'static Knob, count: usize) -> impl IntoView {
    let (value, side) = (display.value(knob), count.isqrt());
    let field = move |index: usize| {
        let digit = Memo::new(move |_| value.read().split(',').nth(index).unwrap_or_default().to_owned());
        let is_bad = RwSignal::new(false);
        let enter = move |event| {
            let (typed, all) = (event_target_value(&event), value.get());
            let all = Vec::from_iter(
                all.split(',').enumerate().map(|(at, digit)| if at == index { &typed } else { digit }),
            );
            let outcome = display.knobs.write().set(knob.name, &all.join(","));
            is_bad.set(outcome.is_err());
        };
        let select = |event: FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
        let restore = move |event: FocusEvent| {
            event_target::<web_sys::HtmlInputElement>(&event).set_value(&digit.get());
            is_bad.set(false);
        };
        view! {
            <input
                type="number"
                min="-9"
                max="9"
                aria-label=format!("{}, row {}, column {}", knob.label, index / side, index % side)
                aria-invalid=move || is_bad.get().to_string()
                disabled=display.is_veiled
                prop:value=digit
                on:focus=select
                on:input=enter
                on:blur=restore
            />
        }
    };
    view! {
        <div class=format!("digits {}", knob.name) style=format!("--side: {side}")>
            {(0..count).map(field).collect_view()}
            <span class="field-problem">"Type a whole number from −9 to 9."</span>
        </div>
    }
}

#[component]
pub fn InsetControl(display: Display, name: &'static str) -> impl IntoView {
    let place = move || {
        let area = display.shown.read().insets.iter().find(|inset| inset.knob == name)?.area;
        let [left, top, width, height] =
            [area.x, area.y, area.width, area.height].map(|length| length / 16.0);
        Some(format!("left: {left}rem; top: {top}rem; width: {width}rem; height: {height}rem"))
    };
    let knob = display.knobs.read_untracked().exhibit.knobs.iter().find(|knob| knob.name == name);
    let control = knob.map(|knob| match knob.control {
        Control::Digits(count) => digits(display, knob, count).into_any(),
        _ => menu(display, knob).into_any(),
    });
    view! { <div class="inset" style=place>{control}</div> }
}
