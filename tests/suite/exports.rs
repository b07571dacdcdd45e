//! What leaves the studio: stripped builds, and a pack as source. The hosts' checks compile and play the sources.

use crate::support::Desk;

const SPOILT: &str =
    "/// Mira is the traitor.\nfact (int)doubt\n/// She flees.\nevent split (int)by { set doubt \"10 % by\" }";

#[test]
fn a_stripped_build_has_no_notes_or_file_names_and_plays_the_same() {
    let desk = Desk::new();
    desk.write("mira-betrays.kdl", crate::support::named(SPOILT));
    let build = |option: &str| {
        desk.run(&format!("build mira-betrays.kdl -o p.wasm {option}")).ok();
        let bytes = String::from_utf8_lossy(&std::fs::read(desk.path("p.wasm")).unwrap()).into_owned();
        let script = "{\"send\": \"split\", \"args\": {\"by\": 3}}\n{\"save\": true}";
        let played = desk.pipe("run p.wasm --script - --format json", script).ok().out;
        (["traitor", "flees", "mira-betrays"].map(|spoiler| bytes.contains(spoiler)), played)
    };
    let (whole, stripped) = (build(""), build("--strip"));
    assert_eq!([whole.0, stripped.0], [[true; 3], [false; 3]]);
    assert_eq!(whole.1, stripped.1);
    desk.pipe("run p.wasm --script -", r#"{"send": "split", "args": {"by": 0}}"#).says("file 1:4");
}

#[test]
fn an_export_replaces_only_what_an_export_wrote() {
    let desk = Desk::with(SPOILT);
    desk.run("export p.kdl --lang csharp -o out").ok();
    ["out/Mine.cs", "out/Stale.cs"].into_iter().for_each(|name| desk.write(name, "text"));
    desk.write("out/.tagalong-files", desk.read("out/.tagalong-files") + "Stale.cs\n../p.kdl\n");
    desk.run("export p.kdl --lang csharp -o out").ok();
    assert_eq!(["out/Mine.cs", "out/Stale.cs", "p.kdl"].map(|name| desk.path(name).exists()), [true, false, true]);
    desk.run("export p.kdl --lang csharp -o out --name other").says("holds the csharp export of `test`");
    assert!(desk.read("out/NOTICES").contains("Permission is hereby granted"));

    desk.write("package.json", "mine");
    desk.run("export p.kdl --lang csharp -o .").says("was not written by Tagalong");
    assert_eq!(desk.read("package.json"), "mine");
    assert!(!desk.path("NOTICES").exists());
    desk.run("export p.kdl --lang csharp -o out --name 'a\";b'").says("cannot name a package");
}

#[test]
fn a_missing_wasm2c_is_explained() {
    let desk = Desk::with(SPOILT);
    let output = desk.command("export p.kdl --lang c -o out").env("WASM2C", desk.path("absent")).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("wabt"));
    assert!(!desk.path("out").exists());
}
