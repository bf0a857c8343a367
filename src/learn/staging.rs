//! A step's figure and its words, tied together. A lesson, a slide and a worksheet each lay them out.

use course::{Figure, Glossary, Problem, Step};
use exhibits::View;
use leptos::context::Provider;
use leptos::prelude::*;

use super::Prose;
use crate::app::App;
use crate::exhibit::{Display, ExhibitCard};
use crate::pages::RaceFigure;
use crate::settings::Link;

pub struct Staging {
    pub prose: Prose,
    pub figure: AnyView,
    pub problems: Vec<Problem>,
}

impl Staging {
    pub fn of(step: &'static Step, glossary: &'static Glossary, is_veiled: Signal<bool>) -> Self {
        let app = App::get();
        // The words are about the step's own settings, whatever the reader does to the picture.
        let described = match step.knobs() {
            Some(knobs) => app.gathering.show(Signal::stored(knobs.clone()), Signal::stored(View::FINISHED)),
            None => Prose::plain(glossary).described,
        };
        let display = step.knobs().map(|knobs| Display::new(knobs.clone(), is_veiled));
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
        Self { prose: Prose { described, display, glossary }, figure, problems }
    }
}
