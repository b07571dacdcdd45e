//! The input is a rule file, and after a zero byte `sheet.csv`. The shipped packs and `tests/` make a good corpus.
#![no_main]

use tagalong_compiler::{MemoryFiles, Options, close_what_is_open, compile, format};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let names = ["pack.kdl", "sheet.csv"].map(String::from);
    let files = MemoryFiles(names.into_iter().zip(input.splitn(2, |byte| *byte == 0).map(Vec::from)).collect());
    let compilation = compile(&files, Options { with_scenarios: true, ..Options::default() });
    for diagnostic in &compilation.diagnostics {
        assert!(
            !diagnostic.message.contains("cannot be built") || diagnostic.message.contains("MiB"),
            "{diagnostic:?}"
        );
        let mut spans = [diagnostic.span].into_iter().chain(diagnostic.fix.as_ref().map(|fix| fix.span));
        assert!(
            spans.all(|span| compilation.sources[span.file].text.get(span.start..span.end).is_some()),
            "{diagnostic:?}"
        );
    }
    let Ok(text) = tagalong_compiler::decode(&files.0["pack.kdl"]) else { return };
    close_what_is_open(&text);
    if let Ok(formatted) = format("pack.kdl", &text) {
        assert_eq!(format("pack.kdl", &formatted).ok(), Some(formatted));
    }
});
