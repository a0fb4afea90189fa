//! Settings that are valid but have no effect, which is most often a misspelling.

use std::rc::Rc;

use planground_lang::{Diagnostic, Value, nearest};
use planground_planner::ChangeId;
use rustc_hash::FxHashMap;

use crate::bridge::attribute;
use crate::selector::unmatched;
use crate::{Block, Given, Planned, Scenario, Selector, Setting, Variant};

/// Finding the nearest match reads the whole plan, so it is not done for more selectors than anyone would read.
const MOST_WARNINGS: usize = 20;

/// How many objects are searched for a similar name.
const SAMPLE: usize = 200;

impl Scenario {
    /// The warnings about the file as a whole, such as a selector that matches nothing in any of these plans.
    /// [`crate::Lane::diagnostics`] has those of each variant.
    pub fn warnings(&self, plans: &[&Planned]) -> Vec<Diagnostic> {
        let mut warnings = shadowed(&self.simulate);
        let mut distinct: Vec<&Planned> = plans.to_vec();
        distinct.dedup_by(|a, b| std::ptr::eq(*a, *b));
        if !distinct.is_empty() {
            let members = self.services.iter().flat_map(|service| {
                let span = service.block.get("members").and_then(|setting| setting.span);
                service.members.iter().map(move |selector| (selector, span))
            });
            let of_services = members.filter_map(|(selector, span)| unmatched(selector, span, &distinct));
            let of_blocks = self.simulate.iter().flat_map(|block| of_block(block, &distinct));
            warnings.extend(of_services.chain(of_blocks).take(MOST_WARNINGS));
        }
        planground_lang::sort::by_key(&mut warnings, |warning| warning.span);
        warnings
    }
}

pub(super) fn of_variant(variant: &Variant, planned: &Planned) -> Vec<Diagnostic> {
    let blocks = variant.limits.iter().chain(&variant.rollouts).chain(&variant.simulate);
    blocks
        .flat_map(|block| of_block(block, &[planned]))
        .chain(shadowed(&variant.simulate))
        .take(MOST_WARNINGS)
        .collect()
}

fn of_block(block: &Block, plans: &[&Planned]) -> Vec<Diagnostic> {
    let Some(selector) = &block.selector else { return Vec::new() };
    match unmatched(selector, block.header, plans) {
        Some(warning) => vec![warning],
        None => block.settings.iter().flat_map(|setting| absent_attributes(selector, setting, plans)).collect(),
    }
}

fn absent_attributes(selector: &Selector, setting: &Setting, plans: &[&Planned]) -> Vec<Diagnostic> {
    let (names, is_needed) = match (setting.spec.name, &setting.value) {
        ("per" | "conflicts_on" | "locks_on" | "unique", Given::Names(names)) => (names, true),
        // These lists rightly name arguments that a configuration leaves out.
        ("forces_replacement" | "updates_in_place", Given::Names(names)) => (names, false),
        _ => return Vec::new(),
    };
    let objects: Vec<&Value> = (plans.iter())
        .flat_map(|planned| planned.select(selector).into_iter().map(move |instance| (&planned.plan, instance)))
        .flat_map(|(plan, instance)| {
            [plan.changes[instance as usize].before.as_ref(), plan.outcome().value(ChangeId(instance))]
        })
        .flatten()
        .collect();
    let lack = |objects: &[&Value], name: &str| objects.iter().all(|object| attribute(object, name).is_none());
    let sample = &objects[..objects.len().min(SAMPLE)];
    let warn = |name: &Rc<str>| {
        let present = sample.iter().flat_map(|object| object.entries().unwrap_or_default()).map(|(name, _)| &**name);
        let mut present: Vec<&str> = present.filter(|other| !names.iter().any(|it| **it == **other)).collect();
        planground_lang::sort::ascending(&mut present);
        present.dedup();
        let hint = match nearest(name, present.iter().copied()) {
            Some(close) => format!("Did you mean \"{close}\"?"),
            None if is_needed && !present.is_empty() => format!("It has: {}.", present.join(", ")),
            None => return None,
        };
        let detail = format!("Nothing that {selector} selects has \"{name}\".");
        let warning = Diagnostic::warning("Attribute not found", detail).hint(hint);
        lack(&objects, name).then_some(warning.at(setting.span))
    };
    names.iter().take(SAMPLE).filter(|name| &***name != "*" && lack(sample, name)).filter_map(warn).collect()
}

/// Settings that a later block with the same selector sets again.
fn shadowed(blocks: &[Rc<Block>]) -> Vec<Diagnostic> {
    let mut latest = FxHashMap::default();
    let settings = blocks.iter().flat_map(|block| block.settings.iter().map(move |setting| (block, setting)));
    let warnings = settings.filter(|(_, setting)| setting.spec.name != "assumed").filter_map(|(block, setting)| {
        let earlier = latest.insert((&block.selector, setting.spec.name), setting.span)??;
        let detail = format!("A later {} block sets {} again.", block.title(), setting.spec.name);
        Some(Diagnostic::warning("Setting has no effect", detail).at(earlier).related(setting.span?, "This one holds."))
    });
    warnings.take(MOST_WARNINGS).collect()
}
