//! The floating-point mode of the thread that calls a pack.

/// While this lives, the thread rounds to nearest, keeps tiny numbers and raises no exception, as WebAssembly requires.
/// Engines and audio libraries change all three.
pub struct StandardFloats {
    callers: mode::Mode,
}

impl StandardFloats {
    #[inline]
    #[must_use]
    pub fn begin() -> Self {
        let callers = mode::read();
        if !mode::is_standard(callers) {
            mode::write(mode::STANDARD);
        }
        Self { callers }
    }
}

impl Drop for StandardFloats {
    #[inline]
    fn drop(&mut self) {
        if !mode::is_standard(self.callers) {
            mode::write(self.callers);
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "x86"))]
mod mode {
    use std::arch::asm;

    /// The register MXCSR.
    pub type Mode = u32;
    pub const STANDARD: Mode = 0x1f80;
    /// These only record what has happened.
    const STATUS_BITS: Mode = 0x3f;

    #[inline]
    pub fn is_standard(mode: Mode) -> bool {
        mode & !STATUS_BITS == STANDARD
    }

    #[inline]
    pub fn read() -> Mode {
        let mut mode = 0;
        // SAFETY: it stores four bytes in `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode
    }

    #[inline]
    pub fn write(mode: Mode) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the caller already had.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod mode {
    use std::arch::asm;

    /// The register FPCR.
    pub type Mode = u64;
    pub const STANDARD: Mode = 0;

    #[inline]
    pub fn is_standard(mode: Mode) -> bool {
        mode == STANDARD
    }

    #[inline]
    pub fn read() -> Mode {
        let mode;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack, preserves_flags)) };
        mode
    }

    #[inline]
    pub fn write(mode: Mode) {
        // SAFETY: the mode is the one that Rust assumes, or the one that the caller already had.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

/// On other processors the thread's mode is taken to be the standard one.
#[cfg(not(any(target_arch = "x86_64", target_arch = "x86", target_arch = "aarch64")))]
mod mode {
    pub type Mode = ();
    pub const STANDARD: Mode = ();

    pub fn is_standard((): Mode) -> bool {
        true
    }

    pub fn read() -> Mode {}

    pub fn write((): Mode) {}
}
