//! What one world may use. Past a limit a call fails alike on every host, before memory can run out.

/// The largest `int`; the smallest is its negation.
pub const INT: i64 = (1 << 53) - 1;
/// Loop turns, rule runs and checks of conditions in one transaction.
pub const STEPS: i32 = 10_000_000;
/// Steps in all the transactions of one `advance`.
pub const ADVANCE_STEPS: u64 = 100_000_000;
/// Reading or copying this many bytes costs a step.
pub const BYTES_PER_STEP: usize = 256;
/// Changes to the state in one transaction.
pub const WRITES: u32 = 4_000_000;
/// Bytes of text, lists and queued work that one transaction may make.
pub const SCRATCH_BYTES: u32 = 128 << 20;
/// Bytes of actors, stats and timers in a world.
pub const STATE_BYTES: u32 = 128 << 20;
pub const SAVE_BYTES: usize = 256 << 20;
pub const LIST_ITEMS: u32 = 1_000_000;
pub const TEXT_BYTES: u32 = 1 << 20;
pub const NAME_BYTES: usize = 256;
/// Numbers in one packed request.
pub const REQUEST_NUMBERS: usize = 1 << 20;
/// Numbers in the result of one call.
pub const RESULT_NUMBERS: u32 = 2 << 20;
/// Numbers in a packed reply, after which its remaining calls are not made.
pub const REPLY_NUMBERS: u32 = 16 << 20;
/// Actors that one call may despawn.
pub const DESPAWNS: usize = 1_000_000;
pub const ADD_ONS: usize = 500;
/// Keys of one stat.
pub const KEYS: usize = 3;
