//! The Tagalong runtime behind a C interface. `include/tagalong.h` is generated from this file.

mod guard;

use std::ffi::{CStr, CString, c_char};
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use guard::{c_text, guarded, required, slice};
use tagalong_runtime::fit::Member;
use tagalong_runtime::packed::Reply;
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Error, Options, Pack, World};

/// A pack, compiled once for all of its worlds. Threads may share it.
pub struct TagalongPack {
    pack: Pack,
    manifest: CString,
}

/// One running game. Only one thread may use it at a time.
pub struct TagalongWorld {
    world: World,
    answer: CString,
    reply: Reply,
    save: Vec<u8>,
}

/// A file's contents.
#[repr(C)]
pub struct TagalongBytes {
    pub bytes: *const u8,
    pub length: usize,
}

/// The sandbox's limits. A field that is 0 takes its default.
#[repr(C)]
pub struct TagalongOptions {
    /// For each world.
    pub memory_bytes: usize,
    /// For each call. A world that runs past it is lost.
    pub time_milliseconds: u32,
    /// Not 0: interpret the pack, for platforms that forbid making machine code at run time.
    pub no_jit: u32,
}

static CACHE: RwLock<Option<PathBuf>> = RwLock::new(None);

/// The library's version, such as `0.1.0`. It lasts for good.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// From now on, this process keeps compiled code in a folder, which is made if need be; NULL turns that off. What lies
/// there is run without checks, so only this user may be able to write to it. Gives false on failure.
///
/// # Safety
/// `folder` is NULL, or UTF-8 that ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_set_cache(folder: *const c_char) -> bool {
    guarded(|| {
        let path = (!folder.is_null()).then(|| unsafe { CStr::from_ptr(folder) }.to_string_lossy());
        let folder = path.as_deref().map(cache_folder).transpose()?;
        *CACHE.write().unwrap_or_else(PoisonError::into_inner) = folder;
        Ok(true)
    })
}

fn cache_folder(path: &str) -> Result<PathBuf, Error> {
    std::path::absolute(path)
        .and_then(|folder| std::fs::create_dir_all(&folder).map(|()| folder))
        .map_err(|error| Error::new("bad-argument", format!("cannot keep a cache in `{path}`: {error}")))
}

/// The code of this thread's last failure, such as `unknown-actor`. It lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_error_code() -> *const c_char {
    guard::LAST.try_with(|last| last.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The message of this thread's last failure, in UTF-8. It lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_error_message() -> *const c_char {
    guard::LAST.try_with(|last| last.borrow().1.as_ptr()).unwrap_or(c"".as_ptr())
}

/// Loads a component made by `tagalong build`. Gives NULL on failure.
///
/// # Safety
/// `component` points to `length` bytes. `options` is NULL or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_pack_new(
    component: *const u8,
    length: usize,
    options: Option<&TagalongOptions>,
) -> Option<Box<TagalongPack>> {
    guarded(|| wrapped(Pack::with_options(unsafe { slice(component, length) }?, chosen(options))?))
}

/// Loads a game with its add-ons, each a file made by `tagalong bundle`. Gives NULL on failure, and the first line of
/// the message is then fit to show a player.
///
/// # Safety
/// `game` points to `length` bytes, and `add_ons` to `count` files. `options` is NULL or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_link(
    game: *const u8,
    length: usize,
    add_ons: *const TagalongBytes,
    count: usize,
    options: Option<&TagalongOptions>,
) -> Option<Box<TagalongPack>> {
    guarded(|| {
        let add_ons = unsafe { slice(add_ons, count) }?.iter().map(|file| unsafe { slice(file.bytes, file.length) });
        wrapped(Pack::link(unsafe { slice(game, length) }?, &add_ons.collect::<Result<Vec<_>, _>>()?, chosen(options))?)
    })
}

fn chosen(options: Option<&TagalongOptions>) -> Options {
    let cache = CACHE.read().unwrap_or_else(PoisonError::into_inner).clone();
    let mut chosen = Options { cache, ..Options::default() };
    if let Some(options) = options {
        chosen.no_jit = options.no_jit != 0;
        if options.memory_bytes > 0 {
            chosen.memory_bytes = options.memory_bytes;
        }
        if options.time_milliseconds > 0 {
            chosen.time = Duration::from_millis(options.time_milliseconds.into());
        }
    }
    chosen
}

fn wrapped(pack: Pack) -> Result<Option<Box<TagalongPack>>, Error> {
    Ok(Some(Box::new(TagalongPack { manifest: json(pack.manifest())?, pack })))
}

/// Its worlds go on working. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_pack_free(pack: Option<Box<TagalongPack>>) {
    guarded(|| {
        drop(pack);
        Ok(Some(()))
    });
}

/// The pack's manifest, as JSON. It lasts as long as the pack.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_pack_manifest(pack: Option<&TagalongPack>) -> *const c_char {
    guarded(|| Ok(required(pack, "pack")?.manifest.as_ptr()))
}

/// Begins a new game. Gives NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_world_new(pack: Option<&TagalongPack>, seed: u64) -> Option<Box<TagalongWorld>> {
    guarded(|| {
        let world = required(pack, "pack")?.pack.world(seed)?;
        Ok(Some(Box::new(TagalongWorld {
            world,
            answer: CString::default(),
            reply: Reply::default(),
            save: Vec::new(),
        })))
    })
}

/// NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_world_free(world: Option<Box<TagalongWorld>>) {
    guarded(|| {
        drop(world);
        Ok(Some(()))
    });
}

/// Makes one call, written as a line of script: `{"send": "recruit", "args": {"who": "mira"}}`.
/// Gives `{"outcomes": [...]}` or `{"value": ...}`, which lasts until this world's next `tagalong_play`, or NULL on failure.
///
/// # Safety
/// `call` is NULL, or UTF-8 that ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_play(world: Option<&mut TagalongWorld>, call: *const c_char) -> *const c_char {
    guarded(|| {
        let world = required(world, "world")?;
        let line = unsafe { CStr::from_ptr(required(call.as_ref().map(|_| call), "call")?) };
        let line = line.to_str().map_err(|_| Error::new("bad-script-line", "the call is not UTF-8 text"))?;
        world.answer = match world.world.play(&Call::parse(line)?) {
            Answer::Error(error) => return Err(error),
            answer => json(&answer)?,
        };
        Ok(world.answer.as_ptr())
    })
}

/// Makes calls through the packed interface. Gives `*reply_count` numbers, which last until this world's next
/// `tagalong_run`, or NULL if the buffer is refused whole.
///
/// # Safety
/// `calls` points to `count` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_run(
    world: Option<&mut TagalongWorld>,
    calls: *const f64,
    count: usize,
    reply_count: Option<&mut usize>,
) -> *const f64 {
    guarded(|| {
        let (world, reply_count) = (required(world, "world")?, required(reply_count, "reply_count")?);
        world.world.run_into(unsafe { slice(calls, count) }?, &mut world.reply)?;
        *reply_count = world.reply.0.len();
        Ok(world.reply.0.as_ptr())
    })
}

/// For typed bindings: `tagalong_run` with the ids of the pack that they were generated for, which `description`
/// describes. With no calls, it only checks that the world's pack has all that they use.
///
/// # Safety
/// `description` points to `length` bytes, and `calls` to `count` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_run_as(
    world: Option<&mut TagalongWorld>,
    description: *const u8,
    length: usize,
    calls: *const f64,
    count: usize,
    reply_count: Option<&mut usize>,
) -> *const f64 {
    guarded(|| {
        let (world, reply_count) = (required(world, "world")?, required(reply_count, "reply_count")?);
        let interface = unsafe { slice(description, length) }?;
        world.reply.0.clear();
        match unsafe { slice(calls, count) }? {
            [] => world.world.pack().fits(interface)?,
            calls => world.world.run_as(interface, calls, &mut world.reply)?,
        }
        *reply_count = world.reply.0.len();
        Ok(world.reply.0.as_ptr())
    })
}

/// For typed bindings: the name of a member that they lack, from how far past their last member its number is, counting
/// from 0. It lasts for good. Gives NULL if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_unknown_member(number: usize) -> *const c_char {
    guarded(|| {
        let name = Member::numbered(number)
            .map(Member::name)
            .ok_or_else(|| Error::new("bad-argument", "no member has this number"))?;
        Ok(name.as_ptr().cast())
    })
}

/// Gives the whole state as `*length` bytes, which last until this world's next `tagalong_save`, or NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_save(world: Option<&mut TagalongWorld>, length: Option<&mut usize>) -> *const u8 {
    guarded(|| {
        let (world, length) = (required(world, "world")?, required(length, "length")?);
        world.save = world.world.save()?;
        *length = world.save.len();
        Ok(world.save.as_ptr())
    })
}

/// Replaces the state with a save. On failure it gives false, and the world is as it was.
///
/// # Safety
/// `save` points to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_load(world: Option<&mut TagalongWorld>, save: *const u8, length: usize) -> bool {
    guarded(|| required(world, "world")?.world.load(unsafe { slice(save, length) }?).map(|()| true))
}

/// Loads a save that `tagalong_load` refuses with `missing-add-on`. Gives what went as a JSON array of texts, which
/// lasts until this world's next `tagalong_play`, or NULL on failure.
///
/// # Safety
/// `save` points to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_load_dropping_missing(
    world: Option<&mut TagalongWorld>,
    save: *const u8,
    length: usize,
) -> *const c_char {
    guarded(|| {
        let world = required(world, "world")?;
        world.answer = json(&world.world.load_dropping_missing(unsafe { slice(save, length) }?)?)?;
        Ok(world.answer.as_ptr())
    })
}

/// Writes a hash of the whole state, equal on every host that made the same calls. Gives false on failure.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_digest(world: Option<&mut TagalongWorld>, digest: Option<&mut u64>) -> bool {
    guarded(|| {
        *required(digest, "digest")? = required(world, "world")?.world.digest()?;
        Ok(true)
    })
}

/// Picks the language of all later text, by a tag such as `pl`. Gives false on failure.
///
/// # Safety
/// `tag` is NULL, or UTF-8 that ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagalong_set_language(world: Option<&mut TagalongWorld>, tag: *const c_char) -> bool {
    guarded(|| {
        let tag = unsafe { CStr::from_ptr(required(tag.as_ref().map(|_| tag), "tag")?) };
        required(world, "world")?.world.set_language(&tag.to_string_lossy()).map(|()| true)
    })
}

/// Goes on under other rules. On failure it gives false, and the old rules stay.
#[unsafe(no_mangle)]
pub extern "C" fn tagalong_reload(world: Option<&mut TagalongWorld>, pack: Option<&TagalongPack>) -> bool {
    guarded(|| required(world, "world")?.world.reload(&required(pack, "pack")?.pack).map(|()| true))
}

fn json(value: &impl serde::Serialize) -> Result<CString, Error> {
    serde_json::to_string(value).map(|text| c_text(&text)).map_err(|error| Error::new("internal", error.to_string()))
}
