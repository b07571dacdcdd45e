//! Each file in `tests/mistakes` starts with the codes that it must give. Its snapshot shows the messages.
#![allow(clippy::unwrap_used)]

use miette::{GraphicalReportHandler, GraphicalTheme};
use tagalong_compiler::{Diagnostic, MemoryFiles, Options, compile};

#[test]
fn each_mistake_gives_its_message() {
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor())
        .with_width(120)
        .with_show_related_as_nested(true);
    insta::glob!("../../tests/mistakes", "*.kdl", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let compilation = compile(&MemoryFiles::single(&text), Options::default());
        let expected: Vec<&str> =
            text.lines().next().unwrap().strip_prefix("// expect:").unwrap().split_whitespace().collect();
        assert_eq!(
            compilation.diagnostics.iter().map(|diagnostic| diagnostic.code.name()).collect::<Vec<_>>(),
            expected,
            "{}",
            path.display()
        );
        assert_eq!(compilation.output.is_none(), compilation.has_errors());

        let mut drawn = String::new();
        for diagnostic in &compilation.diagnostics {
            handler
                .render_report(
                    &mut drawn,
                    &diagnostic.report(&compilation.sources, &|file| compilation.sources[file].path.clone()),
                )
                .unwrap();
            drawn.push('\n');
        }
        if !expected.is_empty() {
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, { insta::assert_snapshot!("mistake", drawn) });
        }
    });
}

#[test]
fn following_a_fix_mends_its_line() {
    let errors = |text: &str| {
        let mut diagnostics =
            compile(&MemoryFiles::single(text), Options { check_only: true, ..Options::default() }).diagnostics;
        diagnostics.retain(|diagnostic| !diagnostic.code.is_warning() || diagnostic.fix.is_some());
        diagnostics
    };
    let (mut followed, mut failures) = (0, Vec::new());
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/mistakes")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let before = errors(&text);
        for (marked, fix) in before.iter().filter_map(|diagnostic| Some((diagnostic, diagnostic.fix.as_ref()?))) {
            let mut mended = text.clone();
            mended.replace_range(fix.span.start..fix.span.end, &fix.replacement);
            let after = errors(&mended);
            followed += 1;
            let on_its_line = |text: &str, all: &[Diagnostic]| {
                let line = |offset: usize| text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count();
                all.iter()
                    .filter(|other| {
                        other.span.file == fix.span.file
                            && line(other.span.start) == line(marked.span.start.min(fix.span.start))
                    })
                    .count()
            };
            if on_its_line(&mended, &after) >= on_its_line(&text, &before).max(1) {
                failures.push(format!(
                    "{}: `{}` leaves {:?}",
                    path.display(),
                    fix.replacement,
                    after.iter().map(|left| &left.message).collect::<Vec<_>>()
                ));
            }
        }
    }
    assert!(followed > 0 && failures.is_empty(), "{failures:#?}");
}
