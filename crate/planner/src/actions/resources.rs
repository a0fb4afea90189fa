//! Plans every instance of one block.

use std::ops::Range;

use planground_lang::{Diagnostic, Origins, Rest, Value, hash::derive};
use rustc_hash::FxHashMap;

use super::{Planner, update_or_replace::Triggers};
use crate::{
    Action, Address, Cause, ChangeId, EdgeKind, Key, Mode, Owner, Target,
    config::{NodeId, model::ResourceBlock},
    eval::{Checking, FrameId, GATE, Instance, Memos, Place, Uses, Walker},
    object::Shaper,
    state::existing::objects_of,
};

/// One instance that is being planned.
pub(super) struct Visit<'a> {
    pub place: Place<'a>,
    pub node: NodeId,
    pub shaper: Shaper<'a>,
    pub address: Address,
    pub uses: Uses,
}

/// An ephemeral resource is opened whenever it is needed, so it is always known and only passes
/// order on.
pub(crate) fn open_ephemeral(
    place: &Place<'_>,
    block: &ResourceBlock,
    address: &Address,
) -> Result<Value, Diagnostic> {
    let mut uses = Uses::default();
    let arguments = place.arguments(block, &mut uses)?;
    let rest = Rest::MadeUp {
        seed: derive(0, address),
        instance: u32::MAX,
    };
    let value = Value::open_object(
        arguments.entries().unwrap_or_default().iter().cloned(),
        rest,
    )
    .ephemeral();
    Ok(value.with_origins(Origins::union(
        uses.0.into_iter().map(|(origins, _)| origins),
    )))
}

impl Planner<'_> {
    /// Finds the block of each object, and gives the objects of each block.
    pub(super) fn find_blocks(&mut self) -> FxHashMap<NodeId, Vec<u32>> {
        let mut by_node: FxHashMap<NodeId, Vec<u32>> = FxHashMap::default();
        for (position, existing) in (0..).zip(&mut self.existing) {
            let address = &existing.object.address;
            existing.node = self
                .configuration
                .find_block(&address.module, Some(&address.resource));
            existing
                .node
                .into_iter()
                .for_each(|node| by_node.entry(node).or_default().push(position));
        }
        by_node
    }

    /// `objects` are those of the block, in every module instance.
    pub(super) fn resource(
        &mut self,
        walker: &mut Walker<'_>,
        node: NodeId,
        block: &ResourceBlock,
        objects: &[u32],
    ) -> Result<(), Diagnostic> {
        self.imports.evaluate(walker, node, self.coverage)?;
        for frame in walker.frames(node) {
            let module = walker.layout.frame(frame).path.clone();
            let whole = Address {
                module,
                resource: block.name.clone(),
                key: Key::None,
            };
            if let Some(lifecycle) = &block.lifecycle {
                walker.propose(frame, &lifecycle.proposed, || {
                    Owner::Block(Target::from(&whole))
                })?;
            }
            let first = self.changes.len() as u32;
            let here = if objects.is_empty() {
                0..0
            } else {
                objects_of(&self.existing[..self.stored], &whole)
            };
            let value = self.instances(walker, frame, node, &whole, here.clone())?;
            walker.set(frame, self.configuration.links[node].1, value);
            let declared = first..self.changes.len() as u32;
            for object in here {
                self.plan_surplus(object as u32, Some(block))?;
            }
            self.pending
                .planned
                .insert((node, frame), (declared, self.changes.len() as u32));
            self.pending.note(node, Some(frame), first, &self.changes);
        }
        let first = self.changes.len() as u32;
        for &object in objects {
            self.plan_surplus(object, None)?;
        }
        self.pending.note(node, None, first, &self.changes);
        Ok(())
    }

    fn instances(
        &mut self,
        walker: &Walker<'_>,
        frame: FrameId,
        node: NodeId,
        whole: &Address,
        mut objects: Range<usize>,
    ) -> Result<Value, Diagnostic> {
        let Some(block) = self.configuration.block(node) else {
            return Ok(Value::null());
        };
        let instances = walker
            .place(frame)
            .expand(&block.repetition)
            .map_err(|error| error.or_at(block.header))?;
        walker
            .budget
            .instances(block, whole, &instances)
            .map_err(|error| error.at(block.header))?;
        let is_read = block.name.mode == Mode::Data && !instances.is_empty();
        let awaited = if is_read {
            self.pending.awaited(node, block, frame)?
        } else {
            None
        };
        let memos = (instances.len() > 1).then(Memos::default);
        let mut triggers = Triggers::default();
        let mut values = Vec::with_capacity(instances.len());
        self.changes.reserve(instances.len());
        for instance in &instances {
            let address = Address {
                key: instance.key.clone(),
                ..whole.clone()
            };
            // Instances and objects both come in the order of their keys.
            let key_of = |position: &usize| &self.existing[*position].object.address.key;
            objects.start += objects
                .clone()
                .take_while(|position| *key_of(position) < instance.key)
                .count();
            let is_current = |position: &usize| {
                *key_of(position) == instance.key
                    && self.existing[*position].object.deposed.is_none()
            };
            let current = objects
                .clone()
                .next()
                .filter(is_current)
                .map(|position| position as u32);
            current
                .into_iter()
                .for_each(|object| self.settled[object as usize] = true);
            let place = Place {
                instance: Some(instance),
                memos: memos.as_ref(),
                ..walker.place(frame)
            };
            let value = if !self.coverage.covers(node, &address) {
                continue;
            } else if block.name.mode == Mode::Ephemeral {
                open_ephemeral(&place, block, &address)?
            } else {
                let shaper = Shaper {
                    block,
                    origin: self.changes.len() as u32,
                };
                let visit = Visit {
                    place,
                    node,
                    shaper,
                    address,
                    uses: Uses::default(),
                };
                self.instance(visit, instance, current, awaited, &mut triggers)
                    .map_err(|error| in_instance(error, whole, instance))?
            };
            values.push((instance.key.clone(), value));
        }
        self.evaluated[node.index()] |= self.coverage.includes(node) && !instances.is_empty();
        let stored = if block.name.mode == Mode::Data {
            &self.readings
        } else {
            &self.existing[..self.stored]
        };
        Ok(self
            .coverage
            .collect(node, whole, &block.repetition, values, stored))
    }

    fn instance(
        &mut self,
        mut visit: Visit<'_>,
        instance: &Instance,
        current: Option<u32>,
        awaited: Option<u32>,
        triggers: &mut Triggers,
    ) -> Result<Value, Diagnostic> {
        let (block, place) = (visit.shaper.block, visit.place);
        if let Some((each, expr)) = instance.each.as_ref().zip(block.repetition.expr()) {
            visit
                .uses
                .add(each.origins(), EdgeKind::Repetition, expr.span());
        }
        if let Some(lifecycle) = &block.lifecycle {
            place.check(
                &lifecycle.preconditions,
                Checking::Precondition,
                &mut visit.uses,
            )?;
        }
        let arguments = place.arguments(block, &mut visit.uses)?;
        place
            .walker
            .budget
            .values(&arguments)
            .map_err(|error| error.at(block.header))?;
        let (change, mut detail, value) = match block.name.mode {
            Mode::Data => self.plan_read(&visit, arguments, awaited)?,
            _ => self.plan_managed(&mut visit, arguments, current, triggers)?,
        };
        let place = Place {
            itself: Some(&value),
            ..place
        };
        for expr in block
            .provisioners
            .iter()
            .filter(|expr| !expr.symbols.is_empty())
        {
            // Provisioners never run, so only what they wait for matters.
            let _ = place.evaluate_used(expr, &mut visit.uses);
        }
        if let Some(lifecycle) = &block.lifecycle {
            place.check(
                &lifecycle.postconditions,
                Checking::Postcondition,
                &mut visit.uses,
            )?;
        }
        (detail.node, detail.frame, detail.uses) =
            (Some(visit.node), Some(place.frame), visit.uses);
        self.changes.push((change, detail));
        Ok(value.with_origin(visit.shaper.origin))
    }

    /// Why an argument differs, or is unknown.
    pub(super) fn cause(
        &self,
        visit: &Visit<'_>,
        name: &std::rc::Rc<str>,
        value: Option<&Value>,
    ) -> Cause {
        let span = visit.shaper.block.template.span_of(name);
        let unknown = value.is_some_and(|value| !value.is_wholly_known());
        let behind = value
            .filter(|_| unknown)
            .and_then(Value::unknown_cause)
            .filter(|cause| cause.instance < visit.shaper.origin);
        let written_here = |(_, reason): &&(Origins, crate::Reason)| {
            span.zip(reason.span)
                .is_some_and(|(outer, inner)| outer.contains(inner))
        };
        let changing = || {
            visit
                .uses
                .0
                .iter()
                .filter(written_here)
                .find_map(|(origins, _)| self.changing_origin(origins))
        };
        Cause {
            argument: Some(name.clone()),
            span,
            unknown,
            source: behind
                .as_ref()
                .map(|cause| cause.instance)
                .or_else(changing)
                .map(ChangeId),
            source_attribute: behind.as_ref().map(|cause| cause.attribute.clone()),
            lost_in: behind.and_then(|cause| cause.function).map(Into::into),
            ..Cause::default()
        }
    }

    /// Looks at a few origins only, since every one of many instances may ask about the same large
    /// set.
    fn changing_origin(&self, origins: &Origins) -> Option<u32> {
        const EFFORT: usize = 32;
        let mut stack = vec![origins];
        for _ in 0..EFFORT {
            match stack.pop()? {
                Origins::One(origin)
                    if origin & GATE == 0
                        && self.changes.get(*origin as usize)?.0.action != Action::NoOp =>
                {
                    return Some(*origin);
                }
                Origins::Union(parts) => stack.extend(parts.iter().take(EFFORT).rev()),
                _ => {}
            }
        }
        None
    }
}

/// Refuses to destroy what `prevent_destroy` guards.
pub(super) fn check_may_destroy(
    block: &ResourceBlock,
    address: &Address,
    verb: &str,
) -> Result<(), Diagnostic> {
    let Some(guard) = block
        .lifecycle
        .as_ref()
        .and_then(|lifecycle| lifecycle.prevent_destroy)
    else {
        return Ok(());
    };
    Err(Diagnostic::error(
        "Instance cannot be destroyed",
        format!("The plan would {verb} {address}, which has prevent_destroy."),
    )
    .at(block.header)
    .related(guard, "It is set here.")
    .hint("Undo the change, or remove prevent_destroy if you mean it."))
}

/// Says which of several instances an error is about.
fn in_instance(mut error: Diagnostic, whole: &Address, instance: &Instance) -> Diagnostic {
    let address = Address {
        key: instance.key.clone(),
        ..whole.clone()
    };
    if address != address.without_keys() && !error.detail.contains(&address.to_string()) {
        error.detail.push_str(&format!(" (In {address}.)"));
    }
    error
}
