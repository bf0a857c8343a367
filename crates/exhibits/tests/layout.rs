//! Every figure can be drawn, and read, at any width and with any setting.

use exhibits::ink::{Form, Mark};
use exhibits::{ALL, Control, Evidence, Exhibit, Knobs, Reading, Shown, View};
use network::testing::made_up_runs;
use race::Accelerator;

const WIDTHS: [f64; 5] = [View::NARROWEST, 340.0, 560.0, 600.0, 860.0];

/// The defaults, and then each knob alone at its ends, and at every option if it has few.
fn settings(exhibit: &'static Exhibit) -> Vec<Knobs> {
    let mut all = vec![Knobs::new(exhibit)];
    for knob in exhibit.knobs {
        let options = match knob.control {
            Control::Number(least, most) => vec![least.to_string(), most.to_string()],
            Control::Float => {
                ["0", "-1e-45", "1e-7", "-70000", "1.7e308", "-inf", "NaN"].map(String::from).into()
            }
            Control::Strokes => vec!["00".into(), "44q4eu.vvv0".into()],
            _ => knob.options().into_iter().map(|(id, _)| id).collect(),
        };
        for (index, id) in options.iter().enumerate() {
            if options.len() <= 16 || index == 0 || index + 1 == options.len() {
                let mut knobs = Knobs::new(exhibit);
                if ["billions", "layers", "key-width"].contains(&knob.name) {
                    knobs.set("model", "own").unwrap();
                }
                knobs.set(knob.name, id).unwrap();
                all.push(knobs);
            }
        }
    }
    all
}

/// With made-up readings of all that it asks for, over several powers of ten.
fn measured(knobs: &Knobs, evidence: &mut Evidence) {
    let shown = knobs.show_simulated(View::FINISHED, evidence).unwrap();
    shown.training.into_iter().for_each(|design| evidence.set_runs(design, Some(made_up_runs(design, 40.0))));
    for (index, test) in shown.tests.into_iter().enumerate() {
        let size = 3.3_f64.powi(index as i32 % 7);
        let reading = Reading {
            ms: 0.2 * size,
            copy_in_ms: 1.0,
            copy_out_ms: 1.0,
            gflops: 90.0 * size,
            gb_s: 20.0,
            doubt: None,
        };
        evidence.add_reading(test, reading);
    }
}

fn faults(shown: &Shown, width: f64) -> Vec<String> {
    let words = |mark: &Mark| {
        if let Form::Text(_, style, text) = &mark.form {
            Some((text.clone(), style.size, mark.bounds()))
        } else {
            None
        }
    };
    let texts = Vec::from_iter(shown.marks.iter().filter_map(words).filter(|it| !it.0.trim().is_empty()));
    let mut faults = Vec::new();
    for (mark, area) in shown.marks.iter().map(|mark| (mark, mark.bounds())) {
        if !(area.x >= -1.0 && area.y >= -1.0 && area.right() <= width + 1.0 && area.bottom() <= shown.height)
        {
            faults.push(format!("outside: {:?}", words(mark).map_or(format!("{area:?}"), |it| it.0)));
        }
    }
    for (index, (text, size, a)) in texts.iter().enumerate() {
        if *size < 7.5 {
            faults.push(format!("tiny: {text}"));
        }
        for (other, _, b) in &texts[..index] {
            if a.right().min(b.right()) - a.x.max(b.x) > 1.0
                && a.bottom().min(b.bottom()) - a.y.max(b.y) > 1.0
            {
                faults.push(format!("“{text}” overlaps “{other}”"));
            }
        }
    }
    faults
}

#[test]
fn nothing_is_cut_off_and_no_words_collide() {
    let mut found = Vec::new();
    for accelerator in [Accelerator::Gpu, Accelerator::Software] {
        let mut evidence = Evidence::new(accelerator, 16);
        for knobs in ALL.iter().flat_map(settings) {
            if accelerator == Accelerator::Software {
                measured(&knobs, &mut evidence);
            }
            let views = WIDTHS.into_iter().flat_map(|width| {
                [0.0, 0.47, 1.0].map(|position| View { width, position, is_veiled: position == 0.0 })
            });
            for view in views {
                let shown = knobs.show_simulated(view, &mut evidence).unwrap();
                let name = format!("{:?} {:?}", knobs.exhibit, Vec::from_iter(knobs.changed()));
                assert!(shown.is_complete && !shown.labels.is_empty(), "{name}");
                assert_eq!(shown.sentence.is_empty(), view.is_veiled, "{name}");
                found.extend(
                    faults(&shown, view.width)
                        .first()
                        .map(|fault| format!("{name} at {}: {fault}", view.width)),
                );
            }
        }
    }
    found.dedup();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn facts_are_the_same_in_every_view_and_every_knob_does_something() {
    let mut evidence = Evidence::new(Accelerator::Gpu, 4);
    for exhibit in ALL {
        let usual = Knobs::new(exhibit);
        measured(&usual, &mut evidence);
        let mut show = |knobs: &Knobs, view| knobs.show_simulated(view, &mut evidence).unwrap();
        let veiled = View { width: 300.0, position: 0.0, is_veiled: true };
        let (finished, midway) = (show(&usual, View::FINISHED), View { position: 0.5, ..View::FINISHED });
        assert_eq!(show(&usual, veiled).facts, finished.facts, "{exhibit:?}");

        let usual_views = [finished, show(&usual, midway)];
        for knob in exhibit.knobs.iter().filter(|knob| !knob.options().is_empty()) {
            let mut others = settings(exhibit).into_iter().filter(|it| it.text(knob.name) != knob.default);
            let has_effect = others.any(|it| [show(&it, View::FINISHED), show(&it, midway)] != usual_views);
            assert!(has_effect, "{exhibit:?}: {}", knob.name);
        }
    }
}
