//! The built-in functions. A pack may declare one of these names again, and then means its own.

use crate::model::Type;

pub struct FunctionForm {
    pub word: &'static str,
    pub usage: &'static str,
    pub doc: &'static str,
    pub typing: Typing,
    pub effect: Effect,
}

pub enum Typing {
    /// These parameters, and this result.
    Fixed(&'static [Type], &'static Type),
    /// From so many to so many values that have an order, and one of them as the result.
    Ordered(usize, usize),
    /// An `int` or a `number`, and the same as the result.
    KeepsType,
    /// An `int` or a `number`, and an `int` as the result.
    Rounds,
    /// A row of `reactions`, and a `bool` as the result.
    Row,
    /// An actor and an effect.
    Stacks,
    /// A call of a `value`.
    Parts,
    /// It summarises a set.
    Summary,
}

/// What it depends on besides its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    ReadsClock,
    ReadsUnlocks,
    ReadsStory,
    /// It draws on the world's seed, and so changes the world.
    Rolls,
    /// It gives an actor's true name.
    Names,
}

const fn pure(word: &'static str, usage: &'static str, typing: Typing, doc: &'static str) -> FunctionForm {
    FunctionForm { word, usage, doc, typing, effect: Effect::None }
}

const fn with(effect: Effect, form: FunctionForm) -> FunctionForm {
    FunctionForm { effect, ..form }
}

const NUMBER_TO_NUMBER: Typing = Typing::Fixed(&[Type::Number], &Type::Number);

words! {
    Function: FunctionForm {
        Min => pure("min", "min(a, b)", Typing::Ordered(2, usize::MAX), "The least of its arguments."),
        Max => pure("max", "max(a, b)", Typing::Ordered(2, usize::MAX), "The greatest of its arguments."),
        Abs => pure("abs", "abs(x)", Typing::KeepsType, "`x` without its sign."),
        Clamp => pure("clamp", "clamp(x, low, high)", Typing::Ordered(3, 3), "`x`, kept within the bounds."),
        Floor => pure("floor", "floor(x)", Typing::Rounds, "`x` rounded down."),
        Ceil => pure("ceil", "ceil(x)", Typing::Rounds, "`x` rounded up."),
        Round => pure("round", "round(x)", Typing::Rounds, "The nearest `int`. A half goes away from 0."),
        Whole => pure("whole", "whole(x)", NUMBER_TO_NUMBER, "`x` without its fraction, still a `number`."),
        Sqrt => pure("sqrt", "sqrt(x)", NUMBER_TO_NUMBER, "The square root."),
        Pow => pure("pow", "pow(x, power)", Typing::Fixed(&[Type::Number, Type::Number], &Type::Number), "`x` to a power."),
        Length => pure("length", "length(text)", Typing::Fixed(&[Type::Text], &Type::Int), "How many characters it has."),
        Contains => pure(
            "contains",
            "contains(text, part)",
            Typing::Fixed(&[Type::Text, Type::Text], &Type::Bool),
            "Whether `part` is in the text, with the same case.",
        ),
        Handle => with(
            Effect::Names,
            pure("handle", "handle(actor)", Typing::Fixed(&[Type::Actor], &Type::Text), "Its id, for a player to type."),
        ),
        Chance => with(
            Effect::Rolls,
            pure("chance", "chance(p)", Typing::Fixed(&[Type::Number], &Type::Bool), "True with probability `p`, from 0 to 1."),
        ),
        Random => with(
            Effect::Rolls,
            pure(
                "random",
                "random(low, high)",
                Typing::Fixed(&[Type::Int, Type::Int], &Type::Int),
                "An `int` from `low` up to and including `high`.",
            ),
        ),
        Unlocked => with(
            Effect::ReadsUnlocks,
            pure("unlocked", "unlocked(u)", Typing::Fixed(&[Type::UNLOCK], &Type::Bool), "Whether it is earned."),
        ),
        Hint => pure("hint", "hint(u)", Typing::Fixed(&[Type::UNLOCK], &Type::Text), "The unlock's `hint=`."),
        Progress => with(
            Effect::ReadsUnlocks,
            pure("progress", "progress(u)", Typing::Fixed(&[Type::UNLOCK], &Type::Number), "How near it is, from 0 to 1."),
        ),
        Happened => with(Effect::ReadsStory, pure("happened", "happened(row)", Typing::Row, "Whether the event of a row of `reactions` has occurred.")),
        Stacks => pure("stacks", "stacks(who, EFFECT)", Typing::Stacks, "How many stacks of the effect the actor has."),
        TimeLeft => pure("time-left", "time-left(who, EFFECT)", Typing::Stacks, "The ticks until its last stack is gone, or `none`."),
        Parts => pure("parts", "parts(VALUE(...))", Typing::Parts, "What makes up a value, as `value.part` records."),
        Now => with(Effect::ReadsClock, pure("now", "now", Typing::Fixed(&[], &Type::Int), "The current tick.")),
    }
}

words! {
    /// A function that summarises a set.
    Aggregate: FunctionForm {
        Count => pure("count", "count(x for x in SET)", Typing::Summary, "How many items, or how many meet a condition."),
        Sum => pure("sum", "sum(x for x in SET)", Typing::Summary, "The total."),
        Any => pure("any", "any(x for x in SET)", Typing::Summary, "Whether one is true."),
        All => pure("all", "all(x for x in SET)", Typing::Summary, "Whether each is true."),
        List => pure("list", "list(x for x in SET)", Typing::Summary, "The values as a list."),
        Join => pure("join", "join(x for x in SET)", Typing::Summary, "The values as text. `with` gives a separator."),
        Mean => pure("mean", "mean(x for x in SET)", Typing::Summary, "The average, or `none`."),
        Min => pure("min", "min(x for x in SET)", Typing::Summary, "The least, or `none`."),
        Max => pure("max", "max(x for x in SET)", Typing::Summary, "The greatest, or `none`."),
        Best => pure("best", "best(x for x in SET)", Typing::Summary, "The first value; with `by`, the top scorer's."),
        Pick => with(Effect::Rolls, pure("pick", "pick(x for x in SET)", Typing::Summary, "One value, by a roll. `weight` gives each its odds.")),
    }
}
