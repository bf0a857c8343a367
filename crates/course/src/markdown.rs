//! From a file's bytes to a tree of Markdown, with line numbers.

use pulldown_cmark::{Event, Options, Parser, Tag};

pub const LARGEST_FILE_BYTES: usize = 256 << 10;
/// Anything deeper is flattened, so that no file can overflow the stack.
const DEEPEST: usize = 16;

/// Takes UTF-8, and the UTF-16 that Windows editors may save.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > LARGEST_FILE_BYTES {
        return Err(format!("It is larger than the limit of {} KiB.", LARGEST_FILE_BYTES >> 10));
    }
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = Vec::from_iter(rest.as_chunks().0.iter().copied().map(unit));
        String::from_utf16(&units).map_err(|_| "It is damaged UTF-16. Save it as UTF-8.".to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.into()).map_err(|error| {
            let line = bytes[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
            format!("Line {line} is not UTF-8. Save the file as UTF-8.")
        })?,
    };
    if text.contains('\0') {
        return Err("It is not plain text. Save it as UTF-8.".into());
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub struct Node<'a> {
    /// For anything with children, the event that starts it.
    pub event: Event<'a>,
    pub line: usize,
    pub children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn tag(&self) -> Option<&Tag<'a>> {
        if let Event::Start(tag) = &self.event { Some(tag) } else { None }
    }

    /// Without any markup.
    pub fn text(&self) -> String {
        match &self.event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                text.to_string()
            }
            Event::SoftBreak | Event::HardBreak => " ".into(),
            _ => self.children.iter().map(Self::text).collect(),
        }
    }

    /// All that lies within it, in reading order.
    pub fn descendants(&self) -> Vec<&Self> {
        self.children.iter().flat_map(|child| [child].into_iter().chain(child.descendants())).collect()
    }
}

pub fn read(text: &str) -> Vec<Node<'_>> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_SMART_PUNCTUATION;
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    let (mut open, mut top, mut flattened) = (Vec::<Node>::new(), Vec::new(), 0);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let node = Node {
            event,
            line: 1 + line_ends.partition_point(|&end| end < range.start),
            children: Vec::new(),
        };
        let finished = match node.event {
            Event::Start(_) if open.len() == DEEPEST => {
                flattened += 1;
                None
            }
            Event::Start(_) => {
                open.push(node);
                None
            }
            Event::End(_) if flattened > 0 => {
                flattened -= 1;
                None
            }
            Event::End(_) => open.pop(),
            _ => Some(node),
        };
        let siblings = open.last_mut().map_or(&mut top, |parent| &mut parent.children);
        // The parser cuts text at any mark that might have meant something, such as a `_` in a name.
        match (siblings.last_mut().map(|last| &mut last.event), finished) {
            (Some(Event::Text(earlier)), Some(Node { event: Event::Text(more), .. })) => {
                *earlier = (std::mem::replace(earlier, "".into()).into_string() + &more).into();
            }
            (_, finished) => siblings.extend(finished),
        }
    }
    top
}
