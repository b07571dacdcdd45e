//! The party by hand.

use super::{REGROUP, Table};

enum Outcome {
    Approval { who: usize, trigger: usize, delta: i32 },
    Left { who: usize },
}

struct Companion {
    role: usize,
    morale: i32,
}

struct Party {
    roster: Vec<Companion>,
    members: Vec<usize>,
}

impl Party {
    fn new() -> Self {
        Self { roster: [0, 2, 3].map(|role| Companion { role, morale: 60 }).into(), members: vec![0, 1, 2] }
    }

    /// `cell` gives the reaction of a role.
    #[inline]
    fn send(&mut self, event: usize, mut cell: impl FnMut(usize) -> i32, outcomes: &mut Vec<Outcome>) {
        if event == REGROUP {
            for who in 0..self.roster.len() {
                if !self.members.contains(&who) {
                    self.roster[who].morale = 60;
                    self.members.push(who);
                }
            }
            return;
        }
        for &who in &self.members {
            let companion = &mut self.roster[who];
            let delta = cell(companion.role);
            if delta != 0 {
                companion.morale = (companion.morale + delta).clamp(0, 100);
                outcomes.push(Outcome::Approval { who, trigger: event, delta });
            }
        }
        self.members.retain(|&who| {
            let stays = self.roster[who].morale > 10;
            if !stays {
                outcomes.push(Outcome::Left { who });
            }
            stays
        });
    }
}

pub fn play(events: &[usize], mut cell: impl FnMut(usize, usize) -> i32) -> f64 {
    let (mut party, mut outcomes, mut checksum) = (Party::new(), Vec::new(), crate::race::Checksum::default());
    for &event in events {
        party.send(event, |role| cell(event, role), &mut outcomes);
        for outcome in outcomes.drain(..) {
            checksum.add(match outcome {
                Outcome::Approval { who, trigger, delta } => (who * 1000 + trigger * 30) as i64 + i64::from(delta),
                Outcome::Left { who } => 9000 + who as i64,
            });
        }
    }
    checksum.value()
}

/// The table as a zen-engine decision. It holds no state, so the code above keeps the party.
pub fn zen_table(table: &Table) -> anyhow::Result<zen_engine::Decision> {
    use serde_json::json;
    let outputs: Vec<_> = table.roles.iter().map(|role| json!({"id": role, "name": role, "field": role})).collect();
    let rules = table.triggers.iter().zip(&table.cells).map(|(trigger, cells)| {
        let mut rule = json!({"_id": trigger, "trigger": format!("{trigger:?}")});
        table.roles.iter().zip(cells).for_each(|(role, cell)| rule[role] = cell.to_string().into());
        rule
    });
    let content = json!({"hitPolicy": "first", "inputs": [{"id": "trigger", "name": "trigger", "field": "trigger"}], "outputs": outputs, "rules": rules.collect::<Vec<_>>()});
    let graph = json!({
        "nodes": [{"id": "in", "name": "in", "type": "inputNode"}, {"id": "table", "name": "table", "type": "decisionTableNode", "content": content}, {"id": "out", "name": "out", "type": "outputNode"}],
        "edges": [{"id": "a", "sourceId": "in", "targetId": "table"}, {"id": "b", "sourceId": "table", "targetId": "out"}],
    });
    let mut decision = zen_engine::Decision::from(serde_json::from_value::<zen_engine::model::GraphContent>(graph)?);
    decision.compile();
    Ok(decision)
}
