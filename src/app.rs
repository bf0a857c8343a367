//! Starts the page, and keeps its address and its settings in step.

use leptos::prelude::*;
use matmul::{Build, GpuKernel, Recipe, published};
use wasm_bindgen::prelude::*;

use crate::exhibit::Gathering;
use crate::pages::Page;
use crate::platform::bench::bench;
use crate::platform::loader::{self, Loader};
use crate::platform::{script_api, watch};
use crate::racing::Racing;
use crate::route::Route;
use crate::settings::{Link, Settings};
use crate::stage::Edited;
use crate::study::Study;

/// What every figure shares.
#[derive(Clone, Copy)]
pub struct App {
    pub route: RwSignal<Route>,
    pub settings: RwSignal<Settings>,
    /// What was wrong with the link.
    pub notes: RwSignal<Vec<String>>,
    /// Fires when a link is opened, as opposed to when a control changes a setting.
    pub link_opened: Trigger,
    /// Fires when canvases must be drawn again in other colours or fonts.
    pub appearance: Trigger,
    pub racing: Racing,
    pub study: Study,
    pub gathering: Gathering,
    /// What `gpu-tuned` is at the chosen size.
    pub(crate) tuned: Memo<Recipe>,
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
        let settings = RwSignal::new(settings);
        Self { settings, tuned: tuned_recipe(settings, self.racing), ..self }
    }

    /// A link to another page, which keeps the theme.
    pub fn link_to(self, route: &Route) -> String {
        Settings { theme: self.settings.read().theme, ..Settings::default() }.to_hash(route)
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
    leptos::mount::mount_to_body(|| {
        let Link { route, settings, notes } = current_link();
        let settings = RwSignal::new(settings);
        let racing = Racing::new(settings);
        let app = App {
            route: RwSignal::new(route),
            settings,
            notes: RwSignal::new(notes),
            link_opened: Trigger::new(),
            appearance: Trigger::new(),
            racing,
            study: Study::new(racing),
            gathering: Gathering::new(),
            edited: None,
            tuned: tuned_recipe(settings, racing),
        };
        provide_context(app);
        follow_address(app);
        follow_theme(app);
        view! { <Page /> }
    });
    leptos::task::spawn_local(async {
        drop(bench().take_turn().await);
        script_api::install();
    });
}

/// It holds still while anything is timed, since a change would set the simulator to work.
fn tuned_recipe(settings: RwSignal<Settings>, racing: Racing) -> Memo<Recipe> {
    Memo::new(move |earlier| {
        let (Settings { recipe, size, .. }, is_timing) = (settings.get(), bench().is_timing.get());
        let winner = || {
            let shape = size.or(racing.results.read().shape).unwrap_or_else(published::shape);
            Some(bench().tunings.read().recipe(&bench().open_adapter()?, shape))
        };
        earlier.copied().filter(|_| is_timing).or(recipe).or_else(winner).unwrap_or(Recipe::USUAL)
    })
}

fn current_link() -> Link {
    Link::parse(&window().location().hash().unwrap_or_default())
}

fn follow_address(app: App) {
    window_event_listener(leptos::ev::hashchange, move |_| {
        let Link { route, settings, notes } = current_link();
        app.racing.cancel();
        app.study.cancel();
        app.gathering.measuring.cancel();
        app.gathering.training.cancel();
        app.route.set(route);
        app.settings.set(settings);
        app.notes.set(notes);
        app.link_opened.notify();
    });
    Effect::new(move |_| {
        let (route, settings, shown) = (app.route.get(), app.settings.get(), current_link());
        // A faulty link stays in the address bar, to be mended, until a setting changes.
        if (shown.settings != settings || shown.route != route)
            && let Ok(history) = window().history()
        {
            // A sandboxed frame may refuse, and loses nothing by it.
            let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&settings.to_hash(&route)));
        }
    });
}

fn follow_theme(app: App) {
    let theme = app.setting(|settings| settings.theme);
    Effect::new(move |_| {
        if let Some(root) = document().document_element() {
            let _ = root.set_attribute("data-theme", theme.get());
        }
        app.appearance.notify();
    });
    watch::on_appearance_change(move || app.appearance.notify());
}
