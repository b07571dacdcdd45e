//! Writes one WebAssembly function: its locals, labels and calls.
//!
//! A `number` is an `f64` on the stack and in locals; every other value is its word, an `i64`.

use indexmap::IndexSet;
use tagalong_abi::layout::{WORD, Word, pair, register};
use wasm_encoder::{BlockType, InstructionSink, MemArg, ValType};

use super::link::Generated;
use super::ops::Op;
use super::{Form, Module, TooLarge};
use crate::ir::{Expr, FunctionId, Local, Program, Type};
use crate::limits;
use crate::source::Span;

/// A function up to this size is written into its callers.
const LARGEST_INLINED: u64 = 30;
/// One up to this size is written into its entry, where it may be merged with others of its shape.
const LARGEST_COPIED: u64 = 80;
/// Each is a block around the whole function, and some engines recurse into blocks.
const MOST_FAILURE_EXITS: usize = 64;

/// A block that can be branched to, by its depth from the outside.
#[derive(Clone, Copy)]
pub struct Label(u32);

/// The IR function being written, which may be inlined in another.
pub struct Frame {
    pub function: FunctionId,
    locals: Vec<Option<u32>>,
    pub exit: Label,
}

pub struct Writer<'m, 'a> {
    pub module: &'m mut Module<'a>,
    pub program: &'a Program,
    code: Vec<u8>,
    /// Parameters included.
    locals: Vec<ValType>,
    spare: Vec<u32>,
    ops: Vec<u32>,
    depth: u32,
    /// Failures that leave the function, so that no value must outlive their call. `None` if 0 is no safe result.
    failure_exits: Option<IndexSet<Word>>,
    pub frame: Frame,
    /// The end of each open loop.
    pub loops: Vec<Label>,
}

pub fn value_type(ty: &Type) -> ValType {
    if *ty == Type::Number { ValType::F64 } else { ValType::I64 }
}

pub fn word_at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 3, memory_index: 0 }
}

pub fn byte_at(offset: u32) -> MemArg {
    MemArg { align: 0, ..word_at(offset) }
}

pub fn half_at(offset: u32) -> MemArg {
    MemArg { align: 2, ..word_at(offset) }
}

impl<'m, 'a> Writer<'m, 'a> {
    pub fn generate(module: &'m mut Module<'a>, id: FunctionId, form: Form) -> Generated {
        let program = module.program;
        let function = &program[id];
        let param_types = || function.params.iter().map(|param| &function.locals[param.0]);
        let params: Vec<ValType> =
            if form == Form::Direct { param_types().map(value_type).collect() } else { vec![ValType::I32; 2] };
        let frame = Frame { function: id, locals: Vec::new(), exit: Label(0) };
        let is_plain = matches!(function.result, Type::Nothing | Type::Bool | Type::Int | Type::Number);
        let mut writer = Writer {
            module,
            program,
            code: Vec::new(),
            locals: params.clone(),
            spare: Vec::new(),
            ops: Vec::new(),
            depth: 0,
            failure_exits: (is_plain && !program.is_profiled).then(IndexSet::new),
            frame,
            loops: Vec::new(),
        };

        match form {
            Form::Direct => writer.inline(id, (0..params.len() as u32).collect()),
            Form::Entry => {
                for (index, ty) in param_types().enumerate() {
                    writer.code().local_get(0);
                    writer.load(ty, index as u32 * WORD);
                }
                let summary = writer.module.summaries[id];
                writer.call_with_stack(id, !summary.is_called || summary.size <= LARGEST_COPIED);
                writer.pack_word(&function.result);
            }
            Form::ForMember { first } => {
                writer.code().local_get(1).i32_const(first as i32).i32_sub().i64_extend_i32_u();
                writer.call_with_stack(id, true);
                writer.pack_word(&function.result);
            }
        }
        let result = if form == Form::Direct { value_type(&function.result) } else { ValType::I64 };
        let mut body = wasm_encoder::Function::new_with_locals_types(writer.locals[params.len()..].iter().copied());
        for failure in writer.failure_exits.take().unwrap_or_default() {
            body.instructions().block(BlockType::Empty);
            writer.code().return_().end().i64_const(failure);
            writer.op(Op::Fail);
            if result == ValType::F64 {
                writer.code().f64_reinterpret_i64();
            }
        }
        writer.code().end();
        if writer.locals.len() > limits::FUNCTION_LOCALS || writer.code.len() > limits::FUNCTION_BYTES {
            let reason = format!("{} is too long for a host to load; split it into routines or `def`s", function.name);
            writer.module.too_large.get_or_insert(TooLarge { span: function.span, reason });
        }
        body.raw(writer.code);
        Generated { result, params, body: body.into_raw_body(), ops: writer.ops }
    }

    pub fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    /// A local to use until it is released.
    pub fn borrow(&mut self, ty: ValType) -> u32 {
        match self.spare.iter().rposition(|&local| self.locals[local as usize] == ty) {
            Some(position) => self.spare.swap_remove(position),
            None => {
                self.locals.push(ty);
                self.locals.len() as u32 - 1
            }
        }
    }

    pub fn release(&mut self, locals: impl IntoIterator<Item = u32>) {
        self.spare.extend(locals);
    }

    /// Pops the stack into a borrowed local.
    pub fn stash(&mut self, ty: ValType) -> u32 {
        let local = self.borrow(ty);
        self.code().local_set(local);
        local
    }

    pub fn local(&mut self, local: Local) -> u32 {
        self.frame.locals[local.0].unwrap_or_else(|| {
            // Never a spare one: a loop's earlier code could still be using that on its next turn.
            self.locals.push(value_type(self.local_type(local)));
            *self.frame.locals[local.0].insert(self.locals.len() as u32 - 1)
        })
    }

    pub fn local_type(&self, local: Local) -> &'a Type {
        &self.program[self.frame.function].locals[local.0]
    }

    pub fn result_type(&self) -> &'a Type {
        &self.program[self.frame.function].result
    }

    pub fn open(&mut self, result: Option<ValType>) -> Label {
        self.code().block(result.map_or(BlockType::Empty, BlockType::Result));
        self.entered()
    }

    pub fn open_loop(&mut self) -> Label {
        self.code().loop_(BlockType::Empty);
        self.entered()
    }

    /// Takes its condition from the stack.
    pub fn open_if(&mut self) {
        self.code().if_(BlockType::Empty);
        self.entered();
    }

    fn entered(&mut self) -> Label {
        self.depth += 1;
        Label(self.depth)
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.code().end();
    }

    pub fn distance(&self, label: Label) -> u32 {
        self.depth - label.0
    }

    pub fn jump(&mut self, label: Label) {
        let distance = self.distance(label);
        self.code().br(distance);
    }

    pub fn jump_if(&mut self, label: Label) {
        let distance = self.distance(label);
        self.code().br_if(distance);
    }

    pub fn zero(&mut self, ty: &Type) {
        let mut code = self.code();
        if *ty == Type::Number {
            code.f64_const(0.0.into())
        } else {
            code.i64_const(0)
        };
    }

    /// Reads a value at an offset from the address on the stack.
    pub fn load(&mut self, ty: &Type, offset: u32) {
        let mut code = self.code();
        if *ty == Type::Number {
            code.f64_load(word_at(offset))
        } else {
            code.i64_load(word_at(offset))
        };
    }

    /// Adding 0 turns −0, whose bits mean `none`, into 0.
    pub fn pack_word(&mut self, ty: &Type) {
        if *ty == Type::Number {
            self.code().f64_const(0.0.into()).f64_add().i64_reinterpret_f64();
        }
    }

    pub fn unpack_word(&mut self, ty: &Type) {
        if *ty == Type::Number {
            self.code().f64_reinterpret_i64();
        }
    }

    pub fn int(&mut self, int: impl TryInto<i64>) {
        let int = int.try_into().unwrap_or_default();
        self.code().i64_const(int);
    }

    pub fn type_ref(&mut self, ty: &Type) {
        let reference = self.module.image.type_ref(ty);
        self.int(reference);
    }

    pub fn site(&mut self, span: Span) {
        let site = self.module.site(span);
        self.int(site);
    }

    /// Calls a kernel function that cannot fail.
    pub fn op(&mut self, op: Op) {
        let index = self.module.kernel.ops[op as usize];
        self.code().call(index);
        self.ops.push(index);
    }

    /// Calls a kernel function, which blames `span` if it fails.
    pub fn op_at(&mut self, op: Op, span: Span) {
        let site = self.module.site(span);
        self.code().i32_const(0).i32_const(site as i32).i32_store(half_at(register::SITE));
        self.op(op);
    }

    /// Fails if the condition on the stack holds. Where the function cannot be left, it goes on with `recover`.
    pub fn fail_if(&mut self, fault: u32, span: Span, recover: impl FnOnce(&mut Self)) {
        let failure = pair(self.module.site(span), fault);
        let exits = self.failure_exits.as_mut();
        if let Some(exits) = exits.filter(|exits| exits.len() < MOST_FAILURE_EXITS || exits.contains(&failure)) {
            let distance = self.depth + exits.insert_full(failure).0 as u32;
            self.code().br_if(distance);
            return;
        }
        self.open_if();
        self.int(failure);
        self.op(Op::Fail);
        self.code().drop();
        recover(self);
        self.close();
    }

    pub fn is_small(&self, function: FunctionId) -> bool {
        self.module.summaries[function].size <= LARGEST_INLINED
    }

    pub fn call(&mut self, function: FunctionId, arguments: &[Expr]) {
        arguments.iter().for_each(|argument| self.value(argument));
        self.call_with_stack(function, false);
    }

    pub fn call_with_stack(&mut self, function: FunctionId, must_inline: bool) {
        if must_inline || self.is_small(function) {
            let arguments = self.stash_arguments(function);
            self.inline(function, arguments.clone());
            self.release(arguments);
        } else {
            let index = self.module.function_index(function);
            self.code().call(index);
        }
    }

    pub fn stash_arguments(&mut self, id: FunctionId) -> Vec<u32> {
        let function = &self.program[id];
        let mut arguments: Vec<u32> =
            function.params.iter().rev().map(|param| self.stash(value_type(&function.locals[param.0]))).collect();
        arguments.reverse();
        arguments
    }

    fn inline(&mut self, id: FunctionId, arguments: Vec<u32>) {
        let function = &self.program[id];
        self.profiled(id, |this| {
            let exit = this.open(Some(value_type(&function.result)));
            this.within(id, &arguments, exit, |this| this.block(&function.body));
            this.zero(&function.result);
            this.close();
        });
    }

    /// Writes code that belongs to another IR function.
    pub fn within(&mut self, id: FunctionId, arguments: &[u32], exit: Label, write: impl FnOnce(&mut Self)) {
        let function = &self.program[id];
        let mut locals = vec![None; function.locals.len()];
        function.params.iter().zip(arguments).for_each(|(param, &argument)| locals[param.0] = Some(argument));
        let outer = std::mem::replace(&mut self.frame, Frame { function: id, locals, exit });
        write(self);
        self.frame = outer;
    }
}
