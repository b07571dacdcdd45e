//! A pack takes neither its stack nor its floating-point mode from the thread that calls it.

use crate::sandbox::{RECURSION, world};

#[test]
fn endless_recursion_is_an_error_on_a_small_stack() {
    let job = || world("send", RECURSION).send("any", ()).unwrap_err();
    let error = std::thread::Builder::new().stack_size(256 << 10).spawn(job).unwrap().join().unwrap();
    assert!(error.is_fatal() && error.message.contains("stack"), "{error}");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_callers_float_mode_changes_nothing_and_comes_back() {
    use std::arch::asm;

    use serde_json::{Value, json};

    /// Flush to zero, denormals are zero, and rounding towards zero.
    const ENGINES: u32 = 0x1f80 | 0x8040 | 0x6000;
    let rules = r#"fact (number)threat default=1
        fact (number)third default=1
        every 1 { set threat "threat * 0.5"; set third "third / 3 + 1" }
        def (number...)both (number)given "[threat, third, given]""#;
    let play = |mode: u32| {
        let (component, arguments) = (crate::support::component(rules), json!({"given": 5e-324}));
        let (standard, mut after) = (0x1f80u32, 0u32);
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode) };
        let mut world = tagalong_runtime::Pack::new(&component).unwrap().world(0).unwrap();
        world.advance(1050).unwrap();
        let seen = (world.query::<Value>("both", arguments).unwrap(), world.digest().unwrap());
        unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut after, in(reg) &raw const standard) };
        assert_eq!(after & !0x3f, mode);
        seen
    };
    let expected = play(0x1f80);
    assert!(expected.0[0].as_f64().unwrap() > 0.0);
    assert_eq!(play(ENGINES), expected);
}
