#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<fuzz::Reader> = LazyLock::new(|| {
    let wanted = std::env::var("READER").unwrap_or_default();
    let found = fuzz::READERS.into_iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("set READER to one of {:?}", fuzz::READERS.map(|(name, _)| name))).1
});

/// Where arithmetic and indices go wrong.
const EDGES: [&str; 12] =
    ["0", "0u", "1", "31u", "32", "33u", "256", "65536", "2147483647", "4294967295u", "1e38", "0.0"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    READER(&String::from_utf8_lossy(bytes));
});

// Random bytes seldom get past a parser, so most changes move a whole word, sign or line.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if size == 0 || random.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut pieces: Vec<&[u8]> = match random.u8(..4) {
        0 => data[..size].split_inclusive(|&byte| byte == b'\n').collect(),
        _ => data[..size].chunk_by(|a, b| is_word(a) && is_word(b)).collect(),
    };
    let place = random.usize(..pieces.len());
    let first = pieces[place][0];
    let alike = Vec::from_iter(pieces.iter().copied().filter(|it| is_word(&it[0]) == is_word(&first)));
    let others = if first.is_ascii_digit() { EDGES.map(str::as_bytes).into() } else { alike };
    pieces[place] = others[random.usize(..others.len())];
    let changed = pieces.concat();
    let size = changed.len().min(most);
    data[..size].copy_from_slice(&changed[..size]);
    size
});
