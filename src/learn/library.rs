//! Fetches the course's files. One that fails takes nothing else with it.

use course::{Chapter, Entry, Glossary};
use futures::future::{join, join_all};

use crate::platform::loader;

pub struct Library {
    pub volumes: Vec<Volume>,
    pub glossary: Glossary,
    pub glossary_failure: Option<String>,
}

pub struct Volume {
    pub entry: Entry,
    pub chapter: Result<Chapter, String>,
}

/// One of the site's editable files.
pub async fn read<T>(path: &str, parse: fn(&str) -> Result<T, String>) -> Result<T, String> {
    let text = loader::get().fetch_text(path).await.map_err(|error| loader::reason(error) + ".")?;
    parse(&text.as_string().unwrap_or_default()).map_err(|cause| format!("{path} could not be read. {cause}"))
}

impl Library {
    pub async fn fetch() -> Result<Self, String> {
        let (entries, glossary) =
            join(read("lessons/index.md", course::contents), read("lessons/glossary.md", Glossary::parse))
                .await;
        let volume = async |entry: Entry| Volume {
            chapter: read(&format!("lessons/{}.md", entry.id), Chapter::parse).await,
            entry,
        };
        let volumes = join_all(entries?.into_iter().map(volume)).await;
        Ok(Self { volumes, glossary_failure: glossary.clone().err(), glossary: glossary.unwrap_or_default() })
    }
}

impl Volume {
    pub fn title(&self) -> &str {
        self.chapter.as_ref().map_or(&self.entry.name, |chapter| &chapter.title)
    }

    pub fn steps(&self) -> &[course::Step] {
        self.chapter.as_ref().map_or(&[], |chapter| &chapter.steps)
    }
}
