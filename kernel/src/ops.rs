//! What generated code calls. Each takes and gives words; the compiler removes these exports when it links.

use tagalong_abi::decimal;
use tagalong_abi::descriptor::{Slot, Type};
use tagalong_abi::layout::{WORD, Word, fault, high, low, pair, register};
use tagalong_abi::style::Style;

use crate::engine::{self, alarms, language, output, profile, rolls, wakers, watch};
use crate::memory::{self, items};
use crate::state::origins::Origin;
use crate::state::{actors, journal, slots, tags, timers, wall};
use crate::values::scratch;
use crate::values::text;
use crate::values::{self, from_number, index, recipes, to_number};
use crate::{digits, failure, pack};

trait IntoWord {
    fn into_word(self) -> Word;
}

impl IntoWord for Word {
    fn into_word(self) -> Word {
        self
    }
}

impl IntoWord for bool {
    fn into_word(self) -> Word {
        self.into()
    }
}

impl IntoWord for () {
    fn into_word(self) -> Word {
        0
    }
}

macro_rules! ops {
    ($($name:ident($($parameter:ident),*) => $body:expr;)*) => {$(
        #[unsafe(export_name = concat!("op_", stringify!($name)))]
        extern "C" fn $name($($parameter: Word),*) -> Word {
            IntoWord::into_word($body)
        }
    )*};
}

fn slot(index: Word) -> &'static Slot {
    &pack::slots()[index as usize]
}

fn ty(reference: Word) -> &'static Type {
    pack::ty(low(reference))
}

/// The rarest calls pass their line, so that the code around them need not store it.
fn blaming(site: Word, action: impl FnOnce()) {
    memory::poke(register::SITE, low(site));
    action();
}

fn modulo_of(a: f64, b: f64) -> f64 {
    decimal::remainder(a, b, libm::fmod(a, b))
}

ops! {
    fail(site_and_fault) => blaming(high(site_and_fault).into(), || match low(site_and_fault) {
        fault::OVERFLOW => failure::fail("overflow", &["the result is too large for an int"]),
        fault::NOT_FINITE => failure::fail("overflow", &["the result is infinite or not a number"]),
        _ => failure::fail("division-by-zero", &["division by zero"]),
    });
    more_steps(site) => failure::more_steps(low(site));
    unlisted(actor) => failure::fail("unlisted-actor", &["this table has nothing for `", actors::name(actor), "`, and no `default=`"]);
    missing_row(row) => failure::fail("missing-row", &["this table has no row ", &digits::number(row as f64), ", and no `default=`"]);
    grow_journal(site) => blaming(site, journal::grow);
    grow_output(bytes, site) => blaming(site, || output::grow(low(bytes)));
    note_played(flag) => journal::write_byte(low(flag), Origin::Played as u8);
    allocate(words) => pair(low(words), scratch::allocate(low(words) * WORD));

    push(list, item) => values::push(list, item);
    rank(list, scores) => values::rank(list, scores);
    equal(of, a, b) => values::equal_for_steps(ty(of), a, b);
    pow(a, b) => from_number(libm::pow(to_number(a), to_number(b)));
    modulo(a, b) => from_number(modulo_of(to_number(a), to_number(b)));
    show(of, word) => text::show(ty(of), word);
    styled(number, style) => text::make(&digits::styled(to_number(number), Style::from_word(style)));
    join(parts, separator) => text::join(items(parts), separator);
    join_recipes(parts, separator) => recipes::join(items(parts), separator);
    message(position, arguments) => recipes::message(position as usize, items(arguments));
    numeral(digits) => recipes::numeral(digits);
    choose_language(tag) => language::choose(memory::text(tag));
    translate() => language::translate_result();
    candidates(root, keys) => index::candidates(root, items(keys));
    position(list, wanted) => index::position(list, wanted);
    characters(whole) => text::characters(memory::text(whole));
    contains(whole, part) => text::contains(memory::text(whole), memory::text(part));

    load(index, owner, a, b, c) => slots::load(slot(index), owner, [a, b, c]);
    store(index, owner, a, b, c, word) => slots::write(slot(index), owner, [a, b, c], word);
    append(index, owner, a, b, c, item) => slots::append(slot(index), owner, [a, b, c], item);
    first_keys(index, owner) => slots::first_keys(slot(index), owner);
    has_first_key(index, owner, key) => slots::has_first_key(slot(index), owner, key);
    members(tag) => tags::members(low(tag)).fold(0, values::push);
    set_tag(actor, tag, wanted) => tags::set(low(tag), actor, wanted != 0);
    spawn(counter, prefix, like) => actors::spawn(&actors::next_name(slot(counter), memory::text(prefix)), like, &|_| ());
    despawn(actor) => engine::despawn::request(actor);

    put(of, word) => output::put(ty(of), word);
    enqueue(entry, arguments) => engine::enqueue(low(entry), arguments);
    schedule(ticks, task, arguments) => timers::schedule(ticks, task, arguments);
    cancel(task, given, arguments) => timers::cancel(task, given, arguments);
    wake(watcher, actor) => watch::wake(watcher as usize, actor);
    wake_all(list, actor) => wakers::wake_all(items(list), actor);
    wake_between(cuts, list, old, new, actor) => wakers::wake_between(cuts, list, [to_number(old), to_number(new)], actor);
    arm_all(flags, actor) => wakers::arm_all(items(flags), actor);
    foresee(ahead) => alarms::foresee(ahead);
    profile_enter(rule) => profile::enter(rule);
    profile_leave(outer) => profile::leave(outer);
    profile_spend(rule, is_its_start) => profile::spend(rule, is_its_start != 0);
    profile_total() => profile::total();
    profile_nodes() => profile::nodes();
    call(entry) => memory::call(low(entry), 0);
    attempt(entry) => engine::attempt(low(entry));

    stand_behind_wall(actor) => wall::stand_behind(actor);
    chance(counter, owner, probability) => rolls::chance(slot(counter), owner, to_number(probability));
    random(counter, owner, least, most) => rolls::random(slot(counter), owner, least, most);
    pick(counter, owner, list) => rolls::pick(slot(counter), owner, list);
    pick_weighted(counter, owner, list, weights) => rolls::pick_weighted(slot(counter), owner, list, weights);
    pick_line(used, owner, eligible) => rolls::pick_line(slot(used), owner, eligible);
}
