//! `stat`, `fact` and `actor`.

use super::Lowerer;
use crate::ir::{InitialValue, Purpose, Slot, SlotId};

impl Lowerer<'_> {
    /// A stat's or fact's slot has the number of its `StateId`.
    pub(super) fn declare_state(&mut self) {
        for state in &self.pack.states {
            let purpose = if state.per_actor { Purpose::Stat } else { Purpose::Fact };
            self.program.add(Slot {
                default: state.default.clone(),
                min: state.constant_min(),
                max: state.constant_max(),
                computed_bounds: state.bounds.as_ref().and_then(|bounds| bounds.computed),
                ..Slot::new(state.named.clone(), purpose, state.per_actor, state.ty.clone(), state.keys.clone())
            });
        }
        for (id, actor) in self.pack.actors.iter().enumerate() {
            self.program.actors.push(actor.named.clone());
            self.program.initial_tags.extend(actor.tags.iter().map(|&tag| (tag, id)));
            for (state, keys, value) in actor.values.iter().cloned() {
                self.program.initial_values.push(InitialValue { slot: SlotId(state.0), actor: id, keys, value });
            }
        }
    }

    pub(super) fn bounds(&mut self) {
        for (index, state) in self.pack.states.iter().enumerate() {
            let Some(bounds) = &state.bounds else { continue };
            let name = format!("the bounds of `{}`", state.named.name);
            let clamp = self.pure_function(name, bounds.span, &bounds.params, |this| {
                let [min, max] = [&bounds.min, &bounds.max].map(|bound| bound.as_ref().map(|bound| this.expr(bound)));
                let value = this.param(0);
                let clamped =
                    value.clone().retyped(state.ty.present().clone()).clamped(min, max).retyped(state.ty.clone());
                if state.ty.is_optional() { value.clone().not_none().choose(clamped, value) } else { clamped }
            });
            self.program[SlotId(index)].clamp = Some(clamp);
            self.program.named_in_bounds.extend(bounds.mentions.clone());
        }
    }
}
