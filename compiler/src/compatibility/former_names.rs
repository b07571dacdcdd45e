//! A former name must lead a load to one place.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{EnumId, Named, Program, Purpose};

pub fn check(program: &Program, diagnostics: &mut Diagnostics) {
    let slots = |purpose| program.slots.iter().filter(|slot| slot.purpose == purpose).map(|slot| &slot.named).collect();
    let mut groups: Vec<Vec<&Named>> =
        [Purpose::Stat, Purpose::Fact, Purpose::Threshold, Purpose::Bookkeeping].map(slots).into();
    groups.push(program.actors.iter().collect());
    groups.push(program.patches.iter().map(|patch| &patch.named).collect());
    groups.push(program.tasks.iter().map(|task| &program[task.params].named).collect());
    // These repeat the tags and the events.
    let repeats = [EnumId::ABILITY.0, EnumId::REFUSED_EVENT.0];
    let enums = program.types.enums.iter().enumerate().filter(|(index, _)| !repeats.contains(index));
    groups.extend(enums.map(|(_, of)| of.members.iter().collect()));
    groups.extend(program.types.records.iter().map(|record| record.fields.iter().map(|field| &field.named).collect()));

    for group in groups.iter().filter(|group| group.iter().any(|named| !named.was.is_empty())) {
        let mut owners: HashMap<&str, &Named> = group.iter().map(|named| (named.name.as_str(), *named)).collect();
        for (named, was) in group.iter().flat_map(|named| named.was.iter().map(move |was| (named, was))) {
            if let Some(other) = owners.insert(was, named).filter(|other| other.name != named.name) {
                let message = format!("a save's `{was}` could be `{}` or `{}`", named.name, other.name);
                diagnostics
                    .add(Code::Repeated, named.span, message)
                    .label(other.span, "this claims the name too")
                    .help("a former name cannot be used again; give one of these a name that no save has held");
            }
        }
    }
}
