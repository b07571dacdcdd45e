//! Numbers as text.

use alloc::string::String;
use alloc::vec::Vec;

use tagalong_abi::style::{Scale, Style};

/// As JavaScript prints it.
pub fn number(value: f64) -> String {
    ryu_js::Buffer::new().format(value).into()
}

/// The digits that a number prints with. Rounding these, and not its bits, makes 1.005 come out as 1.01.
struct Digits {
    /// The first is not 0.
    all: Vec<u8>,
    /// How many stand before the point. It may be negative, or past the end.
    point: i32,
}

impl Digits {
    fn of(value: f64) -> Self {
        let printed = number(value.abs());
        let mut parts = printed.as_bytes().split(|&byte| byte == b'e');
        let (mantissa, exponent) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let power = exponent.iter().skip(1).fold(0, |power, digit| power * 10 + i32::from(digit - b'0'));
        let digits = || mantissa.iter().copied().filter(u8::is_ascii_digit);
        let zeros = digits().take_while(|&digit| digit == b'0').count();
        let whole = mantissa.iter().take_while(|&&byte| byte != b'.').count() as i32 - zeros as i32;
        let point = if exponent.first() == Some(&b'-') { whole - power } else { whole + power };
        Self { all: digits().skip(zeros).collect(), point }
    }

    fn at(&self, position: i32) -> u8 {
        self.all.get(position as usize).copied().unwrap_or(b'0')
    }

    /// A half goes up. It leaves no zeros at the end.
    fn round(&mut self, decimals: i32) {
        let kept = self.point + decimals;
        let goes_up = self.at(kept) >= b'5';
        self.all.truncate(kept.max(0) as usize);
        while self.all.pop_if(|last| *last == if goes_up { b'9' } else { b'0' }).is_some() {}
        match self.all.last_mut() {
            _ if !goes_up => {}
            Some(last) => *last += 1,
            None => {
                self.all.push(b'1');
                self.point += 1;
            }
        }
    }

    /// Divides by a thousand until it is under a thousand. Gives how many times.
    fn shorten(&mut self) -> i32 {
        let thousands = (self.point - 1).max(0) / 3;
        self.point -= 3 * thousands;
        thousands
    }
}

pub fn styled(value: f64, style: Style) -> String {
    let (mut digits, wanted) = (Digits::of(value), style.decimals.map(i32::from));
    let mut thousands = 0;
    match style.scale {
        Scale::Plain => wanted.into_iter().for_each(|decimals| digits.round(decimals)),
        Scale::Percent => {
            digits.point += 2;
            digits.round(wanted.unwrap_or(0));
        }
        Scale::Short => {
            thousands = digits.shorten();
            digits.round(wanted.unwrap_or(1));
            // Rounding may have made it a thousand again.
            thousands += digits.shorten();
        }
    }
    if digits.all.is_empty() {
        digits.point = 0;
    }
    let is_negative = value < 0.0 && !digits.all.is_empty();
    let mut text = String::from(if is_negative {
        "-"
    } else if style.is_signed {
        "+"
    } else {
        ""
    });
    let first = (digits.point - 1).min(0);
    for position in first..wanted.map_or(digits.point.max(digits.all.len() as i32), |decimals| digits.point + decimals)
    {
        if position == digits.point {
            text.push('.');
        } else if style.is_grouped && position > first && position < digits.point && (digits.point - position) % 3 == 0
        {
            text.push(',');
        }
        text.push(digits.at(position).into());
    }
    match ["", "K", "M", "B", "T"].get(thousands as usize) {
        _ if style.scale == Scale::Percent => text + "%",
        Some(letter) => text + letter,
        None => text + "e" + &number(f64::from(3 * thousands)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_print_as_in_javascript() {
        let printed = [81.0, 0.1 + 0.2, 1e21, 1e20, 1.5e-7, -0.0].map(super::number);
        assert_eq!(printed, ["81", "0.30000000000000004", "1e+21", "100000000000000000000", "1.5e-7", "0"]);
    }
}
