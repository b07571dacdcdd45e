//! Wasmtime, set up to be a good guest in another's process.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use wasmtime::component::Component;
use wasmtime::{Cache, CacheConfig, Config};

use crate::{Error, Options, Result};

pub(crate) const CLOCK_TICK: Duration = Duration::from_millis(50);

/// Where address space is scarce, a world reserves at most this much more than it uses.
const MOST_SPARE_BYTES: usize = 64 << 20;
const GUARD_BYTES: u64 = 64 << 10;

/// How many forks lie between the first process and this one. A child has none of its parent's threads.
static FORKS: AtomicU32 = AtomicU32::new(0);

pub(crate) struct Engine {
    pub wasmtime: wasmtime::Engine,
    /// What `FORKS` was when the clock's thread was started.
    clock_forks: AtomicU32,
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::new("engine", format!("cannot set up WebAssembly: {error:#}"))
}

/// Reserving all 4 GiB that a pack can address spares machine code its bounds checks.
fn reserves_everything(options: &Options) -> bool {
    !options.no_jit && options.memory_bytes >= Options::default().memory_bytes && system::has_address_space_to_spare()
}

impl Engine {
    pub fn for_options(options: &Options) -> Result<Arc<Self>> {
        static USUAL: LazyLock<Result<Arc<Engine>>> = LazyLock::new(|| Engine::new(&Options::default()));
        if options.cache.is_none() && reserves_everything(options) { USUAL.clone() } else { Self::new(options) }
    }

    fn new(options: &Options) -> Result<Arc<Self>> {
        system::prepare_for_threads();
        let wasmtime = config(options).and_then(|config| wasmtime::Engine::new(&config)).map_err(failure)?;
        Ok(Arc::new(Self { wasmtime, clock_forks: AtomicU32::new(u32::MAX) }))
    }

    /// Compiles on threads of its own. Rayon's global ones would stay for good, and be missing after a fork.
    pub fn compile(&self, component: &[u8]) -> Result<wasmtime::Result<Component>> {
        let threads = rayon::ThreadPoolBuilder::new().build().map_err(failure)?;
        Ok(threads.install(|| Component::from_binary(&self.wasmtime, component)))
    }

    /// Call it before guest code runs, or the time limit may not hold.
    #[inline]
    pub fn keep_time(&self) -> Result<()> {
        let forks = FORKS.load(Ordering::Relaxed);
        if self.clock_forks.load(Ordering::Relaxed) == forks { Ok(()) } else { self.start_clock(forks) }
    }

    #[cold]
    fn start_clock(&self, forks: u32) -> Result<()> {
        let before = self.clock_forks.swap(forks, Ordering::Relaxed);
        if before == forks {
            return Ok(());
        }
        let watched = self.wasmtime.weak();
        let tick = move || {
            while watched.upgrade().inspect(wasmtime::Engine::increment_epoch).is_some() {
                std::thread::sleep(CLOCK_TICK);
            }
        };
        let started = std::thread::Builder::new().name("tagalong-clock".into()).spawn(tick);
        started.map(drop).map_err(failure).inspect_err(|_| self.clock_forks.store(before, Ordering::Relaxed))
    }
}

fn config(options: &Options) -> wasmtime::Result<Config> {
    let mut config = Config::new();
    config
        .epoch_interruption(true)
        .wasm_multi_memory(false)
        .wasm_memory64(false)
        .wasm_relaxed_simd(false)
        .table_lazy_init(false);
    if !reserves_everything(options) {
        let spare = options.memory_bytes.min(MOST_SPARE_BYTES) as u64;
        config.memory_reservation(spare).memory_reservation_for_growth(spare).memory_guard_size(GUARD_BYTES);
    }
    if options.no_jit {
        config.target(if cfg!(target_pointer_width = "64") { "pulley64" } else { "pulley32" })?;
    }
    if let Some(folder) = &options.cache {
        config.cache(Some(Cache::new(CacheConfig::new().with_directory(std::path::absolute(folder)?).clone())?));
    }
    Ok(config)
}

#[cfg(unix)]
mod system {
    use std::sync::Once;
    use std::sync::atomic::Ordering;

    pub fn prepare_for_threads() {
        extern "C" fn in_the_child() {
            super::FORKS.fetch_add(1, Ordering::Relaxed);
        }
        static REGISTERED: Once = Once::new();
        // SAFETY: the handler only changes an atomic, which a new child may do.
        REGISTERED.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_the_child)) });
    }

    pub fn has_address_space_to_spare() -> bool {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: it writes only to `limit`.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) == 0 && limit.rlim_cur == libc::RLIM_INFINITY }
    }
}

#[cfg(windows)]
mod system {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut usize) -> i32;
    }

    /// The clock's thread outlives every call, so the library that holds this code must never be unloaded.
    pub fn prepare_for_threads() {
        const PIN_BY_ADDRESS: u32 = 0x1 | 0x4;
        static HERE: u16 = 0;
        let mut module = 0;
        // SAFETY: the address is only looked up, and the handle is written to a local.
        unsafe { GetModuleHandleExW(PIN_BY_ADDRESS, &raw const HERE, &raw mut module) };
    }

    pub fn has_address_space_to_spare() -> bool {
        true
    }
}
