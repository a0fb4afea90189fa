//! Evaluates the `when` setting of a `simulate` block for the instances of a plan.

use std::rc::Rc;

use planground_lang::{self as lang, Diagnostic, Evaluator, Reference, Resolved, Scope, Value};
use planground_planner::{Plan, ProviderAddress};
use planground_sim::InstanceId;
use rustc_hash::FxHashMap;

use crate::file::SimulateBlock;
use crate::instances::Instances;
use crate::settings::{Computable, Formula};

/// The instances for which a block's `when` is true, or all of them if it has none.
pub(super) fn narrow(
    block: &SimulateBlock,
    plan: &Plan,
    instances: &[InstanceId],
) -> Result<Vec<InstanceId>, Diagnostic> {
    let formula = match &block.when.value {
        None | Some(Computable::Fixed(true)) => return Ok(instances.to_vec()),
        Some(Computable::Fixed(false)) => return Ok(Vec::new()),
        Some(Computable::Formula(formula)) => formula,
    };

    let mut condition = Condition::new(formula);
    let mut chosen = Vec::new();
    for &instance in instances {
        match (condition.holds_for(plan, instance), block.when.span()) {
            (Ok(true), _) => chosen.push(instance),
            (Err(error), Some(span)) => {
                let hint = format!("This happened for {}.", plan.address_of(instance));
                return Err(error.or_at(span).hint(hint));
            }
            // A profile's condition may need an argument that is missing, as in an imported plan.
            (Ok(false) | Err(_), _) => {}
        }
    }
    Ok(chosen)
}

struct Condition<'a> {
    formula: &'a Formula,
    evaluator: Evaluator,
    /// The results so far, unless the formula refers to `self`.
    known: Option<FxHashMap<Inputs, bool>>,
}

/// An instance's provider, and the arguments that the plan changes.
type Inputs = (Rc<ProviderAddress>, Vec<Rc<str>>);

impl<'a> Condition<'a> {
    fn new(formula: &'a Formula) -> Self {
        let references = formula.expression.references();
        let uses_self = references.iter().any(|found| &*found.root == "self");
        Condition {
            formula,
            evaluator: Evaluator::new(formula.sources.clone(), lang::Settings::default()),
            known: (!uses_self).then(FxHashMap::default),
        }
    }

    fn holds_for(&mut self, plan: &Plan, instance: InstanceId) -> Result<bool, Diagnostic> {
        let causes = plan.change_of(instance).causes.iter();
        let changes: Vec<Rc<str>> = causes.filter_map(|cause| cause.argument.clone()).collect();
        let inputs = (plan.resource_of(instance).provider.clone(), changes);
        if let Some(&holds) = self.known.as_ref().and_then(|known| known.get(&inputs)) {
            return Ok(holds);
        }

        let scope = InstanceScope {
            plan,
            instance,
            changes: &inputs.1,
        };
        let value = self.evaluator.evaluate(&self.formula.expression, &scope)?;
        if value.is_known() && value.as_bool().is_none() {
            let detail = format!("The expression gives {value}, and not true or false.");
            return Err(Diagnostic::error("Invalid value for \"when\"", detail));
        }

        let holds = value.as_bool() == Some(true);
        if let Some(known) = &mut self.known {
            known.insert(inputs, holds);
        }
        Ok(holds)
    }
}

/// Resolves `self`, `provider` and `changes`. The reader has refused a condition that refers to
/// anything else.
struct InstanceScope<'a> {
    plan: &'a Plan,
    instance: InstanceId,
    changes: &'a [Rc<str>],
}

impl Scope for InstanceScope<'_> {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        if &*reference.root == "changes" {
            let names = self.changes.iter().cloned().map(Value::string);
            return Ok(Resolved::root(Value::tuple(names.collect())));
        }

        if &*reference.root == "provider" {
            let provider = &self.plan.resource_of(self.instance).provider;
            return Ok(Resolved::root(self.plan.provider_arguments(provider)));
        }

        let before = self.plan.change_of(self.instance).before.as_ref();
        let object = self.plan.final_value_of(self.instance).or(before);
        let entries = object.and_then(Value::entries).unwrap_or_default();
        let given = entries.iter().filter(|(_, value)| !value.is_null());
        Ok(Resolved::root(Value::object(given.cloned())))
    }
}
