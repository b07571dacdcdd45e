//! Numbers as text.

use alloc::string::String;

/// As JavaScript prints it.
pub fn number(value: f64) -> String {
    ryu_js::Buffer::new().format(value).into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_print_as_in_javascript() {
        let printed = [81.0, 0.1 + 0.2, 1e21, 1e20, 1.5e-7, -0.0].map(super::number);
        assert_eq!(printed, ["81", "0.30000000000000004", "1e+21", "100000000000000000000", "1.5e-7", "0"]);
    }
}
