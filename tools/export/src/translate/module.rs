//! The parts of a pack's core module. It imports nothing, and has one memory and one table that never changes.

use anyhow::{Context, Result, bail};
use wasmparser::{
    ConstExpr, DataKind, ElementItems, ElementKind, ExternalKind, FuncType, FunctionBody, Operator, Parser, Payload,
};

#[derive(Default)]
pub struct Module<'a> {
    pub types: Vec<FuncType>,
    /// Each function's type, as a position in `types`.
    pub function_types: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    pub pages: u64,
    /// What each starts as. All are 32-bit.
    pub globals: Vec<i32>,
    pub exports: Vec<(&'a str, u32)>,
    /// Places in the table, each with its function.
    pub table: Vec<(i32, u32)>,
    pub data: Vec<(i32, &'a [u8])>,
}

fn constant(expression: &ConstExpr) -> Result<i32> {
    match expression.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(value),
        other => bail!("{other:?} is not a 32-bit constant"),
    }
}

impl<'a> Module<'a> {
    pub fn read(core: &'a [u8]) -> Result<Self> {
        let mut module = Self::default();
        for payload in Parser::new(0).parse_all(core) {
            module.add(payload?)?;
        }
        Ok(module)
    }

    fn add(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(types) => self.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?,
            Payload::FunctionSection(types) => self.function_types = types.into_iter().collect::<Result<_, _>>()?,
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            Payload::MemorySection(memories) => {
                self.pages = memories.into_iter().next().context("there is no memory")??.initial;
            }
            Payload::GlobalSection(globals) => {
                self.globals = globals.into_iter().map(|global| constant(&global?.init_expr)).collect::<Result<_>>()?;
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    let export = export?;
                    self.exports.extend((export.kind == ExternalKind::Func).then_some((export.name, export.index)));
                }
            }
            Payload::ElementSection(segments) => {
                for segment in segments {
                    let segment = segment?;
                    let (ElementKind::Active { offset_expr, .. }, ElementItems::Functions(functions)) =
                        (segment.kind, segment.items)
                    else {
                        bail!("the table is filled at run time");
                    };
                    for (place, function) in (constant(&offset_expr)?..).zip(functions) {
                        self.table.push((place, function?));
                    }
                }
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    let segment = segment?;
                    let DataKind::Active { offset_expr, .. } = segment.kind else {
                        bail!("data is placed at run time")
                    };
                    self.data.push((constant(&offset_expr)?, segment.data));
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn type_of(&self, function: u32) -> &FuncType {
        &self.types[self.function_types[function as usize] as usize]
    }
}
