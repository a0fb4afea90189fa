//! The warning for a selector that picks nothing, with the selector that was probably meant.

use std::cmp::Reverse;

use planground_lang::{Diagnostic, Span, nearest};
use planground_planner::{Address, Key, ModulePath, Resource, Target};

use crate::{Planned, Selector};

/// How many instances of one block are searched for a similar key.
const MAX_SAMPLED_INSTANCES: usize = 1000;

/// A warning, unless the selector picks something in one of the plans. A block with no instances
/// counts as something, since a `count` of zero is no mistake.
pub(super) fn unmatched(
    selector: &Selector,
    span: Option<Span>,
    plans: &[&Planned],
) -> Option<Diagnostic> {
    let has_instances = |planned: &&Planned| !planned.select(selector).is_empty();
    let is_selected = |resource: &Resource| selector.selects(&resource.address, &resource.provider);
    if *selector == Selector::All
        || plans.iter().any(has_instances)
        || resources(plans).any(is_selected)
    {
        return None;
    }

    let detail = format!("Nothing in the plan matches {selector}.");
    let warning = Diagnostic::warning("Selector matches nothing", detail).at(span);

    let candidates = candidates(selector, plans);
    Some(match most_similar(&selector.to_string(), &candidates) {
        Some(similar) => warning.hint(format!("The nearest match is {similar}.")),
        None => warning,
    })
}

fn resources<'a>(plans: &[&'a Planned]) -> impl Iterator<Item = &'a Resource> {
    plans.iter().flat_map(|planned| &planned.plan.resources)
}

/// The selectors that may have been meant, sorted.
fn candidates(selector: &Selector, plans: &[&Planned]) -> Vec<String> {
    // A wrong key, or a module path that was left out, is likelier than any other misspelling.
    let mut candidates = Vec::new();
    if let Selector::Address(target) = selector {
        candidates = with_other_keys(target, plans);
        if candidates.is_empty() {
            candidates = in_other_modules(target, plans);
        }
    }
    if candidates.is_empty() {
        candidates = resources(plans).flat_map(selectors_for).collect();
    }

    candidates.sort();
    candidates.dedup();
    candidates
}

/// The addresses that differ from the target only in their keys.
fn with_other_keys(target: &Target, plans: &[&Planned]) -> Vec<String> {
    let as_precise_as_target = |address: &Address| match (&target.resource, &target.key) {
        (None, _) => address.module.to_string(),
        (Some(_), Key::None) => address.module.qualify(&address.resource),
        (Some(_), _) => address.to_string(),
    };

    let changes = plans.iter().flat_map(|planned| &planned.plan.changes);
    changes
        .map(|change| &change.address)
        .filter(|address| target.names_block(&address.module, &address.resource))
        .take(MAX_SAMPLED_INSTANCES)
        .map(as_precise_as_target)
        .collect()
}

/// The resources that have the target's type and name, in whatever module.
fn in_other_modules(target: &Target, plans: &[&Planned]) -> Vec<String> {
    resources(plans)
        .filter(|resource| target.resource.as_ref() == Some(&resource.address.resource))
        .map(|resource| resource.address.to_string())
        .collect()
}

/// The selectors for a resource's address, its type, its provider and each module around it.
fn selectors_for(resource: &Resource) -> Vec<String> {
    let (address, provider) = (&resource.address, &resource.provider);
    let of_type = Selector::Type {
        mode: address.resource.mode,
        kind: address.resource.kind.clone(),
    };
    let of_any_alias = Selector::Provider {
        name: provider.name().into(),
        alias: None,
    };

    let mut selectors = vec![
        address.to_string(),
        of_type.to_string(),
        of_any_alias.to_string(),
        Selector::for_provider(provider).to_string(),
    ];

    let steps = address.module.steps();
    for depth in 1..=steps.len() {
        let module: ModulePath = steps[..depth].iter().cloned().collect();
        selectors.push(module.to_string());
    }
    selectors
}

/// A candidate that is only a typo away, or else the one that shares the most with the start and
/// the end of the text. Among those, the shortest and then the first wins.
fn most_similar<'a>(text: &str, candidates: &'a [String]) -> Option<&'a str> {
    let similarity = |candidate: &&str| {
        let at_start = common_length(candidate.bytes(), text.bytes());
        let at_end = common_length(candidate.bytes().rev(), text.bytes().rev());
        (at_start + at_end, Reverse(candidate.len()))
    };

    let candidates = candidates.iter().map(String::as_str);
    nearest(text, candidates.clone()).or_else(|| candidates.rev().max_by_key(similarity))
}

fn common_length(left: impl Iterator<Item = u8>, right: impl Iterator<Item = u8>) -> usize {
    let pairs = left.zip(right);
    pairs.take_while(|(left, right)| left == right).count()
}
