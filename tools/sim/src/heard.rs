//! How often each line is said.

use serde::Serialize;
use tagalong_session::Rules;

use crate::tally::Tally;

#[derive(Serialize)]
pub struct Heard {
    pub set: String,
    pub id: String,
    pub text: String,
    pub at: String,
    pub per_run: f64,
}

/// Those that were heard, from the commonest down, and those that never were, the pack's own first.
pub fn lines(tally: &Tally, rules: &Rules) -> (Vec<Heard>, Vec<Heard>) {
    let mut all = Vec::new();
    for (position, set) in rules.sets.iter().enumerate() {
        for (number, line) in set.lines.iter().enumerate() {
            let per_run = tally.heard.get(&(position, number)).copied().unwrap_or(0) as f64 / tally.runs as f64;
            let heard = Heard {
                set: set.name.clone(),
                id: line.id.clone(),
                text: line.text.clone(),
                at: rules.locate(line.span),
                per_run,
            };
            all.push((rules.sources()[line.span.file].is_library, heard));
        }
    }
    all.sort_by(|(a_is_library, a), (b_is_library, b)| {
        b.per_run.total_cmp(&a.per_run).then(a_is_library.cmp(b_is_library))
    });
    all.into_iter().map(|(_, heard)| heard).partition(|heard| heard.per_run > 0.0)
}
