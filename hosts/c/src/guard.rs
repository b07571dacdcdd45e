//! Keeps panics and bad pointers from crossing into C, and the caller's floating-point mode from crossing into Rust.

use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tagalong_runtime::{Error, Result, StandardFloats};

thread_local! {
    /// The last failure's code and message.
    pub static LAST: RefCell<(CString, CString)> = RefCell::default();
}

/// What a function gives to say that it failed.
pub trait Failed {
    const FAILED: Self;
}

impl Failed for bool {
    const FAILED: Self = false;
}

impl<T> Failed for *const T {
    const FAILED: Self = std::ptr::null();
}

impl<T> Failed for Option<T> {
    const FAILED: Self = None;
}

pub fn guarded<T: Failed>(work: impl FnOnce() -> Result<T>) -> T {
    let _floats = StandardFloats::begin();
    let result = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new("internal", "a fault inside libtagalong")));
    result.unwrap_or_else(|error| {
        _ = LAST.try_with(|last| last.replace((c_text(&error.code), c_text(&error.message))));
        T::FAILED
    })
}

pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::new("bad-argument", format!("`{name}` is NULL")))
}

/// # Safety
/// `start` is NULL, or points to `length` items.
pub unsafe fn slice<'a, T>(start: *const T, length: usize) -> Result<&'a [T]> {
    match (length, start.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => required(None, "the buffer"),
        _ => Ok(unsafe { std::slice::from_raw_parts(start, length) }),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        assert!(!super::guarded::<bool>(|| panic!("on purpose")));
        assert_eq!(super::LAST.with_borrow(|last| last.0.clone()).as_c_str(), c"internal");
    }
}
