use std::env;

/// The number changes only if a program built against an earlier `tagalong.h` would stop working.
const SONAME: &str = "libtagalong.so.1";

fn main() -> std::io::Result<()> {
    let system = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if system == "linux" || system == "android" {
        // The runtime's clock thread outlives every call, so the library must never be unloaded.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
    if system == "linux" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,{SONAME}");
        #[cfg(unix)]
        link_the_soname()?;
    }
    Ok(())
}

/// A program that links the library where Cargo leaves it will look there for its soname.
#[cfg(unix)]
fn link_the_soname() -> std::io::Result<()> {
    let out = std::path::PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let profile = out.ancestors().find(|folder| folder.ends_with("build")).and_then(|build| build.parent());
    match profile.map(|folder| folder.join(SONAME)) {
        Some(link) if !link.is_symlink() => std::os::unix::fs::symlink("libtagalong.so", link),
        _ => Ok(()),
    }
}
