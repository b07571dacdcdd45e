//! Makes one function of many that the kernel enters, where they differ only in their constants. So a thousand
//! thresholds of one shape are a thousand rows of data, and each still has its own line to blame.

use indexmap::{IndexMap, IndexSet};
use tagalong_abi::descriptor::Entry;
use tagalong_abi::layout::{WORD, Word};
use wasm_encoder::{InstructionSink, MemArg};
use wasmparser::{BinaryReader, FunctionBody, Operator};

use super::image::Image;
use super::link::Generated;
use super::writer::{half_at, word_at};

/// With fewer, each is left to be as quick as it can be.
const FEWEST_MERGED: usize = 8;
/// An entry's second parameter is the entry itself. A merged function turns that into the address of its row.
const ROW: u32 = 1;

/// An instruction with a number in it that can come from a row instead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Varying {
    I32Const,
    I64Const,
    F64Const,
    I64Load,
    F64Load,
    I32Load8U,
}

#[derive(PartialEq, Eq, Hash)]
enum Piece<'a> {
    Fixed(&'a [u8]),
    Varying(Varying),
}

/// A body without its numbers. It starts with its locals.
type Shape<'a> = Vec<Piece<'a>>;

fn varying(operator: &Operator) -> Option<(Varying, Word)> {
    Some(match *operator {
        Operator::I32Const { value } => (Varying::I32Const, value.into()),
        Operator::I64Const { value } => (Varying::I64Const, value),
        Operator::F64Const { value } => (Varying::F64Const, value.bits() as Word),
        Operator::I64Load { memarg } => (Varying::I64Load, memarg.offset as Word),
        Operator::F64Load { memarg } => (Varying::F64Load, memarg.offset as Word),
        Operator::I32Load8U { memarg } => (Varying::I32Load8U, memarg.offset as Word),
        _ => return None,
    })
}

fn split(body: &[u8]) -> wasmparser::Result<(Shape<'_>, Vec<Word>)> {
    let mut operators = FunctionBody::new(BinaryReader::new(body, 0)).get_operators_reader()?;
    let mut fixed_from = operators.original_position();
    let (mut shape, mut numbers) = (vec![Piece::Fixed(&body[..fixed_from])], Vec::new());
    while !operators.eof() {
        let (operator, start) = operators.read_with_offset()?;
        if let Some((kind, number)) = varying(&operator) {
            shape.extend([Piece::Fixed(&body[fixed_from..start]), Piece::Varying(kind)]);
            numbers.push(number);
            fixed_from = operators.original_position();
        }
    }
    shape.push(Piece::Fixed(&body[fixed_from..]));
    Ok((shape, numbers))
}

/// Takes each function with its entry. Gives the functions that remain, each with the entries that lead to it.
pub fn merge(functions: &[(Entry, Generated)], image: &mut Image) -> wasmparser::Result<Vec<(Vec<Entry>, Generated)>> {
    let mut groups: IndexMap<Shape, Vec<(usize, Vec<Word>)>> = IndexMap::new();
    for (position, (_, function)) in functions.iter().enumerate() {
        let (shape, numbers) = split(&function.body)?;
        groups.entry(shape).or_default().push((position, numbers));
    }

    let mut merged = Vec::new();
    for (shape, members) in groups {
        let entries: Vec<Entry> = members.iter().map(|(position, _)| functions[*position].0).collect();
        let first = &functions[members[0].0].1;
        if members.iter().all(|(_, numbers)| *numbers == members[0].1) {
            merged.push((entries, first.clone()));
        } else if members.len() >= FEWEST_MERGED && is_dense(&entries) {
            let rows: Vec<&[Word]> = members.iter().map(|(_, numbers)| &numbers[..]).collect();
            let body = shared_body(&shape, &rows, &entries, image);
            merged.push((entries, Generated { body, ..first.clone() }));
        } else {
            merged.extend(
                members.iter().map(|(position, _)| (vec![functions[*position].0], functions[*position].1.clone())),
            );
        }
    }
    Ok(merged)
}

/// Whether a table from the first entry to the last is smaller than the code that it saves.
fn is_dense(ascending: &[Entry]) -> bool {
    ((ascending[ascending.len() - 1] - ascending[0]) as usize) < 64 * ascending.len()
}

fn shared_body(shape: &Shape, rows: &[&[Word]], entries: &[Entry], image: &mut Image) -> Vec<u8> {
    let (mut columns, mut code) = (IndexSet::<Vec<Word>>::new(), Vec::new());
    let mut holes = 0..;
    for piece in &shape[1..] {
        match piece {
            Piece::Fixed(bytes) => code.extend_from_slice(bytes),
            Piece::Varying(kind) => {
                let hole = holes.next().unwrap_or_default();
                let column: Vec<Word> = rows.iter().map(|row| row[hole]).collect();
                if column.iter().all(|&number| number == column[0]) {
                    write_fixed(&mut InstructionSink::new(&mut code), *kind, column[0]);
                } else {
                    write_looked_up(
                        &mut InstructionSink::new(&mut code),
                        *kind,
                        columns.insert_full(column).0 as u32 * WORD,
                    );
                }
            }
        }
    }

    let mut addresses = vec![0u32; (entries[entries.len() - 1] - entries[0]) as usize + 1];
    for (row, entry) in entries.iter().enumerate() {
        let words: Vec<Word> = columns.iter().map(|column| column[row]).collect();
        addresses[(entry - entries[0]) as usize] = image.words(&words).address;
    }
    let mut body = if let Piece::Fixed(locals) = shape[0] { locals.to_vec() } else { Vec::new() };
    let mut start = InstructionSink::new(&mut body);
    start.local_get(ROW).i32_const(entries[0] as i32).i32_sub().i32_const(2).i32_shl();
    start.i32_load(half_at(image.array(&addresses).address)).local_set(ROW);
    body.extend(code);
    body
}

fn write_fixed(code: &mut InstructionSink, kind: Varying, number: Word) {
    let at = word_at(number as u32);
    match kind {
        Varying::I32Const => code.i32_const(number as i32),
        Varying::I64Const => code.i64_const(number),
        Varying::F64Const => code.f64_const(f64::from_bits(number as u64).into()),
        Varying::I64Load => code.i64_load(at),
        Varying::F64Load => code.f64_load(at),
        Varying::I32Load8U => code.i32_load8_u(MemArg { align: 0, ..at }),
    };
}

fn write_looked_up(code: &mut InstructionSink, kind: Varying, offset: u32) {
    code.local_get(ROW);
    match kind {
        Varying::I32Const => _ = code.i32_load(half_at(offset)),
        Varying::I64Const => _ = code.i64_load(word_at(offset)),
        Varying::F64Const => _ = code.f64_load(word_at(offset)),
        Varying::I64Load | Varying::F64Load | Varying::I32Load8U => {
            code.i32_load(half_at(offset)).i32_add();
            write_fixed(code, kind, 0);
        }
    }
}
