//! One table, saved in many ways.

use std::path::Path;

use tagalong_compiler::{Compilation, MemoryFiles, Options, compile};
use tagalong_files::PackFiles;

use crate::support::{Desk, listed, project};

fn rules() -> String {
    std::fs::read_to_string(project("tests/spreadsheets/pack.kdl")).unwrap()
}

fn with_sheet(path: &Path) -> Compilation {
    let name = path.file_name().unwrap().to_str().unwrap();
    let mut files = MemoryFiles::single(&rules().replace("SHEET", name));
    files.0.insert(name.into(), std::fs::read(path).unwrap());
    compile(&files, Options::default())
}

#[test]
fn the_clean_sheet_has_its_values() {
    let desk = Desk::with(&rules());
    desk.write("SHEET", std::fs::read(project("tests/spreadsheets/same/clean.csv")).unwrap());
    desk.run("test p.kdl").ok().says("1 passed");
}

#[test]
fn every_way_of_saving_builds_the_same_component() {
    let build = |path: &Path| {
        let compilation = with_sheet(path);
        compilation.output.unwrap_or_else(|| panic!("{}: {:#?}", path.display(), compilation.diagnostics)).component
    };
    let clean = build(&project("tests/spreadsheets/same/clean.csv"));
    listed("tests/spreadsheets/same").iter().for_each(|path| assert!(build(path) == clean, "{}", path.display()));
}

#[test]
fn a_bad_cell_gives_one_message_that_names_it() {
    for path in listed("tests/spreadsheets/refused") {
        let Compilation { sources, diagnostics, .. } = with_sheet(&path);
        let [only] = &diagnostics[..] else { panic!("{}: {diagnostics:#?}", path.display()) };
        assert!(
            path.ends_with(&sources[only.span.file].path)
                && only.message.contains("in row ")
                && only.message.contains(", column "),
            "{}: {}",
            path.display(),
            only.message
        );
    }
}

#[test]
fn each_case_is_read_rightly_or_refused_in_one_message() {
    for folder in listed("tests/spreadsheets/cases") {
        let rules = std::fs::read_to_string(folder.join("pack.kdl")).unwrap();
        let diagnostics = compile(&PackFiles::find(&folder).unwrap(), Options::default()).diagnostics;
        match (rules.lines().next().unwrap().strip_prefix("// refused: "), &diagnostics[..]) {
            (Some(text), [only])
                if format!("{} {}", only.message, only.help.clone().unwrap_or_default()).contains(text) => {}
            (None, []) => _ = Desk::with("").run(&format!("test '{}'", folder.display())).ok().says("ok   "),
            _ => panic!("{}: {diagnostics:#?}", folder.display()),
        }
    }
}
