//! One step: its claim and prose, beside its figure.

use course::{Figure, Problem, Purpose};
use exhibits::View;
use leptos::context::Provider;
use leptos::prelude::*;

use super::navigation::{ChapterMenu, StepLinks};
use super::prose::Prose;
use super::question::Question;
use super::{Place, Record};
use crate::app::App;
use crate::exhibit::{Display, ExhibitCard};
use crate::pages::RaceFigure;
use crate::settings::Link;

#[component]
pub(super) fn Lesson(place: Place, record: Record) -> impl IntoView {
    let (app, step, (chapter_id, step_id)) = (App::get(), place.step(), place.ids());
    record.change(|progress| progress.open(chapter_id, step_id));
    let title = Memo::new(move |_| step.heading(record.progress.read().is_done(chapter_id, step)));
    Effect::new(move |_| {
        document().set_title(&format!("{} · {} · Warp & Weft", title.get(), place.volume().title()))
    });
    let keys =
        Memo::new(move |_| record.progress.read().answers(chapter_id, step_id).unwrap_or_default().to_vec());
    let is_veiled = Memo::new(move |_| {
        step.question
            .as_ref()
            .is_some_and(|it| it.purpose == Purpose::Predict && it.chosen(&keys.read()).is_empty())
    });

    // The words are about the step's own settings, whatever the reader does to the picture.
    let described = match step.knobs() {
        Some(knobs) => app.gathering.show(Signal::stored(knobs.clone()), Signal::stored(View::FINISHED)),
        None => Prose::plain(&place.library.glossary).described,
    };
    let display = step.knobs().map(|knobs| Display::new(knobs.clone(), is_veiled.into()));
    let prose = Prose { described, display, glossary: &place.library.glossary };

    let mut problems = step.problems.clone();
    let figure = match (&step.figure, display) {
        (Some(Figure::Exhibit(knobs)), Some(display)) => view! { <ExhibitCard display described=knobs.clone() /> }.into_any(),
        (Some(Figure::Other { address, line }), _) => match Link::to_figure(address) {
            Ok((figure, settings)) => {
                view! { <Provider value=app.with_settings(settings)><RaceFigure figure stands_alone=false /></Provider> }.into_any()
            }
            Err(cause) => {
                problems.push(Problem { line: *line, cause });
                ().into_any()
            }
        },
        _ => ().into_any(),
    };
    let problems = Memo::new(move |_| {
        let references =
            described.with(|it| it.is_complete.then(|| step.broken_references(it, prose.glossary)));
        Vec::from_iter(problems.iter().cloned().chain(references.into_iter().flatten()))
    });
    let problem = move |problem: Problem| view! { <p class="notice problem" role="alert">{format!("lessons/{chapter_id}.md, {problem}")}</p> };

    // A screen reader starts at the claim, and the keyboard goes on from there.
    let heading = NodeRef::<leptos::html::H1>::new();
    Effect::new(move |_| heading.get().map(|heading| heading.focus()));
    view! {
        <div id="lesson-problems">{move || problems.get().into_iter().map(problem).collect_view()}</div>
        <article class="lesson" id="lesson" data-step=format!("{chapter_id}/{step_id}") aria-busy=move || (!described.read().is_complete).to_string()>
            <div class="reading">
                <ChapterMenu place record />
                <h1 tabindex="-1" node_ref=heading>{title}</h1>
                <div class="prose">{prose.blocks(&step.prose)}</div>
                {step.question.as_ref().map(|question| view! { <Question question place record keys prose /> })}
                {prose.sources(step)}
            </div>
            <StepLinks place record />
            <div class="figure">{figure}</div>
        </article>
    }
}
