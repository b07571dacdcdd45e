/// A static that only the guest's one thread sees. What changes in it is a `Cell` or a `RefCell`, so nothing aliases.
pub struct Global<T>(pub T);

// SAFETY: a guest has no threads, and no import by which to start one. On other targets the kernel is only linted, and
// its unit tests use no static.
unsafe impl<T> Sync for Global<T> {}

impl<T> core::ops::Deref for Global<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}
