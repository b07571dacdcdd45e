//! Effects, with the record and the routines that each implies.

use super::{Declaration, DeclarationId, Resolver, Task};
use crate::model::{Named, Record, RecordId, TaskId, TaskKind};
use crate::schema::{Keyword, Line};
use crate::syntax::tree::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(pub usize);

pub struct Effect {
    pub declaration: DeclarationId,
    /// Of one stack.
    pub record: RecordId,
    pub routines: EffectRoutines,
}

#[derive(Clone, Copy, Debug)]
pub struct EffectRoutines {
    pub start: Option<TaskId>,
    pub pulse: Option<TaskId>,
    pub end: Option<TaskId>,
    /// The timer that sets off the blocks that are due.
    pub act: TaskId,
    /// The timer that follows it, drops what has ended and sets both again. A block that fails does not undo that.
    pub due: TaskId,
}

/// Which of an effect's own lines this is. A value may be called `end`, and its modifier has an amount.
pub fn effect_line(node: &Node) -> Option<Line> {
    let lines = [Line::Grants, Line::Start, Line::Pulse, Line::End, Line::Was];
    Line::among(&lines, &node.name.text).filter(|_| node.props.is_empty() || node.has_block)
}

impl Resolver<'_, '_, '_> {
    pub(super) fn effects(&mut self) {
        for (index, declaration) in self.declarations.of(&[Keyword::Effect]).enumerate() {
            let named = &declaration.named;
            self.resolved.names.effects.declare(named, EffectId(index));
            let stack = Record { named: named.within("", ".stack"), fields: Vec::new(), is_type: true };
            let record = self.resolved.types.add_record(stack);
            let [start, pulse, end] =
                [Line::Start, Line::Pulse, Line::End].map(|line| self.block_routine(declaration, line));
            let [act, due] = [".act", ".due"].map(|timer| self.implied_routine(named.within("", timer)));
            let routines = EffectRoutines { start, pulse, end, act, due };
            self.resolved.effects.push(Effect { declaration: declaration.id, record, routines });
        }
    }

    fn block_routine(&mut self, effect: &Declaration, line: Line) -> Option<TaskId> {
        let block = effect.children().find(|child| effect_line(child) == Some(line))?;
        let named = effect.named.within("", &format!(".{}", line.word()));
        Some(self.implied_routine(Named { span: block.name.span, ..named }))
    }

    pub(super) fn implied_routine(&mut self, named: Named) -> TaskId {
        self.resolved.tasks.push(Task { kind: TaskKind::Routine, named, declaration: None });
        TaskId(self.resolved.tasks.len() - 1)
    }
}
