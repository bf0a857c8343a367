//! Links, as they come back from a course's system, an email or a chat.

const TRACKERS: [&str; 12] = [
    "fbclid",
    "gclid",
    "dclid",
    "msclkid",
    "gbraid",
    "wbraid",
    "igshid",
    "mkt_tok",
    "module_item_id",
    "ref",
    "si",
    "_ga",
];
const TRACKER_PREFIXES: [&str; 5] = ["utm_", "mc_", "_hs", "_gl", "pk_"];

/// The path of a route, and its settings. It undoes an escaped `&`, and drops what trackers add.
pub fn split_link(hash: &str) -> (String, Vec<(String, String)>) {
    let mut hash = hash.to_owned();
    // Some systems encode the whole of what follows the `#`.
    if hash.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("#%2f")) {
        hash = form_urlencoded::parse(hash.replace('=', "%3D").replace('&', "%26").as_bytes())
            .map(|(text, _)| text)
            .collect();
    }
    // We encode any `?` inside a value, so a second one starts someone else's query.
    let (path, query) = hash.split_once(['?', '&']).unwrap_or((&hash, ""));
    let query = query.replace('?', "&");
    let settings = form_urlencoded::parse(query.as_bytes()).filter_map(|(name, value)| {
        let name = name
            .rsplit_once(';')
            .filter(|(escapes, _)| escapes.split(';').all(|it| ["amp", "#38", "#038"].contains(&it)))
            .map_or(&name[..], |it| it.1);
        let is_tracker =
            TRACKERS.contains(&name) || TRACKER_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        (!is_tracker).then(|| (name.to_owned(), value.into_owned()))
    });
    (path.into(), settings.collect())
}
