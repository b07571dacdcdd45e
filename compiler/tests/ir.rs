//! The IR of each pack in `tests/ir`, so that a change in lowering shows in a review.
#![allow(clippy::unwrap_used)]

use tagalong_compiler::{MemoryFiles, Options, compile};

#[test]
fn each_pack_is_lowered_as_recorded() {
    insta::glob!("../../tests/ir", "*.kdl", |path| {
        let files = MemoryFiles::single(&std::fs::read_to_string(path).unwrap());
        let compilation = compile(&files, Options { with_ir: true, ..Options::default() });
        assert_eq!(compilation.diagnostics, [], "{}", path.display());
        let ir = compilation.output.unwrap().ir;
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, { insta::assert_snapshot!("ir", ir) });
    });
}
