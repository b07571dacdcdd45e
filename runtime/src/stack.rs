//! Gives a pack enough stack. An engine's job may have too little left for wasmtime to stop a runaway guest before the
//! thread overflows.
//!
//! A thread with room keeps its own stack, because a collector such as Boehm's stops a thread wherever it is and scans
//! from there to the top of the stack that it knows.

use std::cell::Cell;
use std::ops::Range;

use corosensei::stack::DefaultStack;

use crate::floats::StandardFloats;
use crate::{Error, Result};

/// Wasmtime lets a guest use 512 KiB. The rest is for the host's own frames, and for compiling.
const ENOUGH_BYTES: usize = 768 << 10;
const SPARE_BYTES: usize = 4 << 20;

thread_local! {
    static OWN_STACK: Range<usize> = system::own_stack();
    /// Kept between calls. Only the pages that have been used are resident.
    static SPARE_STACK: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

/// Runs guest code, or compiles it, with enough stack and in the standard floating-point mode.
#[inline]
pub(crate) fn apart<T>(work: impl FnOnce() -> T) -> Result<T> {
    let floats = StandardFloats::begin();
    let here = (&raw const floats).addr();
    // A fiber runs outside its thread's stack, and how much it has left is unknown.
    if OWN_STACK.with(|own| own.contains(&here) && here - own.start >= ENOUGH_BYTES) {
        Ok(work())
    } else {
        on_spare_stack(work)
    }
}

#[cold]
fn on_spare_stack<T>(work: impl FnOnce() -> T) -> Result<T> {
    let mut stack = match SPARE_STACK.try_with(Cell::take) {
        Ok(Some(spare)) => spare,
        _ => DefaultStack::new(SPARE_BYTES)
            .map_err(|error| Error::new("engine", format!("cannot make a stack for the pack: {error}")))?,
    };
    let _uninterrupted = system::Uninterrupted::begin();
    let result = corosensei::on_stack(&mut stack, work);
    // A thread that is ending keeps nothing.
    _ = SPARE_STACK.try_with(|spare| spare.set(Some(stack)));
    Ok(result)
}

#[cfg(unix)]
mod system {
    use std::ops::Range;
    use std::{mem, ptr};

    #[cfg(any(target_os = "linux", target_os = "android"))]
    pub fn own_stack() -> Range<usize> {
        let (mut low, mut size) = (ptr::null_mut(), 0);
        // SAFETY: the attributes are read and destroyed only once they have been filled in.
        unsafe {
            let mut attributes = mem::zeroed();
            if libc::pthread_getattr_np(libc::pthread_self(), &raw mut attributes) == 0 {
                libc::pthread_attr_getstack(&raw const attributes, &raw mut low, &raw mut size);
                libc::pthread_attr_destroy(&raw mut attributes);
            }
        }
        low.addr()..low.addr() + size
    }

    #[cfg(target_vendor = "apple")]
    pub fn own_stack() -> Range<usize> {
        // SAFETY: both only read the calling thread's record.
        let (high, size) = unsafe {
            let thread = libc::pthread_self();
            (libc::pthread_get_stackaddr_np(thread).addr(), libc::pthread_get_stacksize_np(thread))
        };
        high - size..high
    }

    #[cfg(not(any(target_os = "linux", target_os = "android", target_vendor = "apple")))]
    pub fn own_stack() -> Range<usize> {
        0..0
    }

    /// While this lives, a collector's signal waits. Those that a trap raises still arrive.
    pub struct Uninterrupted(libc::sigset_t);

    impl Uninterrupted {
        pub fn begin() -> Self {
            // SAFETY: both sets are plain data that these calls fill in.
            unsafe {
                let (mut held, mut callers) = (mem::zeroed(), mem::zeroed());
                libc::sigfillset(&raw mut held);
                for trap in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGABRT] {
                    libc::sigdelset(&raw mut held, trap);
                }
                libc::pthread_sigmask(libc::SIG_BLOCK, &raw const held, &raw mut callers);
                Self(callers)
            }
        }
    }

    impl Drop for Uninterrupted {
        fn drop(&mut self) {
            // SAFETY: it gives back the mask that the thread had.
            unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &raw const self.0, ptr::null_mut()) };
        }
    }
}

#[cfg(windows)]
mod system {
    use std::ops::Range;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentThreadStackLimits(low: *mut usize, high: *mut usize);
    }

    pub fn own_stack() -> Range<usize> {
        let (mut low, mut high) = (0, 0);
        // SAFETY: it stores the two limits.
        unsafe { GetCurrentThreadStackLimits(&raw mut low, &raw mut high) };
        low..high
    }

    /// Windows has no signals to hold back.
    pub struct Uninterrupted;

    impl Uninterrupted {
        pub fn begin() -> Self {
            Self
        }
    }
}
