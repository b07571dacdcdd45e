//! Arithmetic as on paper: a float's result becomes the short decimal that only its rounding error keeps it from being.
//!
//! The compiler folds constants with [`tidy`], and generates the same steps as code, so both give the same bits.

/// As a share of an operation's size. Two operands and a result are each off by at most 2^-53 of themselves.
pub const TOLERANCE: f64 = 1.0 / (1u64 << 51) as f64;

/// A float holds nearly 16. With two to spare, a result such as a third is seldom near a short decimal by chance.
const DIGITS: i32 = 14;

/// The powers of ten that a float holds exactly.
pub const SCALES: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// Adding this and taking it away rounds to eighths. [`tidy`] changes no number that survives that, so generated code
/// skips it for them: such a number is a short decimal itself, or is further from one than the tolerance.
pub const EIGHTHS_ROUNDER: f64 = (3u64 << 48) as f64;
pub const EXPONENT_SHIFT: u32 = 52;
pub const EXPONENT_MASK: u64 = 0x7ff;

/// How many decimal places a short decimal has, for sizes with these exponent bits. Large sizes have none.
pub fn places(exponent_bits: u64) -> Option<usize> {
    // 78913 / 2^18 is log10(2), closely enough for every exponent.
    let power_of_ten = ((exponent_bits as i32 - 1023) * 78_913) >> 18;
    let places = usize::try_from(DIGITS - 1 - power_of_ten).ok()?;
    Some(places.min(SCALES.len() - 1))
}

/// Takes the rounding error out of `result`. `size` is the magnitude that the error is in proportion to.
pub fn tidy(result: f64, size: f64) -> f64 {
    // A float this large has no fraction, so adding it rounds to a whole number, ties to even.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let Some(places) = places(size.to_bits() >> EXPONENT_SHIFT & EXPONENT_MASK) else { return result };
    let short = (result * SCALES[places] + ROUNDER - ROUNDER) / SCALES[places];
    if (short - result).abs() <= size * TOLERANCE { short } else { result }
}

/// For a product, quotient, power or root.
pub fn tidy_product(result: f64) -> f64 {
    tidy(result, result.abs())
}

pub fn sum(a: f64, b: f64) -> f64 {
    tidy(a + b, a.abs() + b.abs())
}

/// The remainder with the divisor's sign, given the one with the dividend's.
pub fn remainder(a: f64, b: f64, truncated: f64) -> f64 {
    let has_other_sign = truncated != 0.0 && (truncated < 0.0) != (b < 0.0);
    let floored = if has_other_sign { truncated + b } else { truncated };
    let tidied = tidy(floored, a.abs() + b.abs());
    if tidied.abs() >= b.abs() { 0.0 } else { tidied }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_cents_are_ten_thousand() {
        assert_eq!((0..1_000_000).fold(0.0, |total, _| sum(total, 0.01)), 10_000.0);
        assert_eq!((0..1_000_000).fold(10_000.0, |total, _| sum(total, -0.01)), 0.0);
    }

    #[test]
    fn what_is_no_short_decimal_is_left_alone() {
        for number in [1.0 / 3.0, 0.500_000_000_000_01, 9_007_199_254_740_991.0, 1e300, 5e-324, 1.5e-30] {
            assert_eq!(tidy_product(number), number);
        }
    }

    #[test]
    fn what_survives_rounding_to_eighths_is_tidy_at_any_size() {
        let mut survivors = 0;
        for seed in 0..200_000 {
            let bits = crate::hash::mix(seed);
            let number = (bits as i64 >> (seed % 62)) as f64 / f64::from(1 << (seed % 5));
            let size = number.abs() * (1.0 + (bits % 1000) as f64 * 10f64.powi((seed % 13) as i32 - 3));
            if number + EIGHTHS_ROUNDER - EIGHTHS_ROUNDER == number {
                survivors += 1;
                assert_eq!(tidy(number, size), number);
            }
        }
        assert!(survivors > 100_000);
    }

    #[test]
    fn a_remainder_has_the_divisors_sign() {
        let cases = [(5.5, 2.0), (-5.5, 2.0), (5.5, -2.0), (-4.0, 2.0), (0.3, 0.1), (0.7, 0.2)];
        assert_eq!(cases.map(|(a, b)| remainder(a, b, a % b)), [1.5, 0.5, -0.5, 0.0, 0.0, 0.1]);
    }
}
