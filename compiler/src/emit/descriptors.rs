//! Describes the pack to the kernel.

use std::collections::HashMap;

use tagalong_abi::descriptor::{self, BY_NO_PARAMETER, NO_TAG, Pack, Signature, Slice, purpose};
use tagalong_abi::hash;

use super::Module;
use crate::ir::{
    self, BEHIND_THE_WALL, FunctionId, Named, Part, Program, Purpose, RecordId, SlotId, Stmt, StmtKind, TaskId,
    TaskKind, Type,
};

/// See [`Signature::cancelled_by`].
fn cancelled_by(program: &Program) -> HashMap<TaskId, u32> {
    let mut bits = HashMap::new();
    for function in &program.functions {
        ir::walk(&function.body, &mut |part| {
            let Part::Stmt(Stmt { kind: StmtKind::Cancel(task, arguments), .. }) = part else { return };
            let fields = (0..BY_NO_PARAMETER).zip(&program[program[*task].params].fields).zip(arguments);
            let indexed = fields
                .filter(|((_, field), given)| given.is_some() && (field.ty == Type::Text || !field.ty.owns_memory()));
            *bits.entry(*task).or_default() |=
                indexed.map(|((bit, _), _)| 1 << bit).reduce(|a, b| a | b).unwrap_or(1 << BY_NO_PARAMETER);
        });
    }
    bits
}

impl Module<'_> {
    pub(super) fn describe(&mut self) -> Pack {
        let program = self.program;
        let everyone = Named::built_in("actors", "");
        let tags = program.tags().iter().chain([&everyone]).zip(&program.tag_changed);
        let event_count = program.tasks.iter().filter(|task| task.kind != TaskKind::Routine).count() as u32;
        let (mut events_by_name, cancelled_by) = (Vec::from_iter(0..event_count), cancelled_by(program));
        events_by_name.sort_by_key(|&event| &program[program[self.tasks[event as usize]].params].named.name);
        Pack {
            name: self.image.name(&program.pack),
            version: self.image.text(&program.version),
            manifest: self.image.text(&serde_json::to_string(&super::manifest(program)).unwrap_or_default()),
            // Which files the code names is known only once it is generated.
            files: Slice::default(),
            retired: self.image.texts(&program.retired),
            add_ons: self.image.texts(program.add_ons.as_flattened()),
            rows: self.layout.rows,
            row_size: self.layout.row_size,
            row_flags: self.layout.row_flags,
            world_flags: self.layout.world_flags,
            actors: self.array(&program.actors, |this, actor| this.image.name(actor)),
            tags: self.array(tags, |this, (named, &changed)| descriptor::Tag {
                name: this.image.name(named),
                changed: this.entry(changed),
            }),
            slots: self.array((0..program.slots.len()).map(SlotId), Self::slot),
            tasks: self.array(self.tasks.clone(), |this, task| {
                let cancelled_by = cancelled_by.get(&task).copied().unwrap_or(0);
                Signature { cancelled_by, ..this.signature(program[task].params, Some(program[task].run), false) }
            }),
            event_count,
            events_by_name: self.image.array(&events_by_name),
            spenders: Slice::default(),
            outcomes: self.array(&program.outcomes, |this, outcome| this.signature(outcome.params, None, false)),
            queries: self.array(&program.queries, |this, query| this.signature(query.params, Some(query.run), true)),
            watchers: self.array(&program.watchers, |this, watcher| descriptor::Watcher {
                name: this.image.text(&watcher.named.name),
                tag: watcher.tag.map_or(NO_TAG, |tag| tag as u32),
                check: this.entry(Some(watcher.check)),
                is_due: this.entry(watcher.is_tested_by_kernel.then_some(watcher.is_due)),
                sleeps: watcher.sleeps.into(),
            }),
            every: self.array(&program.every, |this, rule| descriptor::Every {
                name: this.image.text(&rule.name),
                period: Slice::of(rule.period),
                run: this.entry(Some(rule.run)),
            }),
            patches: self.array(&program.patches, |this, patch| descriptor::Patch {
                name: this.image.name(&patch.named),
                run: this.entry(Some(patch.run)),
            }),
            initial_values: self.array(&program.initial_values, |this, initial| descriptor::InitialValue {
                slot: initial.slot.0 as u32,
                actor: initial.actor as u32,
                keys: std::array::from_fn(|index| {
                    Slice::of(initial.keys.get(index).map_or(0, |key| this.image.word(key)))
                }),
                value: Slice::of(this.image.word(&initial.value)),
            }),
            initial_tags: self.array(&program.initial_tags, |_, &(tag, actor)| descriptor::InitialTag {
                tag: tag as u32,
                actor: actor as u32,
            }),
            ticked: self.entry(program.ticked),
            catalogue: program.catalogue.as_ref().map_or(0, |catalogue| self.image.catalogue(catalogue)),
            translate: self.entry(program.translate),
            report_failure: self.entry(program.report_failure),
        }
    }

    fn array<T, D: bytemuck::Pod>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut describe: impl FnMut(&mut Self, T) -> D,
    ) -> Slice {
        let described: Vec<D> = items.into_iter().map(|item| describe(self, item)).collect();
        self.image.array(&described)
    }

    fn signature(&mut self, params: RecordId, run: Option<FunctionId>, has_result: bool) -> Signature {
        Signature {
            name: self.image.name(&self.program[params].named),
            params: self.image.type_ref(&Type::Record(params)),
            result: run.filter(|_| has_result).map_or(0, |run| self.image.type_ref(&self.program[run].result)),
            run: self.entry(run),
            cancelled_by: 0,
        }
    }

    fn slot(&mut self, id: SlotId) -> descriptor::Slot {
        let slot = &self.program[id];
        descriptor::Slot {
            name: self.image.name(&slot.named),
            purpose: match slot.purpose {
                Purpose::Stat => purpose::STAT,
                Purpose::Fact => purpose::FACT,
                Purpose::Threshold => purpose::THRESHOLD,
                Purpose::Unlocks => purpose::UNLOCKS,
                Purpose::Bookkeeping => purpose::BOOKKEEPING,
            },
            per_actor: slot.per_actor.into(),
            ty: self.image.type_ref(&slot.ty),
            keys: self.array(&slot.keys, |this, key| this.image.type_ref(key)),
            offset: self.layout[id].offset,
            cells: self.layout[id].cells,
            default: Slice::of(self.image.word(&slot.default)),
            origins: self.layout[id].origins.unwrap_or(0),
            salt: Slice::of(hash::bytes(slot.named.oldest().trim_end_matches(BEHIND_THE_WALL).as_bytes()) as i64),
            is_inherited: slot.is_inherited.into(),
            behind_wall: slot.behind_wall.map_or(0, |twin| twin.0 as u32),
            clamp: self.entry(slot.clamp),
            computed_bounds: Slice::of(slot.computed_bounds.map_or(0, |hash| hash | 1) as i64),
            written: self.entry(slot.written),
        }
    }
}
