//! The language that the host has picked. It is no part of the state: texts are translated only as a result leaves.

use alloc::vec::Vec;
use core::cell::Cell;

use tagalong_abi::layout::Word;
use tagalong_abi::limits::REPLY_NUMBERS;
use tagalong_abi::message::{self, PSEUDO};
use tagalong_abi::packed::{self, BYTES_PER_NUMBER};

use super::output;
use crate::memory::Global;
use crate::values::telling::{self, Tongue};
use crate::values::text;
use crate::{failure, pack};

static CHOSEN: Global<Cell<Tongue>> = Global(Cell::new(Tongue::AsWritten));

fn is_alike(tag: &[u8], wanted: &[u8]) -> bool {
    let is_same = |(known, given): (&u8, &u8)| known.eq_ignore_ascii_case(given) || (*known, *given) == (b'-', b'_');
    tag.len() == wanted.len() && tag.iter().zip(wanted).all(is_same)
}

/// Gives the tag that was found: `pt` for `pt-BR`, if the pack has only that.
pub fn choose(tag: &str) -> Word {
    let mut wanted = tag.as_bytes();
    let (tongue, found) = loop {
        if wanted.is_empty() && tag.is_empty() {
            break (Tongue::AsWritten, "");
        } else if is_alike(PSEUDO.as_bytes(), wanted) {
            break (Tongue::Pseudo, PSEUDO);
        } else if let Some(known) =
            pack::languages().iter().find(|known| is_alike(pack::text(known.tag).as_bytes(), wanted))
        {
            break (Tongue::Translated(known), pack::text(known.tag));
        }
        let Some(end) = wanted.iter().rposition(|byte| matches!(byte, b'-' | b'_')) else {
            failure::fail("unknown-language", &["there is no language called `", tag, "`"]);
            return 0;
        };
        wanted = &wanted[..end];
    };
    CHOSEN.set(tongue);
    text::lend(found)
}

/// Replaces each text in the result that has a recipe. Limits have been checked by now, so a call fails alike in
/// every language.
pub fn translate_result() {
    let positions = output::take_recipes();
    let Some(&first) = positions.first() else { return };
    let tail = output::numbers()[first as usize..].to_vec();
    output::truncate(first);
    let mut copied = 0;
    for position in positions.into_iter().map(|position| (position - first) as usize) {
        tail[copied..position].iter().copied().for_each(output::push);
        let length = tail[position] as usize;
        copied = position + 1 + length.div_ceil(BYTES_PER_NUMBER);
        let whole: Vec<u8> = packed::unpack_bytes(&tail[position + 1..copied], length).collect();
        let told = (output::length() <= REPLY_NUMBERS).then(|| telling::tell(&whole, CHOSEN.get())).flatten();
        output::put_bytes(told.as_deref().unwrap_or(message::split(&whole).0));
    }
    tail[copied..].iter().copied().for_each(output::push);
}
