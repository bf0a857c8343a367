#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<fuzz::Reader> = LazyLock::new(|| {
    let wanted = std::env::var("READER").unwrap_or_default();
    let found = fuzz::READERS.into_iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("set READER to one of {:?}", fuzz::READERS.map(|(name, _)| name))).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(&String::from_utf8_lossy(bytes)));
