//! Whatever students hand in: result files, result codes and answer files.

use results::{Code, Run};

use crate::Answers;

const MOST_ENTRIES: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum Handed {
    Results(Vec<Result<(String, Code), String>>),
    Answers(Result<Answers, String>),
}

/// Each line that is not blank, with a name to call it by.
pub fn read_codes(text: &str, source: &str) -> Vec<Result<(String, Code), String>> {
    let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let read = |(index, line): (usize, &str)| match Code::from_line(line) {
        Ok((name, code)) => Ok((if name.is_empty() { format!("Line {}", index + 1) } else { name }, code)),
        Err(cause) => Err(format!(
            "Line {}{source}, “{}”, was left out. {cause}",
            index + 1,
            String::from_iter(line.trim().chars().take(50))
        )),
    };
    let too_many = lines
        .clone()
        .nth(MOST_ENTRIES)
        .map(|_| Err(format!("Only the first {MOST_ENTRIES} lines{source} were read.")));
    lines.take(MOST_ENTRIES).map(read).chain(too_many).collect()
}

/// By what is in it, since a course's system may rename it.
pub fn sort_file(name: &str, text: Result<String, String>) -> Handed {
    let refusal = |cause| format!("“{name}” was left out. {cause}");
    match text {
        Ok(text) if text.contains("warpweft-answers") => Handed::Answers(Answers::from_text(&text)),
        Ok(text) if text.starts_with("PK\u{3}\u{4}") => Handed::Results(vec![Err(refusal(
            "It is a zip file. Unpack it, and drop the files inside.".into(),
        ))]),
        Ok(text) if text.to_ascii_lowercase().contains("ww1-") => {
            Handed::Results(read_codes(&text, &format!(" of “{name}”")))
        }
        text => {
            let run =
                text.and_then(|text| Run::from_json(text.as_bytes()).map_err(|cause| cause.to_string()));
            let code = run.and_then(|run| {
                Code::of(&run).ok_or("It holds no time of a CPU, to set the GPU against.".into())
            });
            Handed::Results(vec![
                code.map(|code| (name.trim_end_matches(".json").into(), code)).map_err(refusal),
            ])
        }
    }
}
