//! Appends generated functions and data to the kernel's module, and wraps the result as a component.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::IndexSet;
use tagalong_abi::descriptor::Pack;
use tagalong_abi::layout::{PACK, PAGE};
use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{self as encoder, ConstExpr, Elements, ValType};
use wasmparser::{Parser, Payload};

use super::image::{Image, little_endian};
use crate::limits::COMPONENT_BYTES;

/// Built by `kernel/build.sh`.
pub const KERNEL: &[u8] = include_bytes!("../../kernel.wasm");

const OP_PREFIX: &str = "op_";

#[derive(Clone)]
pub struct Generated {
    pub params: Vec<ValType>,
    pub result: ValType,
    /// Its locals and code.
    pub body: Vec<u8>,
    /// The kernel functions that it calls.
    pub ops: Vec<u32>,
}

#[derive(Default)]
pub struct Kernel {
    pub function_count: u32,
    pub table_size: u32,
    /// The function of each [`Op`](super::ops::Op).
    pub ops: Vec<u32>,
    /// What a host or the table can call.
    roots: Vec<u32>,
    /// For each function, its body and those that it calls.
    functions: Vec<(&'static [u8], Vec<u32>)>,
}

/// No locals, `unreachable`, `end`.
const UNUSED_BODY: [u8; 3] = [0x00, 0x00, 0x0b];

type Failure = Box<dyn std::error::Error>;

impl Kernel {
    pub fn get() -> Result<&'static Self, String> {
        static SURVEYED: LazyLock<Result<Kernel, String>> =
            LazyLock::new(|| Kernel::survey().map_err(|error| error.to_string()));
        SURVEYED.as_ref().map_err(String::clone)
    }

    fn survey() -> Result<Self, Failure> {
        let (mut kernel, mut ops) = (Self::default(), HashMap::new());
        for payload in Parser::new(0).parse_all(KERNEL) {
            match payload? {
                Payload::FunctionSection(functions) => kernel.function_count = functions.count(),
                Payload::TableSection(tables) => {
                    kernel.table_size = tables.into_iter().next().ok_or("no table")??.ty.initial as u32
                }
                Payload::ExportSection(exports) => {
                    for export in exports {
                        let export = export?;
                        if export.name.starts_with(OP_PREFIX) {
                            ops.insert(export.name, export.index);
                        } else if export.kind == wasmparser::ExternalKind::Func {
                            kernel.roots.push(export.index);
                        }
                    }
                }
                Payload::ElementSection(elements) => {
                    for element in elements {
                        if let wasmparser::ElementItems::Functions(functions) = element?.items {
                            kernel.roots.extend(functions.into_iter().collect::<Result<Vec<_>, _>>()?);
                        }
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let mut callees = Vec::new();
                    for operator in body.get_operators_reader()? {
                        if let wasmparser::Operator::Call { function_index } = operator? {
                            callees.push(function_index);
                        }
                    }
                    kernel.functions.push((body.as_bytes(), callees));
                }
                _ => {}
            }
        }
        for name in super::ops::EXPORTS {
            kernel.ops.push(*ops.get(name).ok_or_else(|| format!("the kernel has no `{name}`"))?);
        }
        Ok(kernel)
    }

    /// The kernel's functions, with a stub for each that the pack cannot reach.
    fn bodies(&self, functions: &[Generated]) -> Vec<&'static [u8]> {
        let mut bodies = vec![None; self.functions.len()];
        let mut waiting: Vec<u32> =
            self.roots.iter().chain(functions.iter().flat_map(|function| &function.ops)).copied().collect();
        while let Some(index) = waiting.pop() {
            if let Some((body, callees)) =
                self.functions.get(index as usize).filter(|_| bodies[index as usize].is_none())
            {
                bodies[index as usize] = Some(*body);
                waiting.extend(callees);
            }
        }
        bodies.into_iter().map(|body| body.unwrap_or(&UNUSED_BODY)).collect()
    }

    pub fn link(
        &self,
        functions: &[Generated],
        entries: &[u32],
        pack: &Pack,
        image: &Image,
    ) -> Result<Vec<u8>, String> {
        if image.bytes.len() > COMPONENT_BYTES {
            return Err(format!("its tables and text need more than {} MiB", COMPONENT_BYTES >> 20));
        }
        self.append(functions, entries, pack, image).map_err(|error| error.to_string())
    }

    fn append(&self, functions: &[Generated], entries: &[u32], pack: &Pack, image: &Image) -> Result<Vec<u8>, Failure> {
        let signatures: IndexSet<_> = functions.iter().map(|function| (&function.params, function.result)).collect();
        let (mut module, mut first_type) = (encoder::Module::new(), 0);
        for payload in Parser::new(0).parse_all(KERNEL) {
            match payload? {
                Payload::TypeSection(reader) => {
                    let mut types = encoder::TypeSection::new();
                    first_type = reader.count();
                    RoundtripReencoder.parse_type_section(&mut types, reader)?;
                    signatures
                        .iter()
                        .for_each(|(params, result)| types.ty().function(params.iter().copied(), [*result]));
                    module.section(&types)
                }
                Payload::FunctionSection(reader) => {
                    let mut section = encoder::FunctionSection::new();
                    RoundtripReencoder.parse_function_section(&mut section, reader)?;
                    for signature in functions
                        .iter()
                        .filter_map(|function| signatures.get_index_of(&(&function.params, function.result)))
                    {
                        section.function(first_type + signature as u32);
                    }
                    module.section(&section)
                }
                Payload::TableSection(_) => {
                    let size = u64::from(self.table_size) + entries.len() as u64;
                    let table = encoder::TableType {
                        element_type: encoder::RefType::FUNCREF,
                        table64: false,
                        minimum: size,
                        maximum: Some(size),
                        shared: false,
                    };
                    module.section(encoder::TableSection::new().table(table))
                }
                Payload::MemorySection(_) => {
                    let minimum = (u64::from(image.address()) + image.bytes.len() as u64).div_ceil(PAGE.into());
                    let memory = encoder::MemoryType {
                        minimum,
                        maximum: None,
                        memory64: false,
                        shared: false,
                        page_size_log2: None,
                    };
                    module.section(encoder::MemorySection::new().memory(memory))
                }
                Payload::GlobalSection(reader) => module.section(&encoder::RawSection {
                    id: encoder::SectionId::Global as u8,
                    data: &KERNEL[reader.range()],
                }),
                Payload::ExportSection(reader) => {
                    let mut exports = encoder::ExportSection::new();
                    for export in reader {
                        let export = export?;
                        if !export.name.starts_with(OP_PREFIX) && !export.name.starts_with("__") {
                            RoundtripReencoder.parse_export(&mut exports, export)?;
                        }
                    }
                    module.section(&exports)
                }
                Payload::ElementSection(reader) => {
                    let mut elements = encoder::ElementSection::new();
                    RoundtripReencoder.parse_element_section(&mut elements, reader)?;
                    module.section(elements.active(
                        None,
                        &ConstExpr::i32_const(self.table_size as i32),
                        Elements::Functions(Cow::Borrowed(entries)),
                    ))
                }
                Payload::CodeSectionStart { .. } => {
                    let mut code = encoder::CodeSection::new();
                    for body in self.bodies(functions) {
                        code.raw(body);
                    }
                    for function in functions {
                        code.raw(&function.body);
                    }
                    module.section(&code)
                }
                Payload::DataSection(reader) => {
                    let mut data = encoder::DataSection::new();
                    RoundtripReencoder.parse_data_section(&mut data, reader)?;
                    data.active(0, &ConstExpr::i32_const(PACK as i32), little_endian(&[*pack]));
                    module.section(data.active(
                        0,
                        &ConstExpr::i32_const(image.address() as i32),
                        image.bytes.iter().copied(),
                    ))
                }
                _ => continue,
            };
        }
        Ok(module.finish())
    }
}

/// Also validates the module.
pub fn componentize(core: &[u8]) -> Result<Vec<u8>, String> {
    let wrap = || {
        let mut resolve = wit_parser::Resolve::default();
        let package = resolve.push_str("pack.wit", tagalong_wit::WORLD)?;
        let world = resolve.select_world(&[package], None)?;
        let mut module = core.to_vec();
        wit_component::embed_component_metadata(&mut module, &resolve, world, wit_component::StringEncoding::UTF8)?;
        wit_component::ComponentEncoder::default().validate(true).module(&module)?.encode()
    };
    wrap().map_err(|error| format!("{error:#}"))
}
