//! All work counts against a budget, and a load changes no budget.

use serde_json::json;
use tagalong_compiler::{Code, MemoryFiles, Options, compile};
use tagalong_runtime::Pack;

use crate::support::{named, pack};

const CROWD: &str = "tag folk\nevent arrive (int)n { each i in=\"1..n\" { spawn p; tag p folk } }\n";

#[test]
fn work_that_is_no_loop_counts_too() {
    let long_rule = "add total 1; ".repeat(2000);
    for rules in [
        "threshold late for=folk when=\"sum(now + i for i in 1..1000) < 0\" {}".into(),
        "fact (int)zero\nevery 1 { set zero \"sum(1 for i in 1..5000000) % zero\" }".into(),
        format!(
            "fact (int)total\nevent work {{ each i in=\"1..1000000\" {{ let a total; if \"a < 0\" {{ {long_rule} }} }} }}\nevery 1 {{ do work }}"
        ),
    ] {
        let mut world = pack(&format!("{CROWD}{rules}")).world(0).unwrap();
        world.send("arrive", json!({"n": 1000})).unwrap();
        assert_eq!(world.advance(1000).unwrap_err().code, "limit", "{:.80}", rules);
    }
}

#[test]
fn comparing_long_lists_costs_steps() {
    let rules = r#"fact (int)same
        event compare { let a "list(1..100000)"; let b "list(1..100000)"; each i in="1..100000" { if "a == b" { add same 1 } } }"#;
    assert_eq!(pack(rules).world(0).unwrap().send("compare", ()).unwrap_err().code, "limit");
}

#[test]
fn a_world_too_large_to_check_in_one_call_goes_on_after_a_load() {
    let rules = format!(
        "{CROWD}stat (int)stock\nfact (int)gold\nevent earn {{ add gold 1 }}
        threshold wealthy for=folk when=\"sum(self.stock for i in 1..1000 by i first 3) > 1000\" {{}}"
    );
    let mut world = pack(&rules).world(0).unwrap();
    for _ in 0..12 {
        world.send("arrive", json!({"n": 1000})).unwrap();
    }
    world.reload(&pack(&format!("// Another build.\n{rules}"))).unwrap();
    assert_eq!(world.send("earn", ()), Ok(Vec::new()));
}

#[test]
fn a_build_that_no_host_could_load_is_refused() {
    let lets: String = (0..51_000).map(|index| format!("let v{index} g\n")).collect();
    let compilation =
        compile(&MemoryFiles::single(&named(&format!("fact (int)g\nevent e {{\n{lets}}}"))), Options::default());
    assert!(compilation.output.is_none());
    assert!(
        compilation.diagnostics[0].code == Code::TooLarge && compilation.diagnostics[0].message.contains("event `e`")
    );
}

#[test]
fn a_large_table_with_one_formula_loads() {
    let members: String = (0..400).map(|index| format!(" m{index}")).collect();
    let rules = format!(
        "enum k{members}\nfact (int)g default=7\ntable (int)t rows=k columns=k default=1 {{ k m0 m399; m399 2 g }}
        def (int...)corners \"[t[m0, m0], t[m399, m0], t[m399, m399]]\""
    );
    let component = compile(&MemoryFiles::single(&named(&rules)), Options::default()).output.unwrap().component;
    let corners: Vec<i64> = Pack::new(&component).unwrap().world(0).unwrap().query("corners", ()).unwrap();
    assert_eq!(corners, [1, 2, 7]);
}
