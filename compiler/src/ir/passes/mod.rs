//! The rewrites between lowering and emitting. In a debug build, the IR is verified after each.

mod measures;
mod own_luck;
mod reads;
mod tracing;
mod wake;

use super::{Program, Summaries};
use crate::instrument::{Instrument, Trace};

pub fn run(program: &mut Program, trace: &mut Trace, instrument: Instrument) -> Summaries {
    pass("lowering", program, |_| {});
    match instrument {
        Instrument::Off | Instrument::Coverage | Instrument::Profile => {}
        Instrument::Trace => pass("tracing", program, |program| tracing::report_writes(program, trace)),
        Instrument::Simulation => pass("measures", program, |program| measures::report_measures(program, trace)),
    }
    pass("own luck", program, own_luck::separate);
    let mut summaries = Summaries::of(program);
    pass("wake", program, |program| wake::add_wakers(program, &mut summaries));
    summaries
}

fn pass(name: &str, program: &mut Program, rewrite: impl FnOnce(&mut Program)) {
    rewrite(program);
    debug_assert_eq!(program.flaws(), Vec::<String>::new(), "after {name}");
}
