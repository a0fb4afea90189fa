//! Reads the references that a plan's `configuration` section lists for its expressions.

use std::rc::Rc;

use planground_lang::{Json, is_identifier};
use planground_planner::outline::Reference;
use planground_planner::{ResourceName, Target};

use crate::plan_json::array_at;

/// At most this many of a reference's dots are tried as the end of the block's address. There can
/// be many, because a key in quotes may contain dots.
const MAX_DOTS_TRIED: usize = 64;

/// The references of an expression, or of all the expressions in nested blocks at any depth.
pub(super) fn references_in(expression: Option<&Json>) -> Vec<Reference> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(expression);

    while let Some(json) = pending.pop() {
        // Terraform lists each reference and then its prefixes: `a.b[0].id`, `a.b[0]`, `a.b`.
        let mut previous = "";
        for text in array_at(json, "references").iter().filter_map(Json::as_str) {
            let is_prefix_of_previous = previous
                .strip_prefix(text)
                .is_some_and(|rest| rest.starts_with(['.', '[']));
            if !is_prefix_of_previous {
                found.extend(parse_reference(text));
            }
            previous = text;
        }

        // A constant is the user's own data, which could have a key called `references`.
        let members = json.as_object().unwrap_or_default().iter();
        let nested = members.filter(|member| &*member.key != "constant_value");
        pending.extend(nested.rev().map(|member| &member.value));
        pending.extend(json.as_array().unwrap_or_default().iter().rev());
    }
    found
}

/// Returns `None` for a reference that cannot cause a dependency, such as `path.module`.
pub(super) fn parse_reference(text: &str) -> Option<Reference> {
    let (root, rest) = text.split_once('.')?;
    match root {
        "var" => first_name(rest).map(Reference::Variable),
        "local" => first_name(rest).map(Reference::Local),
        "each" if rest.starts_with("value") => Some(Reference::EachValue),
        "count" | "each" => Some(Reference::OwnKey),
        "self" | "path" | "terraform" | "tofu" => None,
        "resource" => parse_block_reference(rest),
        _ => parse_block_reference(text),
    }
}

/// Parses a reference to a resource or a module call, which is the shortest start of the text that
/// is a valid address. If none ends at a dot, the index is not a literal, and it is left out.
fn parse_block_reference(text: &str) -> Option<Reference> {
    let dots = text.match_indices('.').map(|(offset, _)| offset);
    let mut ends = dots
        .chain([text.len()])
        .take(MAX_DOTS_TRIED)
        .chain(text.find('['));
    let (target, rest) =
        ends.find_map(|end| Some((Target::parse(&text[..end]).ok()?, &text[end..])))?;

    if let Some(resource) = &target.resource {
        let name = ResourceName::clone(resource);
        return Some(Reference::Resource(name, target.key));
    }
    let call = target.module.steps().first()?;
    let output = rest.strip_prefix('.').and_then(first_name);
    Some(Reference::Call(call.name.clone(), call.key.clone(), output))
}

fn first_name(text: &str) -> Option<Rc<str>> {
    let name = text.split(['.', '[']).next()?;
    is_identifier(name).then(|| name.into())
}
