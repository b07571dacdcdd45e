//! WebAssembly's operand stack, as C# expressions and variables.
//!
//! Each height has a variable for each type. A value stays an expression until the next statement, which might change
//! what it reads. An expression reads only the variables of its own height and above, so values settle bottom first.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use wasmparser::ValType;

/// C# compilers recurse on an expression.
const LONGEST_EXPRESSION: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Int,
    Long,
    Double,
}

impl Type {
    pub fn of(ty: ValType) -> Result<Self> {
        match ty {
            ValType::I32 => Ok(Self::Int),
            ValType::I64 => Ok(Self::Long),
            ValType::F64 => Ok(Self::Double),
            _ => bail!("the type {ty} has no translation"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Long => "long",
            Self::Double => "double",
        }
    }
}

pub enum Value {
    /// A 32-bit constant, which may be an address that needs no check.
    Constant(i32),
    /// A C# `bool`, which stands for 1 or 0.
    Condition(String),
    Expression(Type, String),
}

impl Value {
    pub fn ty(&self) -> Type {
        if let Self::Expression(ty, _) = self { *ty } else { Type::Int }
    }

    /// It can be the operand of any operator.
    pub fn text(&self) -> String {
        match self {
            Self::Constant(number @ 0..) => number.to_string(),
            Self::Constant(number) => format!("({number})"),
            Self::Condition(condition) => format!("({condition} ? 1 : 0)"),
            Self::Expression(_, text) => text.clone(),
        }
    }

    pub fn is_not_zero(&self) -> String {
        if let Self::Condition(condition) = self { condition.clone() } else { format!("({} != 0)", self.text()) }
    }
}

#[derive(Default)]
pub struct Stack {
    pub values: Vec<Value>,
    variables: BTreeSet<(Type, usize)>,
    statements: String,
}

fn variable_name(ty: Type, height: usize) -> String {
    format!("{}{height}", &ty.name()[..1])
}

impl Stack {
    pub fn variable(&mut self, ty: Type, height: usize) -> String {
        self.variables.insert((ty, height));
        variable_name(ty, height)
    }

    pub fn push(&mut self, value: Value) {
        let is_long = value.text().len() > LONGEST_EXPRESSION;
        self.values.push(value);
        if is_long {
            self.settle();
        }
    }

    pub fn pop(&mut self) -> Result<Value> {
        self.values.pop().context("an instruction lacks an operand")
    }

    /// The texts of the top values, in the order that they were pushed.
    pub fn pop_texts(&mut self, count: usize) -> Result<Vec<String>> {
        let mut texts = (0..count).map(|_| Ok(self.pop()?.text())).collect::<Result<Vec<_>>>()?;
        texts.reverse();
        Ok(texts)
    }

    /// Puts each expression in its variable.
    pub fn settle(&mut self) {
        for height in 0..self.values.len() {
            let (ty, text) = (self.values[height].ty(), self.values[height].text());
            if !matches!(self.values[height], Value::Constant(_)) && text != variable_name(ty, height) {
                let variable = self.variable(ty, height);
                self.statements += &format!("{variable} = {text};\n");
                self.values[height] = Value::Expression(ty, variable);
            }
        }
    }

    pub fn state(&mut self, statement: &str) {
        self.settle();
        self.statements += statement;
        self.statements.push('\n');
    }

    /// Pushes the value of something that has an effect, and so must happen now.
    pub fn push_now(&mut self, ty: Type, expression: &str) {
        let variable = self.variable(ty, self.values.len());
        self.state(&format!("{variable} = {expression};"));
        self.values.push(Value::Expression(ty, variable));
    }

    pub fn into_code(self) -> String {
        let declare = |&(ty, height): &(Type, usize)| format!("{} {} = 0;\n", ty.name(), variable_name(ty, height));
        self.variables.iter().map(declare).collect::<String>() + &self.statements
    }
}
