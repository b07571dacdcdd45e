//! One function's instructions as C# statements. Blocks become labels, since C# compilers limit nesting.

use anyhow::{Context, Result, bail};
use wasmparser::{BlockType, BrTable, FuncType, FunctionBody, MemArg, Operator};

use super::module::Module;
use super::operators::{Computation, computation};
use super::stack::{Stack, Type, Value};

const PAGE_BYTES: u64 = 1 << 16;

/// A C# type as memory holds it, and its size.
type Cell = (&'static str, u64);

const BYTE: Cell = ("byte", 1);
const SBYTE: Cell = ("sbyte", 1);
const SHORT: Cell = ("short", 2);
const USHORT: Cell = ("ushort", 2);
const INT: Cell = ("int", 4);
const UINT: Cell = ("uint", 4);
const LONG: Cell = ("long", 8);
const DOUBLE: Cell = ("double", 8);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Loop,
    /// An `if` whose `else` has not come.
    Then,
}

#[derive(Clone, Copy)]
struct Block {
    kind: Kind,
    label: usize,
    height: usize,
    result: Option<Type>,
}

struct Function<'a> {
    module: &'a Module<'a>,
    locals: Vec<Type>,
    stack: Stack,
    blocks: Vec<Block>,
    labels: usize,
    /// In code that cannot be reached: how many blocks have opened in it.
    skipping: Option<usize>,
}

pub fn translate(module: &Module, ty: &FuncType, body: &FunctionBody) -> Result<String> {
    let mut locals = ty.params().iter().map(|parameter| Type::of(*parameter)).collect::<Result<Vec<_>>>()?;
    let mut declarations = String::from("ulong at;\n");
    for group in body.get_locals_reader()? {
        let (count, ty) = group?;
        for _ in 0..count {
            declarations += &format!("{} v{} = 0;\n", Type::of(ty)?.name(), locals.len());
            locals.push(Type::of(ty)?);
        }
    }
    let result = ty.results().first().map(|result| Type::of(*result)).transpose()?;
    let blocks = vec![Block { kind: Kind::Plain, label: 0, height: 0, result }];
    let mut function = Function { module, locals, stack: Stack::default(), blocks, labels: 0, skipping: None };
    for operator in body.get_operators_reader()? {
        function.instruction(&operator?)?;
    }
    let answer = function.stack.pop_texts(ty.results().len())?.concat();
    let ending = format!("return {answer};\noutside: throw Trap(\"out of bounds memory access\");\n");
    Ok(declarations + &function.stack.into_code() + &ending)
}

impl Function<'_> {
    fn instruction(&mut self, operator: &Operator) -> Result<()> {
        use Operator::{Block, Else, End, If, Loop};
        match (self.skipping, operator) {
            (None | Some(0), Else) => return self.otherwise(),
            (None | Some(0), End) => return self.close(),
            (None, _) => return self.reachable(operator),
            (Some(depth), Block { .. } | Loop { .. } | If { .. }) => self.skipping = Some(depth + 1),
            (Some(depth), End) => self.skipping = Some(depth - 1),
            (Some(_), _) => {}
        }
        Ok(())
    }

    fn reachable(&mut self, operator: &Operator) -> Result<()> {
        use Operator as O;
        use Type::{Double, Int, Long};
        match *operator {
            O::Nop => {}
            O::Block { blockty } => self.open(Kind::Plain, blockty)?,
            O::Loop { blockty } => self.open(Kind::Loop, blockty)?,
            O::If { blockty } => self.open(Kind::Then, blockty)?,
            O::Unreachable => self.leave("throw Trap(\"unreachable\");"),
            O::Br { relative_depth } => self.branch(relative_depth)?,
            O::Return => self.branch(self.blocks.len() as u32 - 1)?,
            O::BrIf { relative_depth } => {
                let (condition, jump) = (self.stack.pop()?.is_not_zero(), self.jump(relative_depth)?);
                self.stack.state(&format!("if ({condition}) {{ {jump} }}"));
            }
            O::BrTable { ref targets } => self.switch(targets)?,
            O::Call { function_index: index } => self.call(&format!("F{index}"), self.module.type_of(index), 0)?,
            O::CallIndirect { type_index: index, .. } => {
                self.call(&format!("Indirect{index}"), &self.module.types[index as usize], 1)?;
            }
            O::Drop => drop(self.stack.pop()?),
            O::Select | O::TypedSelect { .. } => {
                let (condition, second, first) = (self.stack.pop()?, self.stack.pop()?, self.stack.pop()?);
                let text = format!("({} ? {} : {})", condition.is_not_zero(), first.text(), second.text());
                self.stack.push(Value::Expression(first.ty(), text));
            }

            O::LocalGet { local_index } => self.push_local(local_index),
            O::LocalSet { local_index } => self.assign(&format!("v{local_index}"))?,
            O::LocalTee { local_index } => {
                self.assign(&format!("v{local_index}"))?;
                self.push_local(local_index);
            }
            O::GlobalGet { global_index } => self.stack.push(Value::Expression(Int, format!("g{global_index}"))),
            O::GlobalSet { global_index } => self.assign(&format!("g{global_index}"))?,
            O::I32Const { value } => self.stack.push(Value::Constant(value)),
            O::I64Const { value } => self.stack.push(Value::Expression(Long, format!("({value}L)"))),
            O::F64Const { value } => self.stack.push(Value::Expression(Double, double(value.bits()))),

            O::I32Load { memarg } => self.load(Int, INT, memarg)?,
            O::I32Load8S { memarg } => self.load(Int, SBYTE, memarg)?,
            O::I32Load8U { memarg } => self.load(Int, BYTE, memarg)?,
            O::I32Load16S { memarg } => self.load(Int, SHORT, memarg)?,
            O::I32Load16U { memarg } => self.load(Int, USHORT, memarg)?,
            O::I64Load { memarg } => self.load(Long, LONG, memarg)?,
            O::I64Load8S { memarg } => self.load(Long, SBYTE, memarg)?,
            O::I64Load8U { memarg } => self.load(Long, BYTE, memarg)?,
            O::I64Load16S { memarg } => self.load(Long, SHORT, memarg)?,
            O::I64Load16U { memarg } => self.load(Long, USHORT, memarg)?,
            O::I64Load32S { memarg } => self.load(Long, INT, memarg)?,
            O::I64Load32U { memarg } => self.load(Long, UINT, memarg)?,
            O::F64Load { memarg } => self.load(Double, DOUBLE, memarg)?,
            O::I32Store8 { memarg } | O::I64Store8 { memarg } => self.store(BYTE, memarg)?,
            O::I32Store16 { memarg } | O::I64Store16 { memarg } => self.store(SHORT, memarg)?,
            O::I32Store { memarg } | O::I64Store32 { memarg } => self.store(INT, memarg)?,
            O::I64Store { memarg } => self.store(LONG, memarg)?,
            O::F64Store { memarg } => self.store(DOUBLE, memarg)?,
            O::MemorySize { .. } => self.stack.push_now(Int, &format!("(int)(size / {PAGE_BYTES})")),
            O::MemoryGrow { .. } => {
                let pages = self.stack.pop()?.text();
                self.stack.push_now(Int, &format!("Grow({pages})"));
            }
            O::MemoryCopy { .. } => self.bulk("Copy")?,
            O::MemoryFill { .. } => self.bulk("Fill")?,
            _ => self.compute(&format!("{operator:?}"))?,
        }
        Ok(())
    }

    fn open(&mut self, kind: Kind, ty: BlockType) -> Result<()> {
        let result = match ty {
            BlockType::Empty => None,
            BlockType::Type(ty) => Some(Type::of(ty)?),
            BlockType::FuncType(_) => bail!("a block takes values, or gives several"),
        };
        self.labels += 1;
        let label = self.labels;
        match kind {
            Kind::Plain => self.stack.settle(),
            Kind::Loop => self.stack.state(&format!("L{label}: ;")),
            Kind::Then => {
                let condition = self.stack.pop()?.is_not_zero();
                self.stack.state(&format!("if (!{condition}) goto Else{label};"));
            }
        }
        self.blocks.push(Block { kind, label, height: self.stack.values.len(), result });
        Ok(())
    }

    fn otherwise(&mut self) -> Result<()> {
        if self.skipping.is_none() {
            self.branch(0)?;
        }
        let block = self.blocks.last_mut().context("an `else` has no `if`")?;
        (block.kind, self.skipping) = (Kind::Plain, None);
        self.stack.values.truncate(block.height);
        self.stack.state(&format!("Else{}: ;", block.label));
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Block { kind, label, height, result } = self.blocks.pop().context("an `end` has no block")?;
        let result = result.map(|ty| (ty, self.stack.variable(ty, height)));
        if let (None, Some((_, variable))) = (self.skipping.take(), &result) {
            self.assign(variable)?;
        }
        self.stack.values.truncate(height);
        match kind {
            Kind::Plain => self.stack.state(&format!("L{label}: ;")),
            Kind::Then => self.stack.state(&format!("Else{label}: L{label}: ;")),
            Kind::Loop => {}
        }
        self.stack.values.extend(result.map(|(ty, variable)| Value::Expression(ty, variable)));
        Ok(())
    }

    /// The statements that go to a block's label, with the block's result if it has one.
    fn jump(&mut self, depth: u32) -> Result<String> {
        let block = *self.blocks.iter().rev().nth(depth as usize).context("a branch has no block")?;
        let jump = format!("goto L{};", block.label);
        let Some(ty) = block.result.filter(|_| block.kind != Kind::Loop) else { return Ok(jump) };
        self.stack.settle();
        let value = self.stack.values.last().context("a branch lacks its value")?.text();
        Ok(format!("{} = {value}; {jump}", self.stack.variable(ty, block.height)))
    }

    fn branch(&mut self, depth: u32) -> Result<()> {
        let jump = self.jump(depth)?;
        self.leave(&jump);
        Ok(())
    }

    fn switch(&mut self, targets: &BrTable) -> Result<()> {
        let mut statement = format!("switch ({})\n{{\n", self.stack.pop()?.text());
        for (case, target) in targets.targets().enumerate() {
            statement += &format!("case {case}: {}\n", self.jump(target?)?);
        }
        statement += &format!("default: {}\n}}", self.jump(targets.default())?);
        self.leave(&statement);
        Ok(())
    }

    fn leave(&mut self, statement: &str) {
        self.stack.state(statement);
        self.skipping = Some(0);
    }

    fn call(&mut self, name: &str, ty: &FuncType, extra_arguments: usize) -> Result<()> {
        let call = format!("{name}({})", self.stack.pop_texts(ty.params().len() + extra_arguments)?.join(", "));
        match ty.results().first() {
            Some(result) => self.stack.push_now(Type::of(*result)?, &call),
            None => self.stack.state(&format!("{call};")),
        }
        Ok(())
    }

    fn push_local(&mut self, index: u32) {
        self.stack.push(Value::Expression(self.locals[index as usize], format!("v{index}")));
    }

    fn assign(&mut self, variable: &str) -> Result<()> {
        let value = self.stack.pop()?.text();
        self.stack.state(&format!("{variable} = {value};"));
        Ok(())
    }

    /// Pops an address, checks it, and gives the cell there.
    fn place(&mut self, (name, bytes): Cell, MemArg { offset, .. }: MemArg) -> Result<String> {
        let address = self.stack.pop()?;
        if let Value::Constant(constant) = address {
            let start = u64::from(constant.cast_unsigned()) + offset;
            // Memory never shrinks.
            if start + bytes <= self.module.pages * PAGE_BYTES {
                return Ok(format!("*({name}*)(memory + {start})"));
            }
        }
        self.stack
            .state(&format!("at = (uint){} + {offset}UL; if (at + {bytes} > size) goto outside;", address.text()));
        Ok(format!("*({name}*)(memory + at)"))
    }

    fn load(&mut self, ty: Type, cell: Cell, argument: MemArg) -> Result<()> {
        let place = self.place(cell, argument)?;
        self.stack.push_now(ty, &place);
        Ok(())
    }

    fn store(&mut self, cell: Cell, argument: MemArg) -> Result<()> {
        let (value, place) = (self.stack.pop()?.text(), self.place(cell, argument)?);
        self.stack.state(&format!("{place} = ({}){value};", cell.0));
        Ok(())
    }

    fn bulk(&mut self, method: &str) -> Result<()> {
        let arguments = self.stack.pop_texts(3)?.join(", ");
        self.stack.state(&format!("{method}({arguments});"));
        Ok(())
    }

    fn compute(&mut self, name: &str) -> Result<()> {
        match computation(name).with_context(|| format!("the instruction {name} has no translation"))? {
            Computation::Test(pattern) => {
                let text = self.fill(&pattern)?;
                self.stack.push(Value::Condition(text));
            }
            Computation::Value(ty, pattern) => {
                let text = self.fill(&pattern)?;
                self.stack.push(Value::Expression(ty, text));
            }
            Computation::Division(ty, pattern) => {
                let divisor = self.stack.pop()?.text();
                self.stack.push_now(ty, &divisor);
                let text = self.fill(&pattern)?;
                self.stack.push_now(ty, &text);
            }
        }
        Ok(())
    }

    fn fill(&mut self, pattern: &str) -> Result<String> {
        let second = if pattern.contains("{b}") { self.stack.pop()?.text() } else { String::new() };
        Ok(pattern.replace("{a}", &self.stack.pop()?.text()).replace("{b}", &second))
    }
}

/// Compilers have misread long decimals and lost the sign of a zero, so only small whole numbers are written out.
fn double(bits: u64) -> String {
    let number = f64::from_bits(bits);
    if f64::from(number as i32).to_bits() == bits {
        format!("({number}D)")
    } else {
        format!("BitConverter.Int64BitsToDouble({}L)", bits.cast_signed())
    }
}
