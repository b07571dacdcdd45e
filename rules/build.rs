//! Lists the `.kdl` files, so that adding a library is adding a file.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=.");
    let mut libraries = Vec::new();
    for entry in fs::read_dir(env::var("CARGO_MANIFEST_DIR")?)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".kdl")) {
            libraries.push(format!("({name:?}, include_str!({path:?})),"));
        }
    }
    libraries.sort();
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("libraries.rs"), format!("&[{}]", libraries.concat()))?)
}
