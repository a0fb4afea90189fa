//! The warning for a selector that picks nothing.

use planground_lang::{Diagnostic, Span, nearest};
use planground_planner::{Key, Resource};

use crate::Planned;
use crate::selector::Selector;

/// A warning that names the nearest match, unless the selector picks something in one of the plans.
/// A block with no instances counts, since a `count` of zero is no mistake.
pub(crate) fn unmatched(
    selector: &Selector,
    span: Option<Span>,
    plans: &[&Planned],
) -> Option<Diagnostic> {
    let resources = || plans.iter().flat_map(|planned| &planned.plan.resources);
    let has_instances = plans
        .iter()
        .any(|planned| !planned.select(selector).is_empty());
    if has_instances
        || *selector == Selector::All
        || resources().any(|it| selector.selects(&it.address, &it.provider))
    {
        return None;
    }
    let warning = Diagnostic::warning(
        "Selector matches nothing",
        format!("Nothing in the plan matches {selector}."),
    );
    let warning = warning.at(span);
    let mut candidates = Vec::new();
    if let Selector::Address(target) = selector {
        // A wrong key, or a module path that was left out, is nearer than any other spelling.
        let changes = plans.iter().flat_map(|planned| &planned.plan.changes);
        let same_block = changes
            .filter(|change| target.names_block(&change.address.module, &change.address.resource));
        candidates.extend(same_block.take(1000).map(|change| {
            match (&target.resource, &target.key) {
                (None, _) => change.address.module.to_string(),
                (_, Key::None) => change.address.module.qualify(&change.address.resource),
                _ => change.address.to_string(),
            }
        }));
        if candidates.is_empty() {
            let same_name =
                resources().filter(|it| Some(&it.address.resource) == target.resource.as_ref());
            candidates.extend(same_name.map(|it| it.address.to_string()));
        }
    }
    if candidates.is_empty() {
        candidates.extend(resources().flat_map(spellings));
    }
    candidates.sort();
    candidates.dedup();
    let text = selector.to_string();
    let names = || candidates.iter().map(String::as_str);
    let shared = |name: &&str| {
        let start = name
            .bytes()
            .zip(text.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let end = name
            .bytes()
            .rev()
            .zip(text.bytes().rev())
            .take_while(|(a, b)| a == b)
            .count();
        (start + end, std::cmp::Reverse(name.len()))
    };
    Some(
        match nearest(&text, names()).or_else(|| names().rev().max_by_key(shared)) {
            Some(name) => warning.hint(format!("The nearest match is {name}.")),
            None => warning,
        },
    )
}

/// Every selector that names this block.
fn spellings(resource: &Resource) -> Vec<String> {
    let Resource {
        address, provider, ..
    } = resource;
    let of_provider = |alias| {
        Selector::Provider {
            name: provider.name().into(),
            alias,
        }
        .to_string()
    };
    let of_type = Selector::Type {
        mode: address.resource.mode,
        kind: address.resource.kind.clone(),
    };
    let mut all = vec![
        address.to_string(),
        of_type.to_string(),
        of_provider(None),
        of_provider(provider.alias.clone()),
    ];
    let steps = address.module.steps();
    all.extend((1..=steps.len()).map(|depth| {
        steps[..depth]
            .iter()
            .cloned()
            .collect::<planground_planner::ModulePath>()
            .to_string()
    }));
    all
}
