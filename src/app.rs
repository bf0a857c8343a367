//! Starts the page, and keeps its address and its settings in step.

use leptos::prelude::*;
use matmul::{Build, GpuKernel, Recipe, published};
use teaching::Room;
use wasm_bindgen::prelude::*;

use crate::embedding;
use crate::exhibit::Gathering;
use crate::lasting::{Lasting, LastingSignal, lasting};
use crate::pages::Page;
use crate::platform::bench::bench;
use crate::platform::loader::{self, Loader};
use crate::platform::{script_api, watch};
use crate::racing::Racing;
use crate::rest::Rest;
use crate::route::Route;
use crate::settings::{Link, Settings};
use crate::stage::Edited;
use crate::study::Study;

/// What every figure shares.
#[derive(Clone, Copy)]
pub struct App {
    pub route: LastingSignal<Route>,
    pub settings: LastingSignal<Settings>,
    /// While the code for a link's page is being fetched, or could not be.
    pub awaited: LastingSignal<Option<Result<(), String>>>,
    /// What was wrong with the link.
    pub notes: LastingSignal<Vec<String>>,
    /// Fires when a link is opened, as opposed to when a control changes a setting.
    pub link_opened: LastingSignal<()>,
    /// Fires when canvases must be drawn again in other colours or fonts.
    pub appearance: LastingSignal<()>,
    pub racing: Racing,
    pub study: Study,
    pub gathering: Gathering,
    /// What `gpu-tuned` is at the chosen size.
    pub(crate) tuned: Lasting<Memo<Recipe>>,
    /// What the stage shows in place of a shipped kernel.
    pub edited: Option<Edited>,
}

impl App {
    pub fn get() -> Self {
        expect_context()
    }

    /// The text that a race would time, and so the one that is simulated.
    pub fn build(self, kernel: GpuKernel) -> Build {
        if kernel == GpuKernel::Tuned { Build::tuned(self.tuned.get()) } else { kernel.into() }
    }

    /// For a figure whose settings are a lesson's, and stay out of the address.
    pub fn with_settings(self, settings: Settings) -> Self {
        let settings = lasting(settings);
        Self { settings, tuned: Lasting(tuned_recipe(settings, self.racing)), ..self }
    }

    /// A link to another page, which keeps the theme, and stays an embed if this is one.
    pub fn link_to(self, route: &Route) -> String {
        self.settings.read().framing().to_hash(route)
    }

    pub fn is_embedded(self) -> bool {
        self.settings.read().embed
            || embedding::is_framed() && matches!(*self.route.read(), Route::Figure(_) | Route::Exhibit(_))
    }

    /// What has been measured stays.
    pub fn cancel_work(self) {
        self.racing.cancel();
        self.study.cancel();
        self.gathering.measuring.cancel();
        self.gathering.training.cancel();
    }

    /// The one in the address bar.
    pub fn open_link(self) {
        self.cancel_work();
        let Some(Link { route, settings, notes }) = current_link() else {
            self.awaited.set(Some(Ok(())));
            return leptos::task::spawn_local(async move {
                let outcome = Rest::load().await;
                // Meanwhile the visitor may have gone back to the race.
                if self.awaited.read_untracked().is_some() {
                    outcome.map_or_else(|cause| self.awaited.set(Some(Err(cause))), |()| self.open_link());
                }
            });
        };
        self.route.set(route);
        self.settings.set(settings);
        self.notes.set(notes);
        self.awaited.set(None);
        self.link_opened.notify();
    }

    /// One part of the settings, which is quiet while the others change.
    pub fn setting<T: PartialEq + Send + Sync + 'static>(self, part: fn(&Settings) -> T) -> Memo<T> {
        Memo::new(move |_| self.settings.with(part))
    }
}

#[wasm_bindgen]
pub fn start(loader: Loader) {
    loader::install(loader);
    if let Some(loading) = document().get_element_by_id("loading") {
        loading.remove();
    }
    if loader::get().is_scorm() && hash().is_empty() {
        let _ = window().location().replace("#/puzzles?embed=true");
    }
    leptos::mount::mount_to_body(|| {
        let settings = lasting(Settings::default());
        let racing = Racing::new(settings);
        let app = App {
            route: lasting(Route::Race),
            awaited: lasting(None),
            settings,
            notes: Lasting::default(),
            link_opened: lasting(()),
            appearance: lasting(()),
            racing,
            study: Study::new(racing),
            gathering: Gathering::new(),
            edited: None,
            tuned: Lasting(tuned_recipe(settings, racing)),
        };
        provide_context(app);
        app.open_link();
        embedding::serve_parent(app);
        follow_address(app);
        follow_theme(app);
        view! { <Page /> }
    });
    leptos::task::spawn_local(async {
        drop(bench().take_turn().await);
        if current_link().is_none() {
            let _ = Rest::load().await;
        }
        script_api::install();
    });
}

/// It holds still while anything is timed, since a change would set the simulator to work.
fn tuned_recipe(settings: LastingSignal<Settings>, racing: Racing) -> Memo<Recipe> {
    Memo::new(move |earlier| {
        let (Settings { recipe, size, .. }, is_timing) = (settings.get(), bench().is_timing.get());
        let winner = || {
            let shape = size.or(racing.results.read().shape).unwrap_or_else(published::shape);
            Some(bench().tunings.read().recipe(&bench().open_adapter()?, shape))
        };
        earlier.copied().filter(|_| is_timing).or(recipe).or_else(winner).unwrap_or(Recipe::USUAL)
    })
}

fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// `None` if it takes the rest of the page to read it, and that has not been loaded.
fn current_link() -> Option<Link> {
    Link::on_first_screen(&hash()).or_else(|| Some((Rest::get()?.parse)(&hash())))
}

fn follow_address(app: App) {
    window_event_listener(leptos::ev::hashchange, move |_| app.open_link());
    Effect::new(move |_| {
        let (route, settings) = (app.route.get(), app.settings.get());
        // A faulty link stays in the address bar, to be mended, until a setting changes.
        if app.awaited.read().is_none()
            && current_link().is_some_and(|shown| shown.settings != settings || shown.route != route)
            && let Ok(history) = window().history()
        {
            // A sandboxed frame may refuse, and loses nothing by it.
            let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&settings.to_hash(&route)));
        }
    });
}

fn follow_theme(app: App) {
    let theme = Memo::new(move |_| match (app.settings.read().theme, &*app.route.read()) {
        ("auto", Route::Teach(place)) if place.room == Room::Present => "projector",
        // Its pictures must print well.
        (_, Route::Teach(place)) if place.room == Room::Worksheet => "light",
        (theme, _) => theme,
    });
    Effect::new(move |_| {
        if let Some(root) = document().document_element() {
            let _ = root.set_attribute("data-theme", theme.get());
        }
        app.appearance.notify();
    });
    watch::on_appearance_change(move || app.appearance.notify());
}
