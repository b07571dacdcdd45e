//! From the IR to WebAssembly: functions and data, linked into the kernel's module.

mod arithmetic;
mod catalogue;
mod descriptors;
mod expressions;
mod image;
mod layout;
mod link;
mod manifest;
mod merge;
mod ops;
mod state;
mod statements;
mod steps;
mod tables;
mod work;
mod writer;

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexSet;
use tagalong_abi::descriptor::Entry;
use tagalong_abi::layout::site;

use crate::instrument::Rule;
use crate::ir::{EnumId, Expr, ExprKind, FunctionId, Program, Stmt, StmtKind, Summaries, TaskId, TaskKind, Type};
use crate::limits;
use crate::source::{FileId, Sources, Span};
use image::Image;
use layout::Layout;
use link::{Generated, Kernel};
use writer::Writer;

pub use link::KERNEL;
pub use manifest::manifest;

/// How a generated function is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    /// By other generated code, with its arguments as parameters.
    Direct,
    /// By the kernel, through the table, with its arguments in memory.
    Entry,
    /// By the kernel, through one of a run of entries from `first` on. Which one gives its only argument, a member.
    ForMember { first: Entry },
}

/// The module being made. A function is generated only once something refers to it.
struct Module<'a> {
    program: &'a Program,
    sources: &'a Sources,
    summaries: &'a Summaries,
    kernel: &'a Kernel,
    layout: Layout,
    image: Image<'a>,
    /// Those that generated code calls. They follow the kernel's.
    functions: IndexSet<FunctionId>,
    /// Those that the kernel calls, each with the entries of the table that lead to it.
    entered: Vec<(FunctionId, Form, Range<Entry>)>,
    spenders: steps::Spenders,
    plain_entries: HashMap<FunctionId, Entry>,
    /// The first entry of each function that has one for each member of an enum.
    member_entries: HashMap<FunctionId, Entry>,
    files: IndexSet<FileId>,
    /// Events first, as the kernel wants them.
    tasks: Vec<TaskId>,
    task_positions: HashMap<TaskId, usize>,
    work: work::Work<'a>,
    /// The first rule that some host could not load.
    too_large: Option<TooLarge>,
}

pub struct TooLarge {
    /// The default span if it is the pack as a whole.
    pub span: Span,
    pub reason: String,
}

impl From<String> for TooLarge {
    fn from(reason: String) -> Self {
        Self { span: Span::default(), reason }
    }
}

pub struct Built {
    pub component: Vec<u8>,
    /// The module inside the component.
    pub core: Vec<u8>,
    /// Those that spend steps, by the numbers that a profile gives them.
    pub rules: Vec<Rule>,
}

pub fn build(program: &Program, summaries: &Summaries, sources: &Sources) -> Result<Built, TooLarge> {
    let (core, rules) = core_module(program, summaries, sources)?;
    let component = link::componentize(&core)?;
    if component.len() > limits::COMPONENT_BYTES {
        return Err(format!("it is larger than {} MiB", limits::COMPONENT_BYTES >> 20).into());
    }
    Ok(Built { component, core, rules })
}

fn core_module(program: &Program, summaries: &Summaries, sources: &Sources) -> Result<(Vec<u8>, Vec<Rule>), TooLarge> {
    let kernel = Kernel::get()?;
    let layout = Layout::of(program)?;
    let mut tasks: Vec<TaskId> = (0..program.tasks.len()).map(TaskId).collect();
    tasks.sort_by_key(|&task| program[task].kind == TaskKind::Routine);
    let mut module = Module {
        program,
        sources,
        summaries,
        kernel,
        image: Image::new(program, &layout),
        layout,
        functions: IndexSet::new(),
        entered: Vec::new(),
        spenders: steps::Spenders::default(),
        plain_entries: HashMap::new(),
        member_entries: HashMap::new(),
        files: IndexSet::new(),
        task_positions: tasks.iter().enumerate().map(|(position, &task)| (task, position)).collect(),
        tasks,
        work: work::Work::new(program),
        too_large: None,
    };

    let mut pack = module.describe();
    let (mut functions, entered) = module.generate()?;
    let entries = module.add_entered(entered, &mut functions)?;
    pack.spenders = module.describe_spenders();
    let name = |(number, &file): (usize, &FileId)| {
        if program.is_stripped { format!("file {number}") } else { sources[file].path.clone() }
    };
    let names: Vec<_> = (1..).zip(&module.files).map(name).collect();
    pack.files = module.image.texts(&names);
    Ok((kernel.link(&functions, &entries, &pack, &module.image)?, module.spenders.rules.into_iter().collect()))
}

impl Module<'_> {
    /// Gives the functions that others call, and those that the kernel enters. Each may refer to more.
    fn generate(&mut self) -> Result<(Vec<Generated>, Vec<Generated>), TooLarge> {
        let (mut called, mut entered) = (Vec::new(), Vec::new());
        while self.too_large.is_none() {
            match (self.functions.get_index(called.len()).copied(), self.entered.get(entered.len()).cloned()) {
                (Some(function), _) => called.push(Writer::generate(self, function, Form::Direct)),
                (None, Some((function, form, _))) => entered.push(Writer::generate(self, function, form)),
                (None, None) => break,
            }
        }
        self.too_large.take().map_or(Ok((called, entered)), Err)
    }

    /// Adds those to `functions`, merged where they can be. Gives the function at each entry after the kernel's.
    fn add_entered(&mut self, entered: Vec<Generated>, functions: &mut Vec<Generated>) -> Result<Vec<u32>, String> {
        let (mut plain, mut of_members) = (Vec::new(), Vec::new());
        for ((_, form, entries), function) in self.entered.iter().zip(entered) {
            match form {
                Form::Entry => plain.push((entries.start, function)),
                _ => of_members.push((entries.clone().collect(), function)),
            }
        }
        let mut table = vec![0; (self.next_entry() - self.kernel.table_size) as usize];
        let merged = merge::merge(&plain, &mut self.image).map_err(|error| error.to_string())?;
        for (entries, function) in merged.into_iter().chain(of_members) {
            for entry in entries {
                table[(entry - self.kernel.table_size) as usize] = self.kernel.function_count + functions.len() as u32;
            }
            functions.push(function);
        }
        Ok(table)
    }

    fn function_index(&mut self, function: FunctionId) -> u32 {
        self.kernel.function_count + self.functions.insert_full(function).0 as u32
    }

    fn next_entry(&self) -> Entry {
        self.entered.last().map_or(self.kernel.table_size, |(.., entries)| entries.end)
    }

    fn entry(&mut self, function: Option<FunctionId>) -> Entry {
        let Some(function) = function else { return 0 };
        let next = self.next_entry();
        if let Some((shared, of, member)) = self.call_for_a_member(function) {
            let first = *self.member_entries.entry(shared).or_insert(next);
            if first == next {
                self.entered.push((
                    shared,
                    Form::ForMember { first },
                    first..first + self.program[of].members.len() as u32,
                ));
            }
            return first + member as u32;
        }
        let entry = *self.plain_entries.entry(function).or_insert(next);
        if entry == next {
            self.entered.push((function, Form::Entry, entry..entry + 1));
        }
        entry
    }

    /// If a function does nothing but hand a member to another, as the event of a sheet's row does: that function, the
    /// enum and the member.
    fn call_for_a_member(&self, function: FunctionId) -> Option<(FunctionId, EnumId, usize)> {
        let [Stmt { kind: StmtKind::Return(value), .. }] = &self.program[function].body[..] else { return None };
        let ExprKind::Call(shared, arguments) = &value.kind else { return None };
        let [member @ Expr { ty: Type::Enum(of), .. }] = &arguments[..] else { return None };
        let gives_the_same = self.program[function].result == self.program[*shared].result;
        Some((*shared, *of, member.index()?)).filter(|_| gives_the_same)
    }

    fn site(&mut self, span: Span) -> u32 {
        if span == Span::default() {
            return 0;
        }
        let line = self.sources[span.file].line(span.start).min(site::MAX_LINE as usize);
        site::new(self.files.insert_full(span.file).0 as u32, line as u32)
    }
}
