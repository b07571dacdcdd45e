//! An input that starts as a save does is loaded with its checksum made right. Any other is read as packed calls.
#![no_main]

use std::sync::{LazyLock, Mutex};

use tagalong_abi::hash;
use tagalong_compiler::{MemoryFiles, Options, compile};
use tagalong_runtime::{Pack, World};

/// The fuzzer cannot see into the guest, so each kind of error counts as coverage.
#[used]
#[unsafe(link_section = "__libfuzzer_extra_counters")]
static mut ERRORS: [u8; 4096] = [0; 4096];

static WORLD: LazyLock<Mutex<World>> = LazyLock::new(|| {
    let output = compile(&MemoryFiles::single(include_str!("../../tests/saves/pack.kdl")), Options::default()).output;
    Pack::new(&output.expect("it compiles").component).and_then(|pack| pack.world(0)).expect("it loads").into()
});

/// Mostly the small whole numbers that calls are made of.
fn number(byte: &u8) -> f64 {
    let odd = [f64::NAN, f64::INFINITY, 0.5, 1e15, -1e300, 4_294_967_296.0];
    odd.get(usize::from(byte.wrapping_sub(128))).copied().unwrap_or((*byte as i8).into())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut world = WORLD.lock().expect("no earlier panic");
    world.restart(0).expect("it restarts");
    let before = world.digest();
    let played = if input.starts_with(b"TAGALONG") {
        world.load(&[input, &hash::bytes(input).to_le_bytes()].concat()).map(|()| Vec::new())
    } else {
        world
            .run(&input.iter().map(number).collect::<Vec<_>>())
            .map(|reply| reply.results().filter_map(Result::err).collect())
    };
    assert!(played.is_ok() || world.digest() == before);
    // So that a save that loads stays in the corpus too.
    unsafe { ERRORS[usize::from(input.starts_with(b"TAGALONG"))] = played.is_ok().into() };
    for error in played.unwrap_or_else(|error| vec![error]).into_iter().chain(world.advance(60).err()) {
        assert!(!error.is_fatal(), "{error}");
        // Quoted names come from the input, and may hold quotes themselves.
        let mut parts = error.message.split('`');
        let kind: String = parts
            .next()
            .into_iter()
            .chain(parts.next_back())
            .flat_map(str::chars)
            .filter(|character| character.is_alphabetic())
            .collect();
        unsafe { ERRORS[hash::bytes(kind.as_bytes()) as usize % 4096] = 1 };
    }
    let save = world.save().expect("it saves");
    world.load(&save).expect("its own save loads");
});
