//! The canonical ABI of `packed`, by hand. The reply stays where it was written, until the next call, so there is no
//! copy to make and no post-return function for a host to call.

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use super::packed;
use crate::failure::Error;
use crate::memory::{Global, address_of};

/// `result<list<f64>, error>`: the case, then the address and length of the list, or of each of two strings.
static RESULT: Global<Cell<[u32; 5]>> = Global(Cell::new([0; 5]));
static REFUSAL: Global<RefCell<Option<Error>>> = Global(RefCell::new(None));

fn span<T>(items: &[T]) -> [u32; 2] {
    [address_of(items.as_ptr()), items.len() as u32]
}

/// # Safety
/// `calls` is from `cabi_realloc`, and holds `length` numbers.
#[cfg_attr(target_arch = "wasm32", unsafe(export_name = "tagalong:pack/packed@1.0.0#run"))]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
unsafe extern "C" fn run(calls: *mut f64, length: usize) -> *const u32 {
    answer(packed::run(&unsafe { Vec::from_raw_parts(calls, length, length) }))
}

#[cfg_attr(target_arch = "wasm32", unsafe(export_name = "tagalong:pack/packed@1.0.0#run-short"))]
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
extern "C" fn run_short(length: usize, a: f64, b: f64, c: f64, d: f64, e: f64, f: f64) -> *const u32 {
    answer(
        [a, b, c, d, e, f]
            .get(..length)
            .map_or_else(|| Err(Error::new("malformed-buffer", &["`run-short` takes at most 6 numbers"])), packed::run),
    )
}

fn answer(reply: Result<&[f64], Error>) -> *const u32 {
    let (case, [a, b], [c, d]) = match reply {
        Ok(reply) => (0, span(reply), [0; 2]),
        Err(error) => {
            let mut kept = REFUSAL.borrow_mut();
            let error = kept.insert(error);
            (1, span(error.code.as_bytes()), span(error.message.as_bytes()))
        }
    };
    RESULT.set([case, a, b, c, d]);
    RESULT.as_ptr().cast()
}
