//! Statements, a scenario's steps, and the calls that a playstyle makes.

use super::form::Takes::{Condition, Expression, NameOf, NewName};
use super::form::{Block, Form, OtherProperties, Property, property};
use super::{Keyword, Line};

const TAGS: &[Keyword] = &[Keyword::Tag, Keyword::Ability];
const EVENTS: &[Keyword] = &[Keyword::Event, Keyword::Action];
const TASKS: &[Keyword] = &[Keyword::Event, Keyword::Action, Keyword::Routine];
/// What gives an outcome of its own name.
pub const REPORTS: &[Keyword] = &[Keyword::Outcome, Keyword::Reactions, Keyword::Decision, Keyword::Barks];

const IN: Property = property("in", Expression, "The set to go through.");
const WHERE: Property = property("where", Condition, "Only the items for which this holds.");
const LIKE: Property = property("like", Expression, "An actor whose stats and tags it starts with.");

const fn call(word: &'static str, usage: &'static str, doc: &'static str) -> Form {
    Form::new(word, usage, doc).others(OtherProperties::Arguments)
}

const fn send(word: &'static str, doc: &'static str) -> Form {
    call(word, "send EVENT name=VALUE ...", doc).arguments(&[NameOf(EVENTS)])
}

const fn expect(word: &'static str, doc: &'static str) -> Form {
    call(word, "expect OUTCOME field=VALUE ...", doc).arguments(&[NameOf(REPORTS)])
}

const fn branch(word: &'static str, doc: &'static str) -> Form {
    Form::new(word, "if \"CONDITION\" { ... }", doc).arguments(&[Condition]).statements()
}

words! {
    Statement: Form {
        Let => Form::new("let", "let NAME VALUE", "Names a value until the end of the block.")
            .arguments(&[NewName, Expression])
            .typed(),
        Set => Form::new("set", "set PLACE VALUE", "Writes a stat or fact.").arguments(&[Expression, Expression]),
        Add => Form::new("add", "add PLACE AMOUNT", "Adds to a stat or fact.").arguments(&[Expression, Expression]),
        Append => Form::new("append", "append LIST VALUE", "Puts an item at the end of a list.")
            .arguments(&[Expression, Expression]),
        Remove => Form::new("remove", "remove x in=LIST where=CONDITION", "Takes every matching item out of a list.")
            .named()
            .properties(&[IN, WHERE]),
        Tag => Form::new("tag", "tag WHO TAG", "Gives an actor a tag.").arguments(&[Expression, NameOf(TAGS)]),
        Untag => Form::new("untag", "untag WHO TAG", "Takes a tag away.").arguments(&[Expression, NameOf(TAGS)]),
        If => branch("if", "Runs its block if the condition holds."),
        ElseIf => Form { usage: "else-if \"CONDITION\" { ... }", ..branch("else-if", "Runs its block if no earlier one has, and the condition holds.") },
        Else => Form::new("else", "else { ... }", "Runs its block if no earlier one has.").statements(),
        Each => Form::new("each", "each x in=SET where=CONDITION { ... }", "Runs its block for each item of a set.")
            .named()
            .properties(&[
                IN,
                WHERE,
                property("by", Expression, "Sorts the items by this, from high to low."),
                property("first", Expression, "Stops after this many."),
            ])
            .statements(),
        Emit => call("emit", "emit OUTCOME field=VALUE ...", "Reports an outcome to the host.")
            .arguments(&[NameOf(&[Keyword::Outcome])]),
        Run => call("run", "run ROUTINE name=VALUE ...", "Runs a routine before the next statement.")
            .arguments(&[NameOf(&[Keyword::Routine])]),
        Stop => Form::new("stop", "stop", "Ends the routine that it is in."),
        Do => call("do", "do EVENT name=VALUE ...", "Runs an event or action later in this call.")
            .arguments(&[NameOf(EVENTS)]),
        Schedule => call("schedule", "schedule TICKS NAME name=VALUE ...", "Sets a timer for an event or routine.")
            .arguments(&[Expression, NameOf(TASKS)]),
        Cancel => call("cancel", "cancel NAME name=VALUE ...", "Drops the timers that have these arguments.")
            .arguments(&[NameOf(TASKS)]),
        Spawn => Form::new("spawn", "spawn NAME like=ACTOR", "Makes an actor.").named().properties(&[LIKE]),
        Despawn => Form::new("despawn", "despawn WHO", "Removes a spawned actor.").arguments(&[Expression]),
        Decide => call("decide", "decide WHO DECISION name=VALUE ...", "Has an actor make a decision.")
            .arguments(&[Expression, NameOf(&[Keyword::Decision])]),
        Say => call("say", "say WHO BARKS name=VALUE ...", "Has an actor say the line that fits best, if any does.")
            .arguments(&[Expression, NameOf(&[Keyword::Barks])]),
        Apply => call("apply", "apply WHO EFFECT name=VALUE ...", "Adds a stack of an effect.")
            .arguments(&[Expression, NameOf(&[Keyword::Effect])])
            .properties(&[
                property("strength", Expression, "How much the stack counts; 1 by default."),
                property("lasts", Expression, "How many ticks it stays, in place of the effect's own."),
            ]),
        Clear => call("clear", "clear WHO EFFECT name=VALUE ...", "Removes the stacks that have these arguments.")
            .arguments(&[Expression, NameOf(&[Keyword::Effect])]),
    }
}

impl Statement {
    /// Those that change nothing themselves, and so may also choose a playstyle's calls.
    pub const CHOOSING: [Self; 5] = [Self::Let, Self::Each, Self::If, Self::ElseIf, Self::Else];
}

words! {
    /// What a scenario can do besides statements.
    Step: Form {
        Send => send("send", "Sends an event, as a host would."),
        Preview => Form { usage: "preview EVENT name=VALUE ...", ..send("preview", "Gives what sending would, and changes nothing.") },
        Advance => Form::new("advance", "advance TICKS", "Lets time pass.").arguments(&[Expression]),
        Expect => expect("expect", "Fails unless the latest call gave such an outcome."),
        ExpectNo => Form { usage: "expect-no OUTCOME field=VALUE ...", ..expect("expect-no", "Fails if the latest call gave such an outcome.") },
        Check => Form::new("check", "check \"CONDITION\"", "Fails unless the condition holds.").arguments(&[Condition]),
        Let => *Statement::Let.form(),
        Spawn => Form::new("spawn", "spawn NAME like=ACTOR stat=VALUE ... { tags TAG ... }", "Makes an actor of this name.")
            .named()
            .properties(&[LIKE])
            .others(OtherProperties::Stats)
            .block(Block::Lines(&[Line::Tags])),
        Each => Form::new("each", "each x in=SET where=CONDITION { ... }", "Repeats steps in the same world.")
            .named()
            .properties(&[IN, WHERE])
            .block(Block::Steps),
        Patch => Form::new("patch", "patch NAME", "Runs a patch.").arguments(&[NameOf(&[Keyword::Patch])]),
    }
}

words! {
    /// A call that a playstyle's move makes, as a game would.
    HostCall: Form {
        Send => *Step::Send.form(),
        Advance => *Step::Advance.form(),
        Set => *Statement::Set.form(),
        Tag => *Statement::Tag.form(),
        Untag => *Statement::Untag.form(),
    }
}
