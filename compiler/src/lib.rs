//! Tagalong's compiler: sources in, bytes and diagnostics out. It does no I/O of its own.
//!
//! ```
//! use tagalong_compiler::{MemoryFiles, Options, compile};
//!
//! let files = MemoryFiles::single("pack tiny version=\"1.0.0\"\nfact (int)gold\nevent earn { add gold 1 }");
//! let compilation = compile(&files, Options::default());
//! assert!(compilation.diagnostics.is_empty());
//! assert!(compilation.output.is_some_and(|output| output.component.starts_with(b"\0asm")));
//! ```

mod analysis;
mod check;
mod diagnostic;
mod emit;
pub mod instrument;
mod ir;
pub mod limits;
mod load;
mod outline;
pub mod playstyle;
pub mod scenario;
mod source;
mod syntax;

pub use diagnostic::{Code, Diagnostic, Fix, Report, nearest};
pub use emit::KERNEL;
pub use load::{Files, MemoryFiles, decode};
pub use outline::{Outline, ReactionTable, Symbol};
pub use source::{FileId, Position, Source, Sources, Span};
pub use syntax::mending::close_what_is_open;
pub use tagalong_wit::manifest::Manifest;

use analysis::calls::Summaries;
use diagnostic::Diagnostics;
use instrument::{Instrument, Point, Trace};
use scenario::Scenario;

/// Enough for the deepest input that [`limits`] lets through. Only the part in use is ever touched.
const STACK_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Compiles the scenarios and playstyles in too.
    pub with_scenarios: bool,
    /// Stops once the diagnostics are known.
    pub check_only: bool,
    pub instrument: Instrument,
    /// Released packs, whose saves and hosts this one should go on serving.
    pub against: &'a [Manifest],
}

#[derive(Default)]
pub struct Compilation {
    pub sources: Sources,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    pub outline: Outline,
    /// `None` if there are errors, or with [`Options::check_only`].
    pub output: Option<Output>,
}

pub struct Output {
    pub component: Vec<u8>,
    /// The module inside the component, for runtimes that load no components.
    pub core: Vec<u8>,
    pub manifest: Manifest,
    pub scenarios: Vec<Scenario>,
    pub playstyles: Vec<playstyle::Playstyle>,
    pub reaction_tables: Vec<ReactionTable>,
    /// Whether `advance` can make any difference.
    pub uses_time: bool,
    pub points: Vec<Point>,
    pub trace: Trace,
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| !diagnostic.code.is_warning())
    }
}

pub fn compile(files: &dyn Files, options: Options) -> Compilation {
    on_a_deep_stack(&|| {
        let (mut compilation, mut diagnostics) = (Compilation::default(), Diagnostics::default());
        compilation.output = run_phases(files, options, &mut compilation, &mut diagnostics);
        let mut diagnostics = diagnostics.into_sorted();
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.code != Code::BadCell) {
            let cell = compilation.sources[diagnostic.span.file].cell(diagnostic.span.start);
            cell.into_iter().for_each(|(row, column)| {
                diagnostic.message += &format!(", in {}", syntax::spreadsheet::cell_name(row, column))
            });
        }
        Compilation { diagnostics, ..compilation }
    })
}

fn run_phases(
    files: &dyn Files,
    options: Options,
    compilation: &mut Compilation,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    let sources = &mut compilation.sources;
    let loaded = load::load(files, sources, diagnostics);
    if loaded.is_incomplete {
        return None;
    }
    let mut checked = check::check(loaded, files, sources, diagnostics, &options);
    let before = diagnostics.len();
    Summaries::of(&checked.program, diagnostics);
    if diagnostics.len() == before {
        analysis::circles::check(&checked.program, diagnostics);
        analysis::former_names::check(&checked.program, diagnostics);
        analysis::wall::check(&checked.program, sources, diagnostics);
    }
    if !diagnostics.has_errors() {
        analysis::warn(&checked, sources, diagnostics);
        for old in options.against {
            analysis::compatibility::check(old, &checked.program, diagnostics);
        }
    }
    compilation.outline = std::mem::take(&mut checked.outline);
    if diagnostics.has_errors() || options.check_only {
        return None;
    }

    let check::Checked { mut program, scenarios, playstyles, reaction_tables, points, .. } = checked;
    let (manifest, mut trace) = (emit::manifest(&program), Trace::default());
    if matches!(options.instrument, Instrument::Trace | Instrument::Simulation) {
        trace = analysis::trace::add_tracing(&mut program, &points, sources, options.instrument);
    }
    analysis::own_luck::separate(&mut program);
    let mut summaries = Summaries::of(&program, diagnostics);
    analysis::wake::add_wakers(&mut program, &mut summaries);
    let (component, core) = match emit::build(&program, &summaries, sources) {
        Ok(built) => built,
        Err(emit::TooLarge { span, reason }) => {
            let span = if span == Span::default() { program.pack.span } else { span };
            diagnostics.add(Code::TooLarge, span, format!("this pack cannot be built: {reason}"));
            return None;
        }
    };
    Some(Output {
        component,
        core,
        manifest,
        scenarios,
        playstyles,
        reaction_tables,
        uses_time: analysis::uses_time(&program),
        points,
        trace,
    })
}

/// The parsers and the checker recurse, and a caller's thread may have little room.
fn on_a_deep_stack<T: Send>(work: &(dyn Fn() -> T + Sync)) -> T {
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        // A browser has no threads.
        Err(_) => work(),
    })
}

/// A file laid out in the standard way, or its diagnostics if it does not parse.
pub fn format(path: &str, text: &str) -> Result<String, Box<Compilation>> {
    on_a_deep_stack(&|| {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        syntax::tree::parse(sources.add(path, text, false), text, &mut diagnostics);
        if diagnostics.has_errors() {
            return Err(Box::new(Compilation {
                sources,
                diagnostics: diagnostics.into_sorted(),
                ..Compilation::default()
            }));
        }
        Ok(syntax::format::format(text))
    })
}

/// The language's own words, for editors.
pub mod words {
    pub use crate::check::{AGGREGATES, FUNCTIONS, KEYWORDS as DECLARATIONS, STATEMENTS, STEPS as SCENARIO_STEPS};
    pub use crate::syntax::expression::{KEYWORDS as IN_EXPRESSIONS, is_name};
}
