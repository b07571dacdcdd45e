//! `wit/pack.wit` as wasmtime sees it. Loading checks a component's types against these.

use wasmtime::Store;
use wasmtime::component::{ComponentNamedList, ComponentType, Instance, Lift, Lower, TypedFunc, WasmList};

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct GuestError {
    pub code: String,
    pub message: String,
}

#[derive(ComponentType, Lift, Lower)]
#[component(variant)]
pub enum GuestValue {
    #[component(name = "nothing")]
    Nothing,
    #[component(name = "boolean")]
    Boolean(bool),
    #[component(name = "integer")]
    Integer(i64),
    #[component(name = "number")]
    Number(f64),
    #[component(name = "text")]
    Text(String),
    #[component(name = "items")]
    Items(u32),
    #[component(name = "fields")]
    Fields(u32),
}

#[derive(ComponentType, Lift, Lower)]
#[component(record)]
pub struct Field {
    pub name: String,
    pub value: GuestValue,
}

#[derive(ComponentType, Lift)]
#[component(record)]
pub struct GuestOutcome {
    pub name: String,
    pub args: Vec<Field>,
}

pub type Fallible<Params, T> = TypedFunc<Params, (Result<T, GuestError>,)>;
pub type Playing<Params> = Fallible<Params, Vec<GuestOutcome>>;

/// The stat or fact, the actor, the keys and the value.
type Assignment = (String, Option<String>, Vec<GuestValue>, Vec<Field>);
/// The name, whom it is like, its stats and its tags.
type Newcomer = (String, Option<String>, Vec<Field>, Vec<String>);

/// The bits of a packed reply's numbers, where they lie in the pack's memory.
pub type GuestReply = WasmList<u64>;

type ShortRequest = (f64, f64, f64, f64, f64, f64);

pub struct Exports {
    pub manifest: TypedFunc<(), (String,)>,
    pub start: Fallible<(u64,), ()>,
    pub save: TypedFunc<(), (Vec<u8>,)>,
    pub load: Fallible<(&'static [u8],), ()>,
    /// A pack from before add-ons lacks it.
    pub load_dropping_missing: Option<Fallible<(&'static [u8],), Vec<String>>>,
    pub digest: TypedFunc<(), (u64,)>,
    pub send: Playing<(String, Vec<Field>)>,
    pub preview: Playing<(String, Vec<Field>)>,
    pub advance: Playing<(i64,)>,
    pub query: Fallible<(String, Vec<Field>), Vec<Field>>,
    pub get: Fallible<(String, Option<String>, Vec<GuestValue>), Vec<Field>>,
    pub set: Playing<Assignment>,
    pub spawn: Playing<Newcomer>,
    pub despawn: Playing<(String,)>,
    pub tag: Playing<(String, String)>,
    pub untag: Playing<(String, String)>,
    pub actors: Fallible<(Option<String>,), Vec<String>>,
    /// Shrinks to any shorter borrow when it is called.
    pub run: Fallible<(&'static [f64],), GuestReply>,
    pub run_short: Fallible<(u8, ShortRequest), GuestReply>,
}

struct Finder<'a, T: 'static> {
    store: &'a mut Store<T>,
    instance: Instance,
}

impl<T> Finder<'_, T> {
    fn find<P: ComponentNamedList + Lower, R: ComponentNamedList + Lift>(
        &mut self,
        interface: &str,
        name: &str,
    ) -> wasmtime::Result<TypedFunc<P, R>> {
        let interface = format!("tagalong:pack/{interface}@1.0.0");
        let parent = self.instance.get_export_index(&mut *self.store, None, &interface);
        let index = parent.and_then(|parent| self.instance.get_export_index(&mut *self.store, Some(&parent), name));
        let index = index
            .ok_or_else(|| wasmtime::format_err!("it is not a Tagalong pack: it lacks `{name}` in `{interface}`"))?;
        self.instance.get_typed_func(&mut *self.store, index)
    }
}

/// Wasmtime copies a list of floats into a new `Vec`, and lends only a list of integers as a slice.
fn in_place<P: ComponentNamedList + Lower>(checked: Fallible<P, Vec<f64>>) -> Fallible<P, GuestReply> {
    // SAFETY: the function's type has been checked, and `list<u64>` has the layout of `list<f64>`.
    unsafe { TypedFunc::new_unchecked(*checked.func()) }
}

impl Exports {
    pub fn of<T>(store: &mut Store<T>, instance: Instance) -> wasmtime::Result<Self> {
        let mut finder = Finder { store, instance };
        Ok(Self {
            manifest: finder.find("game", "manifest")?,
            start: finder.find("game", "start")?,
            save: finder.find("game", "save")?,
            load: finder.find("game", "load")?,
            load_dropping_missing: finder.find("game", "load-dropping-missing").ok(),
            digest: finder.find("game", "digest")?,
            send: finder.find("named", "send")?,
            preview: finder.find("named", "preview")?,
            advance: finder.find("named", "advance")?,
            query: finder.find("named", "query")?,
            get: finder.find("named", "get")?,
            set: finder.find("named", "set")?,
            spawn: finder.find("named", "spawn")?,
            despawn: finder.find("named", "despawn")?,
            tag: finder.find("named", "tag")?,
            untag: finder.find("named", "untag")?,
            actors: finder.find("named", "actors")?,
            run: in_place(finder.find("packed", "run")?),
            run_short: in_place(finder.find("packed", "run-short")?),
        })
    }
}
