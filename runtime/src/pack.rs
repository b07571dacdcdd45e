//! A compiled component, and the sandbox that its worlds run in.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use tagalong_wit::manifest::Manifest;
use wasmtime::component::{ComponentNamedList, InstancePre, Lift, Linker, Lower, TypedFunc};
use wasmtime::{Store, StoreLimits, StoreLimitsBuilder};

use crate::engine::{CLOCK_TICK, Engine};
use crate::exports::Exports;
use crate::fit::{Fit, HASH_BYTES};
use crate::shortcut::Ids;
use crate::stack::apart;
use crate::{Error, Result, World};

/// The sandbox's limits. The defaults are above anything that a pack's own limits let it use.
#[derive(Clone, Debug)]
pub struct Options {
    pub component_bytes: usize,
    /// For each world, and for each result that it returns. Below the default, a world reserves no more address space
    /// than this, and checks its bounds in code.
    pub memory_bytes: usize,
    /// For each call. A world that runs past it is lost.
    pub time: Duration,
    /// Where to keep machine code between runs. It is run without checks, so only this user may be able to write there.
    pub cache: Option<PathBuf>,
    /// Interprets the pack, on wasmtime's Pulley, for platforms that forbid making machine code at run time.
    pub no_jit: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            component_bytes: 64 << 20,
            memory_bytes: 1 << 30,
            time: Duration::from_secs(60),
            cache: None,
            no_jit: false,
        }
    }
}

/// A pack, compiled to machine code once for all of its worlds.
#[derive(Clone)]
pub struct Pack(Arc<Loaded>);

struct Loaded {
    engine: Arc<Engine>,
    prepared: InstancePre<StoreLimits>,
    options: Options,
    manifest: Manifest,
    /// For each set of typed bindings, by the hash of its interface.
    fits: Mutex<HashMap<Vec<u8>, Arc<Fit>>>,
    ids: OnceLock<Option<Ids>>,
}

impl Pack {
    pub fn new(component: &[u8]) -> Result<Self> {
        Self::with_options(component, Options::default())
    }

    pub fn with_options(component: &[u8], options: Options) -> Result<Self> {
        apart(|| Self::compile(component, options))?
    }

    fn compile(component: &[u8], options: Options) -> Result<Self> {
        if component.len() > options.component_bytes {
            return Err(Error::bad_component(format!(
                "the component is larger than {} bytes",
                options.component_bytes
            )));
        }
        let engine = Engine::for_options(&options)?;
        let unusable = |error: wasmtime::Error| {
            Error::bad_component(format!("this is not a WebAssembly component: {}", error.root_cause()))
        };
        let component = engine.compile(component)?.map_err(unusable)?;
        if let Some((name, _)) = component.component_type().imports(&engine.wasmtime).next() {
            return Err(Error::bad_component(format!(
                "the component asks to import `{name}`; a pack may import nothing"
            )));
        }
        let prepared = Linker::new(&engine.wasmtime).instantiate_pre(&component).map_err(unusable)?;

        let mut sandbox = Sandbox::new(&engine, &prepared, &options)?;
        let (manifest,) = sandbox.call(|exports| exports.manifest, ())?;
        let manifest = serde_json::from_str(&manifest)
            .map_err(|error| Error::bad_component(format!("the manifest is malformed: {error}")))?;
        Ok(Self(Arc::new(Loaded { engine, prepared, options, manifest, fits: Mutex::default(), ids: OnceLock::new() })))
    }

    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// Fails with `wrong-pack`, naming what is missing, unless typed bindings with this [interface](crate::fit) can play it.
    pub fn fits(&self, interface: &[u8]) -> Result<()> {
        if self.has_the_ids_of(interface) { Ok(()) } else { self.fit(interface).map(drop) }
    }

    #[inline]
    pub(crate) fn has_the_ids_of(&self, interface: &[u8]) -> bool {
        interface
            .first_chunk::<HASH_BYTES>()
            .is_some_and(|hash| Some(hash) == self.0.manifest.hash.as_bytes().as_array())
    }

    pub(crate) fn fit(&self, interface: &[u8]) -> Result<Arc<Fit>> {
        let (mut fits, hash) =
            (self.0.fits.lock().unwrap_or_else(PoisonError::into_inner), interface.get(..HASH_BYTES));
        if let Some(fit) = hash.and_then(|hash| fits.get(hash)) {
            return Ok(fit.clone());
        }
        let fit = Arc::new(Fit::new(interface, self.manifest())?);
        fits.extend(hash.map(|hash| (hash.into(), fit.clone())));
        Ok(fit)
    }

    pub(crate) fn ids(&self) -> Option<&Ids> {
        self.0.ids.get_or_init(|| Ids::of(self.manifest())).as_ref()
    }

    /// Begins a new game.
    pub fn world(&self, seed: u64) -> Result<World> {
        let sandbox = apart(|| Sandbox::new(&self.0.engine, &self.0.prepared, &self.0.options))??;
        World::start(self.clone(), sandbox, seed)
    }
}

/// One instance of the component.
pub struct Sandbox {
    engine: Arc<Engine>,
    store: Store<StoreLimits>,
    exports: Exports,
    ticks_per_call: u64,
    /// After a trap an instance is in no known state.
    fatal: Option<Error>,
}

impl Sandbox {
    fn new(engine: &Arc<Engine>, prepared: &InstancePre<StoreLimits>, options: &Options) -> Result<Self> {
        engine.keep_time()?;
        let limits = StoreLimitsBuilder::new()
            .memory_size(options.memory_bytes)
            .memories(1)
            .tables(4)
            .table_elements(1 << 20)
            .instances(8);
        let mut store = Store::new(prepared.engine(), limits.trap_on_grow_failure(true).build());
        store.limiter(|limits| limits);
        store.set_hostcall_fuel(options.memory_bytes);
        let ticks_per_call = options.time.div_duration_f64(CLOCK_TICK).ceil().min(u32::MAX.into()) as u64 + 1;
        store.set_epoch_deadline(ticks_per_call);
        let exports = prepared.instantiate(&mut store).and_then(|instance| Exports::of(&mut store, instance));
        let exports = exports.map_err(|error| Error::from_engine(&error))?;
        Ok(Self { engine: engine.clone(), exports, store, ticks_per_call, fatal: None })
    }

    /// The reply must be from this sandbox's last call.
    pub fn read(&self, reply: &crate::exports::GuestReply) -> &[u64] {
        reply.as_le_slice(&self.store)
    }

    pub fn exports(&self) -> &Exports {
        &self.exports
    }

    pub fn call<P, R>(&mut self, function: impl FnOnce(&Exports) -> TypedFunc<P, R>, params: P) -> Result<R>
    where
        P: ComponentNamedList + Lower,
        R: ComponentNamedList + Lift,
    {
        if let Some(fatal) = &self.fatal {
            return Err(fatal.clone());
        }
        self.engine.keep_time()?;
        self.store.set_epoch_deadline(self.ticks_per_call);
        apart(|| function(&self.exports).call(&mut self.store, params))?
            .map_err(|error| self.fatal.insert(Error::from_engine(&error)).clone())
    }
}
