//! The committed header is the one that the source gives. With `UPDATE=1`, this rewrites it.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config {
        language: cbindgen::Language::C,
        header: Some("/* libtagalong. Generated from its Rust source; docs/hosts/c.md is the guide. */".into()),
        include_guard: Some("TAGALONG_H".into()),
        cpp_compat: true,
        usize_is_size_t: true,
        line_length: 120,
        ..Default::default()
    };
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    let (header, path) = (String::from_utf8(header).unwrap(), folder.join("include/tagalong.h"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), header);
}
