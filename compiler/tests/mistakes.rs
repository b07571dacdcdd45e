//! Each file in `tests/mistakes` starts with the codes that it must give. Its snapshot shows the messages.
#![allow(clippy::unwrap_used)]

use miette::{GraphicalReportHandler, GraphicalTheme};
use tagalong_compiler::{MemoryFiles, Options, compile};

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
