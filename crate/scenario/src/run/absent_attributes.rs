//! The warning for a setting that names an attribute which none of the selected objects has.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span, Value, nearest};
use planground_planner::Plan;
use planground_sim::InstanceId;

use super::warnings::MAX_WARNINGS;
use crate::bridge::attribute;
use crate::cloud::leads_to_a_value;
use crate::instances::{Instances, change_id};
use crate::{AnySetting, AnyValue, Attributes, Planned, Selector, Setting};

/// How many objects are searched for a similar name.
const MAX_SAMPLED_OBJECTS: usize = 200;

/// What a block selects in the plans of all the variants that it applies to.
pub(super) struct Selection<'a> {
    selector: &'a Selector,
    plans: &'a [&'a Planned],
}

impl<'a> Selection<'a> {
    pub fn new(selector: &'a Selector, plans: &'a [&'a Planned]) -> Self {
        Selection { selector, plans }
    }

    /// Checks a setting that compares objects by their attributes, such as `unique`.
    pub fn absent_attributes(&self, setting: &Setting<Attributes>) -> Vec<Diagnostic> {
        let Some(names) = setting.value.names() else {
            return Vec::new();
        };

        let objects = objects_of(&self.instances());
        let is_present = |name: &str| {
            let mut objects = objects.iter();
            objects.any(|object| attribute(object, name).is_some())
        };
        self.warn_of_absent(names, setting.span(), &objects, is_present)
    }

    /// Checks `forces_replacement` or `updates_in_place`, unless it is computed.
    pub fn absent_arguments(&self, setting: &AnySetting) -> Vec<Diagnostic> {
        let Some(AnyValue::Names(names)) = setting.given_value() else {
            return Vec::new();
        };

        let instances = self.instances();
        let is_built_in = |(plan, instance): &(&Plan, InstanceId)| {
            plan.address_of(*instance)
                .resource
                .built_in_type()
                .is_some()
        };
        if !instances.is_empty() && instances.iter().all(is_built_in) {
            return vec![self.built_in_type_warning(setting)];
        }

        let objects = objects_of(&instances);
        let is_present = |name: &str| {
            // An argument that is written can still be null in every variant.
            let is_written = |(plan, instance): &(&Plan, InstanceId)| {
                plan.writes_argument(change_id(*instance), name)
            };
            objects.iter().any(|object| leads_to_a_value(object, name))
                || instances.iter().any(is_written)
        };
        self.warn_of_absent(&names, setting.span(), &objects, is_present)
    }

    fn instances(&self) -> Vec<(&'a Plan, InstanceId)> {
        let mut instances = Vec::new();
        for planned in self.plans {
            let selected = planned.select(self.selector).into_iter();
            instances.extend(selected.map(|instance| (&planned.plan, instance)));
        }
        instances
    }

    fn built_in_type_warning(&self, setting: &AnySetting) -> Diagnostic {
        let detail = format!(
            "planground knows how the real provider plans everything that {} selects, so it \
             ignores {}.",
            self.selector,
            setting.name()
        );
        Diagnostic::warning("Setting has no effect", detail)
            .at(setting.span())
            .hint("Remove the setting.")
    }

    fn warn_of_absent(
        &self,
        names: &[Rc<str>],
        span: Option<Span>,
        objects: &[&Value],
        is_present: impl Fn(&str) -> bool,
    ) -> Vec<Diagnostic> {
        // Without any object, there is nothing to tell a right name from a wrong one by.
        if objects.is_empty() {
            return Vec::new();
        }

        let warn = |name: &str| {
            let detail = format!("Nothing that {} selects has \"{name}\".", self.selector);
            Diagnostic::warning("Attribute not found", detail)
                .at(span)
                .hint(suggestion(name, names, objects))
        };
        let names = names.iter().map(|name| &**name);
        let absent = names.filter(|name| *name != "*" && !is_present(name));
        absent.take(MAX_WARNINGS).map(warn).collect()
    }
}

/// The objects of the instances, both before and after the apply.
fn objects_of<'a>(instances: &[(&'a Plan, InstanceId)]) -> Vec<&'a Value> {
    let mut objects = Vec::new();
    for &(plan, instance) in instances {
        objects.extend(&plan.change_of(instance).before);
        objects.extend(plan.final_value_of(instance));
    }
    objects
}

/// Suggests attributes that the objects do have, and that the setting does not list already.
fn suggestion(absent: &str, listed: &[Rc<str>], objects: &[&Value]) -> String {
    let sampled = objects.iter().take(MAX_SAMPLED_OBJECTS);
    let mut others: Vec<&str> = sampled
        .flat_map(|object| object.entries().unwrap_or_default())
        .map(|(name, _)| &**name)
        .collect();
    others.sort_unstable();
    others.dedup();
    others.retain(|other| !listed.iter().any(|name| **name == **other));

    match nearest(absent, others.iter().copied()) {
        Some(similar) => format!("Did you mean \"{similar}\"?"),
        None if others.is_empty() => "Correct the name, or remove it.".to_owned(),
        None => format!("Its other attributes are: {}.", others.join(", ")),
    }
}
