//! What can be learnt from the IR as a whole.

pub mod calls;
pub mod circles;
pub mod wake;
pub mod wall;
