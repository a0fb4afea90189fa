//! Settings that are valid but have no effect, which is most often a misspelling.

use std::rc::Rc;

use planground_lang::{Diagnostic, Value, nearest};
use planground_planner::{ChangeId, Plan};
use rustc_hash::FxHashMap;

use super::unmatched::unmatched;
use crate::bridge::attribute;
use crate::cloud::leads_to_a_value;
use crate::{Block, Given, Planned, Scenario, Selector, Setting, Variant};

/// Finding the nearest match reads the whole plan, so it is not done for more selectors than anyone
/// would read.
const MOST_WARNINGS: usize = 20;

/// How many objects are searched for a similar name.
const SAMPLE: usize = 200;

impl Scenario {
    /// The warnings about the file as a whole, such as a selector that matches nothing in any of
    /// these plans. [`crate::Lane::diagnostics`] has those of each variant.
    pub fn warnings(&self, plans: &[&Planned]) -> Vec<Diagnostic> {
        let mut warnings = shadowed(&self.simulate);
        let mut distinct: Vec<&Planned> = plans.to_vec();
        distinct.dedup_by(|a, b| std::ptr::eq(*a, *b));
        if !distinct.is_empty() {
            let members = self.services.iter().flat_map(|service| {
                let span = service
                    .block
                    .get("members")
                    .and_then(|setting| setting.span);
                service.members.iter().map(move |selector| (selector, span))
            });
            let of_services =
                members.filter_map(|(selector, span)| unmatched(selector, span, &distinct));
            let of_blocks = self
                .simulate
                .iter()
                .flat_map(|block| of_block(block, &distinct));
            warnings.extend(of_services.chain(of_blocks).take(MOST_WARNINGS));
        }
        warnings.sort_by_key(|warning| warning.span);
        warnings
    }
}

pub(super) fn of_variant(variant: &Variant, planned: &Planned) -> Vec<Diagnostic> {
    let blocks = variant
        .limits
        .iter()
        .chain(&variant.rollouts)
        .chain(&variant.simulate);
    blocks
        .flat_map(|block| of_block(block, &[planned]))
        .chain(shadowed(&variant.simulate))
        .take(MOST_WARNINGS)
        .collect()
}

fn of_block(block: &Block, plans: &[&Planned]) -> Vec<Diagnostic> {
    let Some(selector) = &block.selector else {
        return Vec::new();
    };
    match unmatched(selector, block.header, plans) {
        Some(warning) => vec![warning],
        None => block
            .settings
            .iter()
            .flat_map(|setting| absent_attributes(selector, setting, plans))
            .collect(),
    }
}

fn absent_attributes(
    selector: &Selector,
    setting: &Setting,
    plans: &[&Planned],
) -> Vec<Diagnostic> {
    let (names, lists_arguments) = match (setting.spec.name, &setting.value) {
        ("per" | "conflicts_on" | "locks_on" | "unique", Given::Names(names)) => (names, false),
        ("forces_replacement" | "updates_in_place", Given::Names(names)) => (names, true),
        _ => return Vec::new(),
    };
    let instances: Vec<(&Plan, ChangeId)> = (plans.iter())
        .flat_map(|planned| {
            planned
                .select(selector)
                .into_iter()
                .map(move |instance| (&planned.plan, ChangeId(instance)))
        })
        .collect();

    let has_schema =
        |(plan, id): &(&Plan, ChangeId)| plan.changes[id.0 as usize].address.resource.has_schema();
    if lists_arguments && !instances.is_empty() && instances.iter().all(has_schema) {
        let detail = format!(
            "What {selector} selects plans as the real type does, whatever {} says.",
            setting.spec.name
        );
        return vec![
            Diagnostic::warning("Setting has no effect", detail)
                .at(setting.span)
                .hint("Remove it."),
        ];
    }

    let objects: Vec<&Value> = (instances.iter())
        .flat_map(|(plan, id)| {
            [
                plan.changes[id.0 as usize].before.as_ref(),
                plan.outcome().value(*id),
            ]
        })
        .flatten()
        .collect();
    let is_present = |name: &str| match lists_arguments {
        // An argument that is written may be null in every variant.
        true => {
            objects.iter().any(|object| leads_to_a_value(object, name))
                || instances
                    .iter()
                    .any(|(plan, id)| plan.writes_argument(*id, name))
        }
        false => objects
            .iter()
            .any(|object| attribute(object, name).is_some()),
    };

    let present = objects
        .iter()
        .take(SAMPLE)
        .flat_map(|object| object.entries().unwrap_or_default());
    let mut others: Vec<&str> = present.map(|(name, _)| &**name).collect();
    others.retain(|other| !names.iter().any(|name| **name == **other));
    others.sort_unstable();
    others.dedup();

    let warn = |name: &Rc<str>| {
        let hint = match nearest(name, others.iter().copied()) {
            Some(close) => format!("Did you mean \"{close}\"?"),
            None if others.is_empty() => "Correct the name, or remove it.".to_owned(),
            None => format!("It has: {}.", others.join(", ")),
        };
        let detail = format!("Nothing that {selector} selects has \"{name}\".");
        Diagnostic::warning("Attribute not found", detail)
            .at(setting.span)
            .hint(hint)
    };
    let absent = names
        .iter()
        .take(SAMPLE)
        .filter(|name| &***name != "*" && !objects.is_empty() && !is_present(name));
    absent.take(MOST_WARNINGS).map(warn).collect()
}

/// Settings that a later block with the same selector sets again.
fn shadowed(blocks: &[Rc<Block>]) -> Vec<Diagnostic> {
    let mut latest = FxHashMap::default();
    let settings = blocks
        .iter()
        .flat_map(|block| block.settings.iter().map(move |setting| (block, setting)));
    let warnings = settings
        .filter(|(_, setting)| setting.spec.name != "assumed")
        .filter_map(|(block, setting)| {
            let earlier = latest.insert((&block.selector, setting.spec.name), setting.span)??;
            let detail = format!(
                "A later {} block sets {} again.",
                block.title(),
                setting.spec.name
            );
            Some(
                Diagnostic::warning("Setting has no effect", detail)
                    .at(earlier)
                    .related(setting.span?, "This one holds."),
            )
        });
    warnings.take(MOST_WARNINGS).collect()
}
