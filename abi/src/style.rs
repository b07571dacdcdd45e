//! How a number is shown in a text.

use crate::layout::Word;

pub const MOST_DECIMALS: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub is_signed: bool,
    pub is_grouped: bool,
    pub decimals: Option<u8>,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Plain,
    Percent,
    Short,
}

impl Style {
    /// A byte for each field.
    pub fn word(self) -> Word {
        let decimals = self.decimals.unwrap_or(u8::MAX);
        u32::from_le_bytes([self.is_signed.into(), self.is_grouped.into(), decimals, self.scale as u8]).into()
    }

    pub fn from_word(word: Word) -> Self {
        let [signed, grouped, decimals, scale] = (word as u32).to_le_bytes();
        let scale =
            [Scale::Percent, Scale::Short].into_iter().find(|&known| known as u8 == scale).unwrap_or(Scale::Plain);
        Self {
            is_signed: signed != 0,
            is_grouped: grouped != 0,
            decimals: (decimals != u8::MAX).then_some(decimals),
            scale,
        }
    }
}
