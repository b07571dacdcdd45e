//! Numbers as a language writes and counts them.

use alloc::vec::Vec;

use tagalong_abi::descriptor::{Language, Relation, Slice};
use tagalong_abi::message::operand;
use tagalong_abi::style::{Scale, Style};

use crate::digits;
use crate::memory::array;

/// How ICU shows a number unless it is told otherwise, with as few of these decimals as will do.
pub const USUAL: Style = Style { is_signed: false, is_grouped: true, decimals: Some(3), scale: Scale::Plain };

/// A printed number, in its parts.
pub struct Numeral<'a> {
    sign: &'a [u8],
    whole: &'a [u8],
    decimals: &'a [u8],
    suffix: &'a [u8],
    is_grouped: bool,
}

fn take<'a>(text: &mut &'a [u8], is_wanted: fn(&u8) -> bool) -> &'a [u8] {
    let length = text.iter().take_while(|byte| is_wanted(byte)).count();
    text.split_off(..length).unwrap_or_default()
}

impl<'a> Numeral<'a> {
    pub fn read(mut text: &'a [u8]) -> Self {
        let sign = take(&mut text, |byte| matches!(byte, b'+' | b'-'));
        let whole = take(&mut text, |byte| byte.is_ascii_digit() || *byte == b',');
        take(&mut text, |byte| *byte == b'.');
        let decimals = take(&mut text, u8::is_ascii_digit);
        Self { sign, whole, decimals, suffix: text, is_grouped: whole.contains(&b',') }
    }

    /// Drops zeros from the end of the decimals, down to so many.
    pub fn trimmed(mut self, fewest: usize) -> Self {
        while let [earlier @ .., b'0'] = self.decimals
            && earlier.len() >= fewest
        {
            self.decimals = earlier;
        }
        self
    }

    pub fn write(&self, language: &Language, into: &mut Vec<u8>) {
        into.extend_from_slice(match self.sign {
            b"-" => array(language.minus),
            b"+" => array(language.plus),
            none => none,
        });
        let mut left = self.whole.iter().filter(|byte| byte.is_ascii_digit()).count() as u32;
        let is_grouped = self.is_grouped && left >= language.last_group + language.least_first_group;
        for &digit in self.whole.iter().filter(|byte| byte.is_ascii_digit()) {
            into.push(digit);
            left -= 1;
            let beyond_last_group = left.checked_sub(language.last_group).filter(|_| is_grouped && left > 0);
            if beyond_last_group.is_some_and(|digits| digits.is_multiple_of(language.other_groups)) {
                into.extend_from_slice(array(language.group_separator));
            }
        }
        if !self.decimals.is_empty() {
            into.extend_from_slice(array(language.decimal_separator));
        }
        into.extend_from_slice(self.decimals);
        into.extend_from_slice(self.suffix);
    }
}

/// No rule looks further left than these digits, except to see that a number is large.
fn value_of(digits: &[u8]) -> u64 {
    const LARGE: u64 = 1_000_000_000_000;
    let digits = digits.iter().filter(|byte| byte.is_ascii_digit());
    digits.fold(0, |value, digit| match value * 10 + u64::from(digit - b'0') {
        value @ ..LARGE => value,
        value => LARGE + value % LARGE,
    })
}

/// The plural category that these rules give a number, unless it is `other`.
pub fn category(rules: Slice, number: f64) -> Option<u32> {
    let printed = digits::styled(number, USUAL);
    let numeral = Numeral::read(printed.as_bytes()).trimmed(0);
    let mut all_hold = true;
    for relation in array::<Relation>(rules) {
        let value = match relation.operand {
            operand::WHOLE if !numeral.decimals.is_empty() => None,
            operand::WHOLE | operand::INTEGER_PART => Some(value_of(numeral.whole)),
            operand::DECIMAL_COUNT => Some(numeral.decimals.len() as u64),
            operand::DECIMALS => Some(value_of(numeral.decimals)),
            _ => Some(0),
        };
        let is_within = value.is_some_and(|value| {
            let value = value.checked_rem(relation.modulus.into()).unwrap_or(value);
            array::<[u32; 2]>(relation.ranges).iter().any(|&[low, high]| (low.into()..=high.into()).contains(&value))
        });
        all_hold &= is_within != (relation.is_negated != 0);
        if relation.is_last != 0 && core::mem::replace(&mut all_hold, true) {
            return Some(relation.category);
        }
    }
    None
}
