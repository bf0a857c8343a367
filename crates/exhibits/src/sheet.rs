//! What a figure draws on.

use std::ops::Range;

use machine::devices::{Architecture, Device};
use matmul::{Doubt, Label};
use network::Design;
use trials::Trial;

use crate::ink::{Colour, Form, Mark, Paint, Point, Raster, Rect, Type, rect};
use crate::{Evidence, Fact, Knobs, Test, View};

/// A figure at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    pub marks: Vec<Mark>,
    pub height: f64,
    pub facts: Vec<Fact>,
    pub parts: Vec<&'static str>,
    pub labels: Vec<Label>,
    /// What is happening, which is also what a screen reader hears.
    pub sentence: String,
    /// Assumptions and sources.
    pub footnote: String,
    /// If it moves: in how many steps, and for how many milliseconds.
    pub animation: Option<(usize, f64)>,
    pub spots: Vec<Spot>,
    pub insets: Vec<Inset>,
    /// False while it waits for `missing` to be simulated.
    pub is_complete: bool,
    pub missing: Option<Trial>,
    /// Every measurement that it has a place for.
    pub tests: Vec<Test>,
    pub doubt: Option<Doubt>,
    /// The network that it has a place for the training of.
    pub training: Option<Design>,
    /// Knobs that mean nothing at these settings, and knobs that go behind a disclosure.
    pub hidden: Vec<&'static str>,
    pub tucked: Vec<&'static str>,
    /// Those whose published figures it uses.
    pub devices: Vec<&'static Device>,
    /// A file to take away, as (name, text).
    pub script: Option<(&'static str, &'static str)>,
}

/// Somewhere to click or drag. The same knobs have controls, for the keyboard.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub area: Rect,
    /// It is a grid of these knobs' options: one knob across, and another down.
    pub across: Option<(&'static str, Range<usize>)>,
    pub down: Option<(&'static str, Range<usize>)>,
    /// Or it gives these knobs these values.
    pub sets: Vec<(&'static str, String)>,
}

/// A knob whose control lies in the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Inset {
    pub area: Rect,
    pub knob: &'static str,
}

impl Shown {
    pub fn fact(&self, name: &str) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.name == name)
    }

    /// That of its first mark in a colour that means something.
    pub fn colour_of(&self, part: &str) -> Colour {
        let colours = self.marks.iter().filter(|mark| mark.is_part_of(part)).map(|mark| mark.paint.0);
        colours
            .into_iter()
            .find(|&colour| (Colour::Gpu as usize..Colour::Alarm as usize).contains(&(colour as usize)))
            .unwrap_or(Colour::Text)
    }

    pub fn parts_at(&self, point: Point) -> &'static str {
        let is_there = |mark: &&Mark| !mark.parts.is_empty() && mark.bounds().contains(point);
        self.marks.iter().rfind(is_there).map_or("", |mark| mark.parts)
    }

    /// Does what a click there would. False if it does nothing.
    pub fn press(&self, point: Point, knobs: &mut Knobs) -> bool {
        let Some(Spot { area, across, down, sets }) = self.spots.iter().find(|it| it.area.contains(point))
        else {
            return false;
        };
        sets.iter().for_each(|(name, value)| _ = knobs.set(name, value));
        for (axis, share) in
            [(across, (point.0 - area.x) / area.width), (down, (point.1 - area.y) / area.height)]
        {
            let Some((name, range)) = axis else { continue };
            let options =
                knobs.exhibit.knobs.iter().filter(|knob| knob.name == *name).flat_map(|it| it.options());
            options
                .skip(range.start + (share * range.len() as f64) as usize)
                .take(1)
                .for_each(|(id, _)| _ = knobs.set(name, &id));
        }
        true
    }
}

pub struct Sheet<'a> {
    pub width: f64,
    pub is_veiled: bool,
    pub(crate) evidence: &'a Evidence,
    pub(crate) shown: Shown,
    pub(crate) label: Option<Label>,
    knobs: &'a Knobs,
    position: f64,
    parts: &'static str,
    is_spoiling: bool,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(knobs: &'a Knobs, view: View, evidence: &'a Evidence) -> Self {
        Self {
            width: view.width.max(View::NARROWEST),
            is_veiled: view.is_veiled,
            position: if view.is_veiled { 0.0 } else { view.position.clamp(0.0, 1.0) },
            evidence,
            shown: Shown::default(),
            label: None,
            knobs,
            parts: "",
            is_spoiling: false,
        }
    }

    pub(crate) fn finish(mut self, is_complete: bool) -> Shown {
        let knobs = self.knobs;
        let named = knobs.exhibit.knobs.iter().filter_map(|knob| Device::find(knobs.text(knob.name)).ok());
        named.for_each(|device| self.cite(device));
        Shown { is_complete, height: self.shown.height.ceil() + 4.0, ..self.shown }
    }

    pub fn choice(&self, knob: &str) -> &'a str {
        self.knobs.text(knob)
    }

    pub fn number(&self, knob: &str) -> usize {
        self.choice(knob).parse().expect("the knob has checked it")
    }

    /// `None` if it was left empty.
    pub fn typed(&self, knob: &str) -> Option<f64> {
        self.choice(knob).parse().ok()
    }

    pub fn device(&self, knob: &str) -> &'static Device {
        Device::find(self.choice(knob)).expect("the knob has checked it")
    }

    pub fn modelled_gpu(&self) -> (&'static Device, &'static Architecture) {
        self.device("device").or_usual()
    }

    /// Makes the figure move. Gives the time, from 0 to `steps`.
    pub fn clock(&mut self, steps: usize, seconds: f64) -> f64 {
        self.shown.animation = Some((steps.clamp(1, 64), seconds * 1e3));
        // Stepping must land on whole steps exactly.
        (self.position * steps as f64 * 1e6).round() / 1e6
    }

    /// Where the facts from here on come from.
    pub fn label(&mut self, label: Label) {
        self.label = Some(label);
        if !self.shown.labels.contains(&label) {
            self.shown.labels.push(label);
        }
    }

    /// The names of the marks from here on, with spaces between.
    pub fn part(&mut self, parts: &'static str) {
        self.parts = parts;
        for part in parts.split_whitespace() {
            if !self.shown.parts.contains(&part) {
                self.shown.parts.push(part);
            }
        }
    }

    /// What is drawn in here stays hidden until the reader has predicted it.
    pub fn spoiler<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let was_spoiling = std::mem::replace(&mut self.is_spoiling, true);
        let outcome = draw(self);
        self.is_spoiling = was_spoiling;
        outcome
    }

    pub fn say(&mut self, sentence: impl Into<String>) {
        self.shown.sentence = if self.is_veiled { String::new() } else { sentence.into() };
    }

    pub fn footnote(&mut self, text: &str) {
        if !self.shown.footnote.contains(text) {
            self.shown.footnote = format!("{} {text}", self.shown.footnote).trim_start().into();
        }
    }

    pub fn spot(
        &mut self,
        area: Rect,
        across: Option<(&'static str, usize)>,
        down: Option<(&'static str, usize)>,
    ) {
        let [across, down] = [across, down].map(|axis| axis.map(|(knob, count)| (knob, 0..count)));
        self.shown.spots.push(Spot { area, across, down, sets: Vec::new() });
    }

    /// For some of a knob's options only.
    pub fn spot_from(&mut self, area: Rect, knob: &'static str, options: Range<usize>) {
        self.shown.spots.push(Spot { area, across: Some((knob, options)), down: None, sets: Vec::new() });
    }

    pub fn button(&mut self, area: Rect, sets: Vec<(&'static str, String)>) {
        self.shown.spots.push(Spot { area, across: None, down: None, sets });
    }

    pub fn hide(&mut self, knobs: &[&'static str]) {
        self.shown.hidden.extend(knobs);
    }

    pub fn tuck(&mut self, knobs: &[&'static str]) {
        self.shown.tucked.extend(knobs);
    }

    /// Lists its sources under the figure. A device that a knob names is listed anyway.
    pub fn cite(&mut self, device: &'static Device) {
        if !self.shown.devices.contains(&device) {
            self.shown.devices.push(device);
        }
    }

    pub fn inset(&mut self, area: Rect, knob: &'static str) {
        self.shown.insets.push(Inset { area, knob });
    }

    /// Keeps the figure this tall, whatever comes and goes in it.
    pub fn reserve(&mut self, bottom: f64) {
        self.shown.height = self.shown.height.max(bottom);
    }

    pub fn mark(&mut self, form: Form, paint: impl Into<Paint>) {
        let mark = Mark { form, paint: paint.into(), parts: self.parts };
        self.reserve(mark.bounds().bottom());
        if !(self.is_veiled && self.is_spoiling) {
            self.shown.marks.push(mark);
        }
    }

    pub fn fill(&mut self, area: Rect, radius: f64, paint: impl Into<Paint>) {
        self.mark(Form::Fill(area, radius), paint);
    }

    pub fn outline(&mut self, area: Rect, radius: f64, width: f64, paint: impl Into<Paint>) {
        self.mark(Form::Outline(area, radius, width), paint);
    }

    pub fn hatch(&mut self, area: Rect, colour: Colour) {
        self.mark(Form::Hatch(area), colour);
    }

    pub fn line(&mut self, points: &[Point], width: f64, paint: impl Into<Paint>) {
        self.mark(Form::Line(points.into(), width), paint);
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, paint: impl Into<Paint>) {
        self.fill(rect(x, y, 0.0, 0.0).grown(radius), radius, paint);
    }

    /// Squares from the top left of `area`, as wide as it. Gives the room that they take.
    pub fn grid(&mut self, area: Rect, columns: usize, paints: impl IntoIterator<Item = Paint>) -> Rect {
        let paints = Vec::from_iter(paints);
        let area = Rect { height: area.width / columns as f64 * (paints.len() / columns) as f64, ..area };
        let colour =
            paints.iter().map(|paint| paint.0).find(|&it| it != Colour::Well).unwrap_or(Colour::Well);
        self.mark(Form::Grid(area, columns, paints), colour);
        area
    }

    pub fn image(&mut self, area: Rect, raster: Raster) {
        self.mark(Form::Image(area, raster), Colour::Text);
    }

    pub fn text(&mut self, style: Type, at: Point, text: impl Into<String>) {
        self.mark(Form::Text(at, style, text.into()), style.colour);
    }

    /// In the middle of `area`, and small enough to fit it.
    pub fn text_in(&mut self, style: Type, area: Rect, text: impl Into<String>) {
        let text = text.into();
        self.text(style.centre().fitting(&text, area.width - 3.0), area.centre(), text);
    }

    /// As many lines as it takes, from the top of `area`. Gives their bottom.
    pub fn wrap(&mut self, style: Type, area: Rect, text: &str) -> f64 {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if style.width_of(&format!("{line} {word}")) <= area.width => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.into()),
            }
        }
        let (pitch, count) = (style.size * 1.36, lines.len() as f64);
        for (index, line) in lines.into_iter().enumerate() {
            self.text(style, (area.x, area.y + pitch * (index as f64 + 0.5)), line);
        }
        area.y + pitch * count
    }
}
