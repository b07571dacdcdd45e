//! Tells a text in a language, from its recipe. A recipe may come from a save, so nothing in it is trusted.

use alloc::vec::Vec;

use tagalong_abi::descriptor::{Language, Slice};
use tagalong_abi::hash;
use tagalong_abi::limits::TEXT_BYTES;
use tagalong_abi::message::{self, MOST_DEPTH, code, key, kind};
use tagalong_abi::style::Style;

use super::numerals::{self, Numeral, USUAL};
use crate::memory::array;
use crate::{digits, pack};

/// A translation may be longer than its source, which has a limit of its own.
const LONGEST: usize = 4 * TEXT_BYTES as usize;

#[derive(Clone, Copy)]
pub enum Tongue {
    AsWritten,
    Pseudo,
    Translated(&'static Language),
}

/// A message's source, from its pattern.
pub fn source(pattern: &[u8], arguments: &[u8]) -> Vec<u8> {
    let mut teller = Teller { tongue: Tongue::AsWritten, told: Vec::new(), depth: 0, texts_left: usize::MAX };
    teller.pattern(Bytes(pattern), Filling { arguments, language: None, pound: 0.0 });
    teller.told
}

/// Gives `None` where the source will have to do.
pub fn tell(text: &[u8], tongue: Tongue) -> Option<Vec<u8>> {
    // A pattern may repeat an argument that repeats its own, so the work needs a bound.
    let mut teller = Teller { tongue, told: Vec::new(), depth: 0, texts_left: 64 + text.len() };
    teller.text(text)?;
    core::str::from_utf8(&teller.told).is_ok().then_some(teller.told)
}

/// Bytes still to be read.
#[derive(Clone, Copy)]
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn half(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn word(&mut self) -> Option<u64> {
        self.take().map(u64::from_le_bytes)
    }

    /// A length, and that many bytes.
    fn counted(&mut self) -> Option<Self> {
        let length = self.half()?;
        self.0.split_off(..length as usize).map(Self)
    }

    fn argument(&mut self) -> Option<(u32, u8, &'a [u8])> {
        Some((self.half()?, self.take::<1>()?[0], self.counted()?.0))
    }

    /// The pattern of the arm with this selector, or with `None` the last one.
    fn arm(mut self, wanted: Option<u64>) -> Option<Self> {
        loop {
            let (selector, pattern) = (self.word()?, self.counted()?);
            if wanted.map_or(self.0.is_empty(), |wanted| wanted == selector) {
                return Some(pattern);
            }
        }
    }
}

/// What a pattern is filled with.
#[derive(Clone, Copy)]
struct Filling<'a> {
    arguments: &'a [u8],
    /// `None` for a source's pattern, whose numbers stay as they are written.
    language: Option<&'static Language>,
    pound: f64,
}

impl<'a> Filling<'a> {
    fn find(&self, name: u32, wanted: u8) -> Option<&'a [u8]> {
        let mut arguments = Bytes(self.arguments);
        core::iter::from_fn(|| arguments.argument())
            .find(|found| (found.0, found.1) == (name, wanted))
            .map(|found| found.2)
    }

    fn number(&self, name: u32) -> Option<f64> {
        Bytes(self.find(name, kind::NUMBER)?).word().map(f64::from_bits).filter(|number| number.is_finite())
    }
}

struct Teller {
    tongue: Tongue,
    told: Vec<u8>,
    depth: u8,
    texts_left: usize,
}

impl Teller {
    fn text(&mut self, text: &[u8]) -> Option<()> {
        self.texts_left = self.texts_left.checked_sub(1).filter(|_| self.told.len() <= LONGEST)?;
        let ((source, recipe), start) = (message::split(text), self.told.len());
        self.depth += 1;
        if matches!(self.tongue, Tongue::AsWritten) || self.depth > MOST_DEPTH || self.recipe(source, recipe).is_none()
        {
            self.told.truncate(start);
            self.told.extend_from_slice(source);
        }
        self.depth -= 1;
        Some(())
    }

    /// Gives `None` if the message is gone, or needs an argument that an older recipe lacks.
    fn recipe(&mut self, source: &[u8], recipe: &[u8]) -> Option<()> {
        let (mut recipe, catalogue) = (Bytes(recipe.get(1..)?), pack::catalogue());
        let language = if let Tongue::Translated(language) = self.tongue { Some(language) } else { None };
        let position = match recipe.word()? {
            key::JOINED => return core::iter::from_fn(|| recipe.argument()).try_for_each(|part| self.text(part.2)),
            key::NUMERAL => return language.map(|language| Numeral::read(source).write(language, &mut self.told)),
            key => array::<u64>(catalogue.keys).binary_search(&key).ok()?,
        };
        let pattern_among = |patterns: Slice| {
            array::<Slice>(patterns).get(position).filter(|found| found.length > 0).map(|&found| Bytes(array(found)))
        };
        let filling = Filling { arguments: recipe.0, language, pound: 0.0 };
        match language.map(|language| pattern_among(language.patterns)) {
            Some(Some(translation)) => self.pattern(translation, filling),
            Some(None) => self.pattern(pattern_among(catalogue.sources)?, Filling { language: None, ..filling }),
            None => {
                self.told.push(b'[');
                self.pattern(pattern_among(catalogue.sources)?, filling)?;
                self.told.push(b']');
                Some(())
            }
        }
    }

    fn pattern(&mut self, mut pattern: Bytes, filling: Filling) -> Option<()> {
        let (mut letters, mut in_markup) = (0usize, false);
        loop {
            let plain = pattern.0.split_off(..pattern.0.iter().take_while(|&&byte| byte < code::FIRST).count())?;
            match self.tongue {
                Tongue::Pseudo => letters += self.disguise(plain, &mut in_markup),
                _ => self.told.extend_from_slice(plain),
            }
            let Some([code]) = pattern.take() else { break };
            self.placeholder(code, &mut pattern, filling)?;
        }
        // German and Russian are often this much longer than English.
        self.told.resize(self.told.len() + (letters * 2).div_ceil(5), b'~');
        Some(())
    }

    fn placeholder(&mut self, code: u8, pattern: &mut Bytes, filling: Filling) -> Option<()> {
        if code == code::POUND {
            self.number(filling.pound, USUAL, 0, filling.language);
            return Some(());
        }
        let name = pattern.half()?;
        let is_none = filling.find(name, kind::NONE).is_some();
        match code {
            code::SHOW if is_none => {}
            code::SHOW => match (filling.number(name), filling.language) {
                (None, _) => self.text(filling.find(name, kind::TEXT)?)?,
                (Some(number), None) => self.told.extend_from_slice(digits::number(number).as_bytes()),
                (Some(number), language) => self.number(number, Style { decimals: None, ..USUAL }, 0, language),
            },
            code::NUMBER => {
                let (style, [fewest]) = (Style::from_word(pattern.half()?.into()), pattern.take()?);
                if !is_none {
                    self.number(filling.number(name)?, style, fewest, filling.language);
                }
            }
            code::SELECT => {
                let arms = pattern.counted()?;
                let chosen =
                    filling.find(name, kind::NAME).or(filling.find(name, kind::TEXT)).or(is_none.then_some(b""))?;
                self.pattern(arms.arm(Some(hash::bytes(message::split(chosen).0))).or(arms.arm(None))?, filling)?;
            }
            _ => {
                let (offset, arms, language) = (pattern.half()? as i32, pattern.counted()?, filling.language?);
                let number = filling.number(name).or(is_none.then_some(0.0))?;
                let pound = number - f64::from(offset);
                let rules = if code == code::ORDINAL { language.ordinals } else { language.cardinals };
                let by_category = || arms.arm(Some(message::category_selector(numerals::category(rules, pound)?)));
                let arm = arms.arm(Some(number.to_bits())).or_else(by_category).or(arms.arm(None))?;
                self.pattern(arm, Filling { pound, ..filling })?;
            }
        }
        Some(())
    }

    fn number(&mut self, number: f64, style: Style, fewest_decimals: u8, language: Option<&Language>) {
        let printed = digits::styled(number, style);
        match language {
            Some(language) => {
                Numeral::read(printed.as_bytes()).trimmed(fewest_decimals.into()).write(language, &mut self.told)
            }
            None => self.told.extend_from_slice(printed.as_bytes()),
        }
    }

    /// Puts accents on vowels, but not in an engine's `<tags>` or `[tags]`. Gives how many characters a player sees.
    fn disguise(&mut self, plain: &[u8], in_markup: &mut bool) -> usize {
        let mut seen = 0;
        for &byte in plain {
            *in_markup |= matches!(byte, b'<' | b'[');
            match b"aeiouAEIOU".iter().position(|&vowel| vowel == byte).filter(|_| !*in_markup) {
                Some(vowel) => self.told.extend_from_slice(&"áéíóúÁÉÍÓÚ".as_bytes()[2 * vowel..][..2]),
                None => self.told.push(byte),
            }
            seen += usize::from(!*in_markup && byte & 0xc0 != 0x80);
            *in_markup &= !matches!(byte, b'>' | b']');
        }
        seen
    }
}
