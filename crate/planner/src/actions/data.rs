//! Decides whether a data source is read while planning or during the apply, and asks the simulated
//! providers for attributes.

use planground_lang::{Diagnostic, Value, hash::derive};

use planground_provider::{Attributes, Creation, Writer, is_equivalent};

use super::{Planner, remote_state, resources::Instance};
use crate::{
    Action, ActionReason, Address, Cause, Change, ChangeId, Providers, Subject, diff,
    eval::{PlannedId, Uses, work},
    plan::{ChangeDetail, PlannedChange},
    state::Object,
};

impl Planner<'_> {
    /// `awaited_change` is a change that must be applied before the data source can be read.
    pub(super) fn plan_read(
        &self,
        instance: &Instance<'_>,
        arguments: Value,
        uses: &Uses,
        awaited_change: Option<PlannedId>,
    ) -> Result<PlannedChange, Diagnostic> {
        let address = &instance.address;

        let mut causes: Vec<Cause> = arguments
            .entries()
            .unwrap_or_default()
            .iter()
            .filter(|(_, value)| !value.is_wholly_known())
            .map(|(name, value)| self.cause(instance, uses, name, Some(value)))
            .collect();
        let reason_to_defer = if !causes.is_empty() {
            Some(ActionReason::ConfigUnknown)
        } else if let Some(source) = awaited_change {
            causes.push(Cause {
                source: Some(ChangeId::provisional(source)),
                ..Cause::default()
            });
            Some(ActionReason::DependencyPending)
        } else {
            None
        };

        let position = self
            .prior_data_results
            .binary_search_by(|prior| prior.object.address.cmp(address));
        let prior = position
            .ok()
            .map(|position| &self.prior_data_results[position]);
        let real_result = prior
            .map(|prior| &prior.object)
            .filter(|stored| self.can_repeat_result(instance, stored, &arguments));

        let untyped_arguments = prior
            .filter(|_| reason_to_defer.is_none())
            .and_then(|prior| instance.arguments_read_without_schema(&prior.object, &arguments));

        let value = match (reason_to_defer, real_result, &untyped_arguments) {
            (Some(_), ..) => instance.planned_object(&arguments),
            (None, Some(stored), _) => instance.schemaless().kept(stored, &arguments),
            (None, None, Some(as_stored)) => {
                let provided = instance.provided_values(self.providers, as_stored)?;
                let seed = read_seed(address, as_stored);
                instance.schemaless().created(as_stored, seed, provided)
            }
            (None, None, None) => {
                let creation = Creation {
                    seed: read_seed(address, &arguments),
                    time: self.time,
                };
                instance.create_or_read(self.providers, &arguments, creation)?
            }
        };

        // The data source of a check block is read now, and again at the end of the apply.
        let reason =
            reason_to_defer.or(instance.block.in_check.then_some(ActionReason::CheckNested));
        let action = if reason.is_some() {
            Action::Read
        } else {
            Action::NoOp
        };

        let change = Change {
            reason,
            causes,
            moved_from: prior.and_then(|prior| prior.moved_from.clone()),
            after: Some(value),
            ..Change::new(address.clone(), action)
        };
        let detail = ChangeDetail {
            repeats_real_result: real_result.is_some() && action == Action::NoOp,
            arguments: Some(arguments),
            ..ChangeDetail::default()
        };
        Ok(PlannedChange { change, detail })
    }

    /// What a real provider gave for the same arguments is better than anything that the simulation
    /// would make up, unless the user has chosen other values.
    fn can_repeat_result(
        &self,
        instance: &Instance<'_>,
        stored: &Object,
        arguments: &Value,
    ) -> bool {
        if !stored.is_real()
            || instance.block.has_exact_type()
            || remote_state::is_local(&instance.address, arguments)
        {
            return false;
        }

        let has_default_values = instance.ask_provider(arguments, |subject| {
            self.providers.values_are_defaults(subject)
        });
        has_default_values == Some(true)
            && diff::argument_names(stored, arguments)
                .iter()
                .all(|name| !diff::differs(stored, name, arguments))
    }
}

impl Instance<'_> {
    /// Asks a question about this instance, or gives `None` if its provider could not be resolved.
    pub(super) fn ask_provider<Answer>(
        &self,
        arguments: &Value,
        question: impl FnOnce(&Subject<'_>) -> Answer,
    ) -> Option<Answer> {
        let walker = self.context.walker;
        let provider = walker.configuration.provider_of(self.declaration)?;
        let provider_arguments =
            &walker.provider_arguments(self.context.module_instance, self.declaration);
        Some(question(&Subject {
            address: &self.address,
            provider: &provider.address,
            arguments,
            provider_arguments,
        }))
    }

    /// The arguments of an unchanged data source as they were stored, if it was read before its
    /// schema was known. It has to be read in that way again, since other objects hold its made-up
    /// values and would otherwise seem to change.
    fn arguments_read_without_schema(&self, stored: &Object, arguments: &Value) -> Option<Value> {
        if !self.block.has_described_type() || stored.writer() != Writer::SimulationWithoutSchema {
            return None;
        }

        let computed = stored.computed.as_ref()?;
        let entries = stored.attributes.entries()?.iter();
        let as_stored = Value::object(
            entries
                .filter(|(name, _)| !computed.contains(name))
                .cloned(),
        );
        is_equivalent(&as_stored, arguments).then_some(as_stored)
    }

    /// The object that creating the instance, or reading it, gives.
    pub fn create_or_read(
        &self,
        providers: &dyn Providers,
        arguments: &Value,
        creation: Creation,
    ) -> Result<Value, Diagnostic> {
        let provided = self.provided_values(providers, arguments)?;
        Ok(self.created_object(arguments, creation, provided))
    }

    /// The attributes that come from the scenario, a profile or another state.
    fn provided_values(
        &self,
        providers: &dyn Providers,
        arguments: &Value,
    ) -> Result<Attributes, Diagnostic> {
        let walker = self.context.walker;
        let header = self.block.header;
        let mut provided = self
            .ask_provider(arguments, |subject| providers.values(subject))
            .unwrap_or_default();

        // Outputs that the user gives are preferred to those in the state file.
        if remote_state::is_local(&self.address, arguments)
            && provided.iter().all(|(name, _)| &**name != "outputs")
        {
            provided.extend(remote_state::read(
                walker,
                &self.address,
                arguments,
                header,
            )?);
        }

        work::charge_provided_values(walker.budget(), &provided)
            .map_err(|error| error.at(header))?;
        Ok(provided)
    }
}

/// The seed for a data source's made-up attributes. The same type and arguments give the same
/// result in every plan, and different ones give a different result.
pub(crate) fn read_seed(address: &Address, arguments: &Value) -> u64 {
    derive(derive(0, &address.resource.kind), arguments.to_json())
}
