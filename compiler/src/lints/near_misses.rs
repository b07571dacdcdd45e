//! Warns of a row of `reactions` that makes a new event, where it most likely meant one that is there.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Code, Diagnostics};
use crate::model::{Named, TaskKind};
use crate::typed::Pack;

fn is_a_slip_for(row: &str, other: &str) -> bool {
    let row = crate::packs::bare(row);
    let allowed = if row.len() < 12 { 1 } else { 2 };
    // `wave-1` and `wave-2` differ on purpose, and so do `ending-a` and `ending-b`.
    let letters = |name: &str| {
        let stem = name.rsplit_once('-').filter(|(_, last)| last.chars().count() == 1).map_or(name, |(stem, _)| stem);
        stem.replace(|character: char| character.is_ascii_digit(), "")
    };
    other.len().abs_diff(row.len()) <= allowed
        && strsim::osa_distance(&row.to_lowercase().replace('_', "-"), other) <= allowed
        && letters(other) != letters(row)
}

/// The name itself, and with each of its letters left out. Two names that are one slip apart share one of these.
fn shortenings(name: &str) -> HashSet<Vec<char>> {
    let mut all = HashSet::from([name.to_lowercase().replace('_', "-").chars().collect::<Vec<_>>()]);
    for letters in all.clone() {
        all.extend((0..letters.len()).map(|gap| [&letters[..gap], &letters[gap + 1..]].concat()));
    }
    all
}

pub fn check(pack: &Pack, diagnostics: &mut Diagnostics) {
    let mut warn = |row: &Named, other: &Named, label: &str| {
        let message = format!("this row makes a new event, `{}`, which is nearly `{}`", row.name, other.name);
        diagnostics.add(Code::NearMiss, row.span, message).label(other.span, label).guess(&other.name);
    };
    let rows: HashSet<&str> = pack
        .reactions
        .iter()
        .flat_map(|table| &pack.types[table.triggers].members)
        .map(|row| row.name.as_str())
        .collect();
    let declared = pack.tasks.iter().filter(|task| task.kind != TaskKind::Routine && !task.is_implied);
    let unanswered: Vec<&Named> =
        declared.map(|task| &task.named).filter(|event| !rows.contains(event.name.as_str())).collect();
    let implied: Vec<&Named> = pack.tasks.iter().filter(|task| task.is_implied).map(|task| &task.named).collect();
    for row in &implied {
        if let Some(event) = unanswered.iter().find(|event| is_a_slip_for(&row.name, &event.name)) {
            warn(row, event, "no row reacts to this");
        }
    }

    // Rows in one block are seen side by side, so only those of earlier blocks are compared.
    let implied: HashSet<&str> = implied.iter().map(|row| row.name.as_str()).collect();
    for table in pack.reactions.iter().filter(|table| table.blocks.first() != table.blocks.last()) {
        let (rows, mut earlier) = (&pack.types[table.triggers].members, HashMap::<Vec<char>, usize>::new());
        for (index, row) in rows.iter().enumerate() {
            let alike = shortenings(crate::packs::bare(&row.name))
                .into_iter()
                .map(|shortening| *earlier.entry(shortening).or_insert(index));
            let meant = alike
                .filter(|&other| {
                    table.blocks[other] < table.blocks[index] && is_a_slip_for(&row.name, &rows[other].name)
                })
                .min();
            if let Some(meant) = meant.filter(|_| implied.contains(row.name.as_str())) {
                warn(row, &rows[meant], "the table has this row already");
            }
        }
    }
}
