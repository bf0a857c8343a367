//! Fetches the puzzles' files. One that fails takes nothing else with it.

use std::cell::Cell;

use course::{Entry, Glossary, Puzzle};
use futures::future::{join, join_all};
use leptos::prelude::*;

use crate::platform::loader::read;

pub struct Shelf {
    pub puzzles: Vec<(Entry, Result<Puzzle, String>)>,
    /// Without it, terms are plain words.
    pub glossary: Glossary,
}

impl Shelf {
    async fn fetch() -> Result<Self, String> {
        let (entries, glossary) =
            join(read("puzzles/index.md", course::contents), read("lessons/glossary.md", Glossary::parse))
                .await;
        let puzzle = async |entry: Entry| {
            (entry.clone(), read(&format!("puzzles/{}.md", entry.id), Puzzle::parse).await)
        };
        Ok(Self {
            puzzles: join_all(entries?.into_iter().map(puzzle)).await,
            glossary: glossary.unwrap_or_default(),
        })
    }

    pub fn find(&self, id: &str) -> Result<&Puzzle, String> {
        let found = self
            .puzzles
            .iter()
            .find(|(entry, _)| entry.id == id)
            .ok_or_else(|| format!("This site has no puzzle “{id}”."))?;
        found.1.as_ref().map_err(Clone::clone)
    }

    pub fn title(&self, id: &str) -> String {
        self.find(id).map_or(id.into(), |puzzle| puzzle.title.clone())
    }
}

/// Shows `page` once the puzzles have arrived. They are kept for as long as the site is open.
pub fn with_shelf(page: impl Fn(&'static Shelf) -> AnyView + Send + 'static) -> impl IntoView {
    thread_local! {
        static SHELF: Cell<Option<&'static Shelf>> = const { Cell::new(None) };
    }
    let shelf = RwSignal::new(SHELF.get().map(Ok));
    let fetch = move || {
        leptos::task::spawn_local(async move {
            let fetched = Shelf::fetch().await.map(|fetched| &*Box::leak(Box::new(fetched)));
            SHELF.set(fetched.clone().ok().filter(|it| it.puzzles.iter().all(|(_, puzzle)| puzzle.is_ok())));
            shelf.try_set(Some(fetched));
        });
    };
    if SHELF.get().is_none() {
        fetch();
    }
    move || {
        match shelf.get() {
        None => view! { <p class="words" role="status">"Loading the puzzles…"</p> }.into_any(),
        Some(Err(message)) => {
            view! { <p class="notice problem" role="alert"><span>{message}</span> <button type="button" on:click=move |_| fetch()>"Try again"</button></p> }.into_any()
        }
        Some(Ok(shelf)) => page(shelf),
    }
    }
}
