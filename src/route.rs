//! The part of an address before its settings. Links rely on every one of these.

use course::Assignment;
use exhibits::{Exhibit, Knobs};
use lab::Draft;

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
    /// Without a link, the draft that was open last.
    Lab(Option<LabLink>),
    Puzzles,
    Puzzle(String),
    /// With no work in it, the page where a teacher sets some.
    Homework(Assignment),
}

#[derive(Clone, Debug, PartialEq)]
pub enum LabLink {
    Starter(&'static str),
    Carried(Box<Draft>),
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
    /// With the chapters and puzzles that the site was built with.
    pub fn all() -> Vec<Self> {
        let chapters = course::contents(include_str!("../assets/lessons/index.md")).unwrap_or_default();
        let puzzles = course::contents(include_str!("../assets/puzzles/index.md")).unwrap_or_default();
        [Self::Race, Self::Contents, Self::Lab(None), Self::Puzzles, Self::Homework(Assignment::default())]
            .into_iter()
            .chain(chapters.into_iter().map(|entry| Self::Lesson { chapter: entry.id, step: None }))
            .chain(puzzles.into_iter().map(|entry| Self::Puzzle(entry.id)))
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
            Self::Lab(_) => "#/lab".into(),
            Self::Puzzles => "#/puzzles".into(),
            Self::Puzzle(id) => format!("#/puzzles/{id}"),
            Self::Homework(_) => "#/homework".into(),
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
            ["lab"] => Self::Lab(None),
            ["puzzles"] => Self::Puzzles,
            ["puzzles", id] => Self::Puzzle(id.into()),
            ["homework"] => Self::Homework(Assignment::default()),
            _ => return None,
        })
    }

    /// One of its own settings. `None` if it has none of that name.
    pub fn set(&mut self, name: &str, value: &str) -> Option<Result<(), String>> {
        match (self, name) {
            (Self::Exhibit(knobs), _) => knobs.has(name).then(|| knobs.set(name, value)),
            (Self::Homework(assignment), _) => assignment.set(name, value),
            (Self::Lab(link), "kernel") => {
                Some(Draft::from_link(value).map(|draft| *link = Some(LabLink::Carried(Box::new(draft)))))
            }
            (Self::Lab(link), "start") => {
                let ids = Vec::from_iter(lab::starters().into_iter().map(|starter| starter.id));
                let found = ids
                    .iter()
                    .find(|&&id| id == value)
                    .ok_or_else(|| format!("It can be {}.", ids.join(", ")));
                Some(found.map(|id| *link = Some(LabLink::Starter(id))))
            }
            _ => None,
        }
    }

    /// Its own settings, as [`Self::set`] reads them.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        match self {
            Self::Exhibit(knobs) => knobs.changed().collect(),
            Self::Homework(assignment) => assignment.settings().collect(),
            Self::Lab(Some(LabLink::Starter(id))) => vec![("start", id.to_string())],
            Self::Lab(Some(LabLink::Carried(draft))) => vec![("kernel", draft.to_link())],
            _ => Vec::new(),
        }
    }
}
