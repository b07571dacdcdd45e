//! The manual's examples compile, and its links lead somewhere.

use std::path::PathBuf;

use tagalong_compiler::{Code, MemoryFiles, Options, compile};
use tagalong_runtime::Pack;
use tagalong_session::scenario;

use crate::support::{listed, named, project};

fn pages() -> Vec<(PathBuf, String)> {
    let paths = ["docs", "docs/hosts", "docs/libraries"].into_iter().flat_map(listed).chain([project("README.md")]);
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// A block is plain, `continued` from the one before, or marked `error=CODE` or `warning=CODE`.
#[test]
fn each_rules_block_does_what_it_is_marked_to() {
    let mut checked = 0;
    for (path, page) in pages() {
        let mut rules = String::new();
        for (mark, block) in
            page.split("\n```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("kdl")?.split_once('\n'))
        {
            rules = if mark.trim() == "continued" { format!("{rules}\n{block}") } else { block.into() };
            let compilation =
                compile(&MemoryFiles::single(&named(&rules)), Options { with_scenarios: true, ..Options::default() });
            let (wanted, context) = (
                mark.split_once('=').map(|(_, code)| code),
                format!("{}:\n{block}\n{:#?}", path.display(), compilation.diagnostics),
            );
            let is_tolerated = |code: &Code| {
                matches!(code, Code::Unused | Code::NeverGranted | Code::NoEffect) && Some(code.name()) != wanted
            };
            let mut codes: Vec<&str> = compilation
                .diagnostics
                .iter()
                .map(|diagnostic| diagnostic.code)
                .filter(|code| !is_tolerated(code))
                .map(Code::name)
                .collect();
            codes.dedup();
            assert_eq!(codes, Vec::from_iter(wanted), "{context}");
            if let Some(output) = compilation.output.filter(|output| !output.scenarios.is_empty()) {
                let mut world = Pack::new(&output.component).unwrap().world(0).unwrap();
                for scenario in &output.scenarios {
                    let failure = scenario::play(scenario, &mut world, &compilation.sources).err();
                    assert_eq!(failure.map(|failure| (failure.expected, failure.found)), None, "{context}");
                }
            }
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn each_code_has_a_page() {
    let page = std::fs::read_to_string(project("docs/errors.md")).unwrap();
    Code::ALL.iter().for_each(|code| assert!(page.contains(&format!("\n## {}\n", code.name())), "{}", code.name()));
}

#[test]
fn links_lead_to_files() {
    for (path, page) in pages() {
        let prose = page.split("\n```").step_by(2);
        let targets = prose.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}
