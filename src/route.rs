//! The part of an address before its settings. Links rely on every one of these.

use exhibits::{Exhibit, Knobs};

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Race,
    /// One of the race page's figures, without the site around it.
    Figure(Figure),
    /// One of the course's figures, likewise. Its knobs follow as settings.
    Exhibit(Knobs),
    /// Of the course.
    Contents,
    /// The chapters are read at run time, so this may name one that does not exist.
    Lesson {
        chapter: String,
        step: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Stage,
    Race,
    Ladder,
    Crossover,
    Roofline,
    Tuner,
}

impl Figure {
    const ALL: [Self; 6] =
        [Self::Stage, Self::Race, Self::Ladder, Self::Crossover, Self::Roofline, Self::Tuner];

    fn id(self) -> &'static str {
        ["stage", "race", "ladder", "crossover", "roofline", "tuner"][self as usize]
    }
}

impl Route {
    /// With the chapters that the site was built with.
    pub fn all() -> Vec<Self> {
        let chapters = course::contents(include_str!("../assets/lessons/index.md")).unwrap_or_default();
        [Self::Race, Self::Contents]
            .into_iter()
            .chain(chapters.into_iter().map(|entry| Self::Lesson { chapter: entry.id, step: None }))
            .chain(Figure::ALL.map(Self::Figure))
            .chain(exhibits::ALL.iter().map(|exhibit| Self::Exhibit(Knobs::new(exhibit))))
            .collect()
    }

    pub fn step(chapter: &str, step: &str) -> Self {
        Self::Lesson { chapter: chapter.into(), step: Some(step.into()) }
    }

    pub fn path(&self) -> String {
        match self {
            Self::Race => "#/".into(),
            Self::Figure(figure) => format!("#/figure/{}", figure.id()),
            Self::Exhibit(knobs) => format!("#/figure/{}", knobs.exhibit.id),
            Self::Contents => "#/learn".into(),
            Self::Lesson { chapter, step: None } => format!("#/learn/{chapter}"),
            Self::Lesson { chapter, step: Some(step) } => format!("#/learn/{chapter}/{step}"),
        }
    }

    pub fn find(path: &str) -> Option<Self> {
        Some(match Vec::from_iter(path.trim_matches(['#', '/']).split('/'))[..] {
            [""] => Self::Race,
            ["figure", id] => match Figure::ALL.into_iter().find(|figure| figure.id() == id) {
                Some(figure) => Self::Figure(figure),
                None => Self::Exhibit(Knobs::new(Exhibit::find(id)?)),
            },
            ["learn"] => Self::Contents,
            ["learn", chapter] => Self::Lesson { chapter: chapter.into(), step: None },
            ["learn", chapter, step] => Self::step(chapter, step),
            _ => return None,
        })
    }
}
