//! Seeded searches for the property tests. `FUZZ_SECONDS=600 cargo test --release --lib NAME` searches for longer.

use std::panic::{RefUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;

/// Runs `test` with a generator for each seed, and names the first that fail.
pub(crate) fn for_each_seed(rounds: u64, test: impl Fn(&mut Rng) + RefUnwindSafe) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut tried = 0;
    let seeds = (0..).take_while(|&seed| seed < rounds || Instant::now() < end).inspect(|_| tried += 1);
    let failed: Vec<_> =
        seeds.filter(|&seed| catch_unwind(|| test(&mut Rng::with_seed(seed))).is_err()).take(5).collect();
    println!("{tried} seeds");
    assert!(failed.is_empty(), "seeds {failed:?} fail");
}

/// The project's own fixtures whose names end so: whole files, and the files in txtar archives.
pub(crate) fn fixtures(endings: &[&str]) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut walk = ignore::WalkBuilder::new(root.join("examples"));
    let mut found = Vec::new();
    for entry in walk.add(root.join("golden")).sort_by_file_name(Ord::cmp).build().flatten() {
        let Ok(text) = std::fs::read_to_string(entry.path()) else { continue };
        let name = entry.file_name().to_string_lossy();
        let files: Vec<_> = if name.ends_with(".txtar") {
            text.split("\n-- ").filter_map(|file| file.split_once(" --\n")).collect()
        } else {
            vec![(&*name, &*text)]
        };
        let wanted = files.into_iter().filter(|(name, _)| endings.iter().any(|ending| name.ends_with(ending)));
        found.extend(wanted.map(|(_, text)| text.to_owned()));
    }
    found
}

/// One of `texts`, with a few stretches cut, repeated, borrowed from another, or replaced by one of `pieces`.
pub(crate) fn mutated(texts: &[String], pieces: &[&str], rng: &mut Rng) -> String {
    let stretch = |text: &str, rng: &mut Rng| {
        let boundary = |at: usize| (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap();
        let (start, scale) = (boundary(rng.usize(..=text.len())), rng.u32(..9));
        start..boundary(start + rng.usize(..1 << scale))
    };
    let mut text = rng.choice(texts).unwrap().clone();
    for _ in 0..rng.u8(1..5) {
        let (range, donor) = (stretch(&text, rng), rng.choice(texts).unwrap());
        match rng.u8(..9) {
            0 => text.truncate(range.start),
            1 => text.replace_range(range, ""),
            2 => text.insert_str(range.start, &text[range].repeat(rng.usize(..4))),
            3 => text.replace_range(range, &donor[stretch(donor, rng)]),
            4 => text.replace_range(range, rng.choice(pieces).unwrap()),
            _ => text.insert_str(range.start, rng.choice(pieces).unwrap()),
        }
    }
    text
}
