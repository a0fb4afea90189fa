//! Data sources: read now, or during the apply.

use planground_lang::{Diagnostic, Value, hash::derive};

use super::{Planner, remote_state, resources::Visit};
use crate::{
    Action, ActionReason, Address, Cause, Change, ChangeId, Providers, Subject, builtin::Generated,
    config::NodeId, diff, eval::Place, object::Shaper, plan::Detail, state::Object,
};

/// Reads a data source or creates an object, with what its provider answers.
pub(crate) fn make(
    providers: &dyn Providers,
    place: &Place<'_>,
    node: NodeId,
    shaper: Shaper<'_>,
    address: &Address,
    arguments: &Value,
    generated: Generated,
) -> Result<Value, Diagnostic> {
    let answers = place
        .walker
        .configuration
        .provider_of(node)
        .map(|provider| {
            let provider_arguments = &place.walker.provider_arguments(place.frame, node);
            providers.values(&Subject {
                address,
                provider: &provider.address,
                arguments,
                provider_arguments,
            })
        });
    let mut answers = answers.unwrap_or_default();
    if remote_state::is_local(address, arguments)
        && answers.iter().all(|(name, _)| &**name != "outputs")
    {
        answers.extend(remote_state::read(
            place.walker,
            address,
            arguments,
            shaper.block.header,
        )?);
    }
    place
        .walker
        .budget
        .answers(&answers)
        .map_err(|error| error.at(shaper.block.header))?;
    Ok(shaper.made(arguments, generated, answers))
}

/// The same question gets the same answer in every plan, and a different question a different one.
pub(crate) fn read_seed(address: &Address, arguments: &Value) -> u64 {
    derive(derive(0, &address.resource.kind), arguments.to_json())
}

impl Planner<'_> {
    /// `awaited` is a change that must come first, if there is one.
    pub(super) fn plan_read(
        &self,
        visit: &Visit<'_>,
        arguments: Value,
        awaited: Option<u32>,
    ) -> Result<(Change, Detail, Value), Diagnostic> {
        let Visit {
            place,
            node,
            shaper,
            address,
            ..
        } = visit;

        let unknown = arguments
            .entries()
            .unwrap_or_default()
            .iter()
            .filter(|(_, value)| !value.is_wholly_known());
        let mut causes: Vec<Cause> = unknown
            .map(|(name, value)| self.cause(visit, name, Some(value)))
            .collect();
        let mut reason = (!causes.is_empty()).then_some(ActionReason::ConfigUnknown);
        if let Some(source) = awaited.filter(|_| reason.is_none()) {
            reason = Some(ActionReason::DependencyPending);
            causes.push(Cause {
                source: Some(ChangeId(source)),
                ..Cause::default()
            });
        }
        let position = self
            .readings
            .binary_search_by(|reading| reading.object.address.cmp(address));
        let earlier = position.ok().map(|position| &self.readings[position]);
        let real = earlier
            .map(|reading| &reading.object)
            .filter(|object| self.still_answers(visit, object, &arguments));
        let value = match (reason, real) {
            (Some(_), _) => shaper.pending(&arguments),
            (None, Some(object)) => shaper.kept(object, &arguments, None),
            (None, None) => {
                let generated = Generated {
                    seed: read_seed(address, &arguments),
                    time: self.time,
                };
                make(
                    self.providers,
                    place,
                    *node,
                    *shaper,
                    address,
                    &arguments,
                    generated,
                )?
            }
        };
        let reason = reason.or(shaper.block.in_check.then_some(ActionReason::CheckNested));
        let action = if reason.is_some() {
            Action::Read
        } else {
            Action::NoOp
        };
        let moved_from = earlier.and_then(|reading| reading.moved_from.clone());
        let change = Change {
            reason,
            causes,
            moved_from,
            after: Some(value.clone()),
            ..Change::new(address.clone(), action)
        };
        let answer_is_real = real.is_some() && reason.is_none();
        Ok((
            change,
            Detail {
                arguments: Some(arguments),
                answer_is_real,
                ..Detail::default()
            },
            value,
        ))
    }

    /// What a real provider answered to the same question beats anything that the simulation would
    /// make up.
    fn still_answers(&self, visit: &Visit<'_>, object: &Object, arguments: &Value) -> bool {
        let is_real = object.computed.is_none() && visit.shaper.block.builtin.is_none();
        if remote_state::is_local(&visit.address, arguments) {
            return false;
        }
        let Some(provider) = self
            .configuration
            .provider_of(visit.node)
            .filter(|_| is_real)
        else {
            return false;
        };
        let provider_arguments = &visit
            .place
            .walker
            .provider_arguments(visit.place.frame, visit.node);
        let subject = Subject {
            address: &visit.address,
            provider: &provider.address,
            arguments,
            provider_arguments,
        };
        self.providers.values_are_defaults(&subject)
            && !diff::argument_names(object, arguments)
                .iter()
                .any(|name| diff::differs(object, name, arguments))
    }
}
