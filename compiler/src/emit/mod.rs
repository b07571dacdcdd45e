//! From the IR to WebAssembly: functions and data, linked into the kernel's module.

mod arithmetic;
mod catalogue;
mod descriptors;
mod expressions;
mod image;
mod layout;
mod link;
mod manifest;
mod ops;
mod state;
mod statements;
mod work;
mod writer;

use std::collections::HashMap;

use indexmap::IndexSet;
use tagalong_abi::descriptor::Entry;
use tagalong_abi::layout::site;

use crate::ir::{EnumId, Expr, ExprKind, FunctionId, Program, Stmt, StmtKind, Summaries, TaskId, TaskKind, Type};
use crate::limits;
use crate::source::{FileId, Sources, Span};
use image::Image;
use layout::Layout;
use link::Kernel;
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
    functions: IndexSet<(FunctionId, Form)>,
    /// The function at each of the table's entries that follow the kernel's.
    entries: Vec<u32>,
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

/// Gives the component, and the core module inside it.
pub fn build(program: &Program, summaries: &Summaries, sources: &Sources) -> Result<(Vec<u8>, Vec<u8>), TooLarge> {
    let core = core_module(program, summaries, sources)?;
    let component = link::componentize(&core)?;
    if component.len() > limits::COMPONENT_BYTES {
        return Err(format!("it is larger than {} MiB", limits::COMPONENT_BYTES >> 20).into());
    }
    Ok((component, core))
}

fn core_module(program: &Program, summaries: &Summaries, sources: &Sources) -> Result<Vec<u8>, TooLarge> {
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
        entries: Vec::new(),
        plain_entries: HashMap::new(),
        member_entries: HashMap::new(),
        files: IndexSet::new(),
        task_positions: tasks.iter().enumerate().map(|(position, &task)| (task, position)).collect(),
        tasks,
        work: work::Work::new(program),
        too_large: None,
    };

    let mut pack = module.describe();
    let mut functions = Vec::new();
    while let Some(&(function, form)) = module.functions.get_index(functions.len()) {
        functions.push(Writer::generate(&mut module, function, form));
        if let Some(too_large) = module.too_large.take() {
            return Err(too_large);
        }
    }
    pack.files = module.image.texts(module.files.iter().map(|&file| &sources[file].path));
    Ok(kernel.link(&functions, &module.entries, &pack, &module.image)?)
}

impl Module<'_> {
    fn function_index(&mut self, function: FunctionId, form: Form) -> u32 {
        self.kernel.function_count + self.functions.insert_full((function, form)).0 as u32
    }

    fn entry(&mut self, function: Option<FunctionId>) -> Entry {
        let Some(function) = function else { return 0 };
        let next = self.kernel.table_size + self.entries.len() as u32;
        if let Some((shared, of, member)) = self.call_for_a_member(function) {
            let first = *self.member_entries.entry(shared).or_insert(next);
            if first == next {
                let index = self.function_index(shared, Form::ForMember { first });
                self.entries.extend(std::iter::repeat_n(index, self.program[of].members.len()));
            }
            return first + member as u32;
        }
        let entry = *self.plain_entries.entry(function).or_insert(next);
        if entry == next {
            let index = self.function_index(function, Form::Entry);
            self.entries.push(index);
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
