//! The changes in the output of `terraform show -json`, with their values still attached.

use std::rc::Rc;

use planground_lang::{Diagnostic, Json, JsonKind, Member};
use planground_planner::limits::MAX_INSTANCES;
use planground_planner::{Action, ActionReason, Address, Dialect, Mode, Target};
use planground_scenario::imported::Instance;
use rustc_hash::{FxHashMap, FxHashSet};

/// A plan as Terraform made it.
pub(super) struct RealPlan<'a> {
    pub dialect: Dialect,
    /// Whether it was made with `-target` or `-exclude`.
    pub is_partial: bool,
    /// In address order, with a deposed object after its instance. Data sources that are read
    /// already are left out.
    pub instances: Vec<Instance>,
    /// One for each instance.
    pub objects: Vec<Objects<'a>>,
}

/// An instance's values. They may be secret.
#[derive(Clone, Copy, Default)]
pub(super) struct Objects<'a> {
    pub before: Option<&'a Json>,
    pub after: Option<&'a Json>,
    unknown: Option<&'a Json>,
    sensitive: [Option<&'a Json>; 2],
}

impl Objects<'_> {
    /// Whether any part of the attribute is not known until the apply.
    pub fn is_unknown(&self, attribute: &str) -> bool {
        marks(self.unknown, attribute)
    }

    /// Whether any part of the attribute is sensitive, before or after.
    pub fn is_sensitive(&self, attribute: &str) -> bool {
        self.sensitive.iter().any(|mask| marks(*mask, attribute))
    }
}

fn marks(mask: Option<&Json>, attribute: &str) -> bool {
    let Some(mask) = mask else { return false };
    mask.as_bool() == Some(true)
        || mask
            .get(attribute)
            .is_some_and(|inner| leaves(inner).any(|leaf| leaf.as_bool() == Some(true)))
}

pub(super) fn items<'a>(json: &'a Json, name: &str) -> &'a [Json] {
    json.get(name).and_then(Json::as_array).unwrap_or_default()
}

pub(super) fn members<'a>(json: &'a Json, name: &str) -> &'a [Member] {
    json.get(name).and_then(Json::as_object).unwrap_or_default()
}

pub(super) fn text<'a>(json: &'a Json, name: &str) -> Option<&'a str> {
    json.get(name)?.as_str()
}

/// Everything at any depth that is neither an array nor an object, in the order written.
pub(super) fn leaves(json: &Json) -> impl Iterator<Item = &Json> {
    let mut pending = vec![json];
    std::iter::from_fn(move || {
        loop {
            let next = pending.pop()?;
            match &next.kind {
                JsonKind::Array(elements) => pending.extend(elements.iter().rev()),
                JsonKind::Object(members) => {
                    pending.extend(members.iter().rev().map(|member| &member.value))
                }
                _ => return Some(next),
            }
        }
    })
}

pub(super) fn parse_address(text: &str) -> Option<Address> {
    Target::parse(text).ok()?.instance()
}

type Place = (Address, Option<Rc<str>>);

impl<'a> RealPlan<'a> {
    pub fn read(document: &'a Json, name: &str) -> Result<RealPlan<'a>, Diagnostic> {
        let mut found: FxHashMap<Place, (Instance, Objects<'a>)> =
            prior_objects(document).collect();
        for (position, entry) in items(document, "resource_changes").iter().enumerate() {
            let damaged = |what: &str| {
                Diagnostic::error("Plan not understood", format!("In {name}, resource_changes[{position}] {what}."))
                    .hint("Make the file again with terraform show -json. If it is unchanged, use a newer planground.")
            };
            let address = text(entry, "address")
                .and_then(parse_address)
                .ok_or_else(|| damaged("has no valid address"))?;
            if address.resource.mode != Mode::Ephemeral {
                let change = entry
                    .get("change")
                    .ok_or_else(|| damaged("has no change"))?;
                let action = action(change)
                    .ok_or_else(|| damaged("has actions that this release does not know"))?;
                let place = (address.clone(), text(entry, "deposed").map(Rc::from));
                let (instance, objects) = found
                    .entry(place)
                    .or_insert_with(|| (Instance::new(address), Objects::default()));
                instance.action = action;
                *objects = describe(instance, entry, change);
            }
        }
        let is_read = |instance: &Instance| {
            instance.address.resource.mode == Mode::Data && instance.action != Action::Read
        };
        let mut found: Vec<_> = found
            .into_values()
            .filter(|(instance, _)| !is_read(instance))
            .collect();
        if found.len() > MAX_INSTANCES {
            return Err(Diagnostic::exhaustion(
                "Too many instances",
                format!("{name} has more than {MAX_INSTANCES}."),
            ));
        }
        found.sort_by(|(a, _), (b, _)| a.place().cmp(&b.place()));
        let (instances, objects) = found.into_iter().unzip();
        Ok(RealPlan {
            dialect: dialect(document),
            is_partial: is_partial(document),
            instances,
            objects,
        })
    }
}

/// Terraform has said so since 1.8. OpenTofu does not, but a whole plan has an entry for every
/// object that exists, and for every block that is not repeated, unless it is a destroy.
fn is_partial(document: &Json) -> bool {
    if let Some(is_complete) = document.get("complete").and_then(Json::as_bool) {
        return !is_complete;
    }

    let entries = items(document, "resource_changes");
    let listed: FxHashSet<Address> = entries
        .iter()
        .filter_map(|entry| parse_address(text(entry, "address")?))
        .collect();
    let is_left_out =
        |address: &Address| address.resource.mode == Mode::Managed && !listed.contains(address);
    if prior_objects(document).any(|((address, _), _)| is_left_out(&address)) {
        return true;
    }

    let only_destroys = entries
        .iter()
        .all(|entry| entry.get("change").and_then(action) == Some(Action::Delete));
    let root = document
        .get("configuration")
        .and_then(|configuration| configuration.get("root_module"));
    let is_single = |block: &&Json| {
        [
            "count_expression",
            "for_each_expression",
            "enabled_expression",
        ]
        .iter()
        .all(|name| block.get(name).is_none())
    };
    let single_blocks = root
        .map_or(&[][..], |root| items(root, "resources"))
        .iter()
        .filter(is_single);
    !only_destroys
        && single_blocks
            .filter_map(|block| parse_address(text(block, "address")?))
            .any(|address| is_left_out(&address))
}

fn action(change: &Json) -> Option<Action> {
    let words: Option<Vec<&str>> = items(change, "actions").iter().map(Json::as_str).collect();
    Some(match words?[..] {
        ["no-op"] => Action::NoOp,
        // The old object of a replacement that forgets it is no operation.
        ["create"] | ["create", "forget"] | ["forget", "create"] => Action::Create,
        ["read"] => Action::Read,
        ["update"] => Action::Update,
        ["delete", "create"] => Action::DeleteThenCreate,
        ["create", "delete"] => Action::CreateThenDelete,
        ["delete"] => Action::Delete,
        ["forget"] => Action::Forget,
        _ => return None,
    })
}

fn describe<'a>(instance: &mut Instance, entry: &'a Json, change: &'a Json) -> Objects<'a> {
    instance.deposed = text(entry, "deposed").map(Rc::from);
    instance.provider = text(entry, "provider_name").map(Rc::from);
    instance.reason = text(entry, "action_reason").and_then(ActionReason::named);
    instance.moved_from = text(entry, "previous_address").and_then(parse_address);
    instance.importing = change
        .get("importing")
        .is_some_and(|importing| !importing.is_null());
    let forcing = items(change, "replace_paths")
        .iter()
        .filter_map(|path| path.as_array()?.first()?.as_str());
    instance.forced_by = forcing.map(Rc::from).collect();
    instance.forced_by.sort();
    instance.forced_by.dedup();
    let object = |name| change.get(name).filter(|object| !object.is_null());
    Objects {
        before: object("before"),
        after: object("after"),
        unknown: change.get("after_unknown"),
        sensitive: [
            change.get("before_sensitive"),
            change.get("after_sensitive"),
        ],
    }
}

/// The prior state's objects, as unchanged instances. A targeted plan lists many of them nowhere
/// else.
fn prior_objects(document: &Json) -> impl Iterator<Item = (Place, (Instance, Objects<'_>))> {
    let root = document
        .get("prior_state")
        .and_then(|state| state.get("values")?.get("root_module"));
    let mut pending = Vec::from_iter(root);
    let modules = std::iter::from_fn(move || {
        pending
            .pop()
            .inspect(|module| pending.extend(items(module, "child_modules")))
    });
    let mut shared: FxHashMap<Vec<&str>, Rc<[Address]>> = FxHashMap::default();
    modules
        .flat_map(|module| items(module, "resources"))
        .filter_map(move |entry| {
            let address = parse_address(text(entry, "address")?)?;
            let written = items(entry, "depends_on")
                .iter()
                .filter_map(Json::as_str)
                .collect();
            let parse_all =
                |written: &Vec<&str>| written.iter().copied().filter_map(parse_address).collect();
            let instance = Instance {
                deposed: text(entry, "deposed_key").map(Rc::from),
                provider: text(entry, "provider_name").map(Rc::from),
                tainted: entry.get("tainted").and_then(Json::as_bool) == Some(true),
                dependencies: shared.entry(written).or_insert_with_key(parse_all).clone(),
                ..Instance::new(address.clone())
            };
            let (values, sensitive) = (entry.get("values"), [entry.get("sensitive_values"), None]);
            let objects = Objects {
                before: values,
                after: values,
                unknown: None,
                sensitive,
            };
            Some(((address, instance.deposed.clone()), (instance, objects)))
        })
}

/// A plan does not name its tool. Terraform has written `applyable` since 1.8, and OpenTofu has
/// not. Before that, only the registry tells them apart.
fn dialect(document: &Json) -> Dialect {
    let minor = text(document, "terraform_version")
        .and_then(|version| version.split('.').nth(1)?.parse::<u32>().ok());
    let mut providers = items(document, "resource_changes")
        .iter()
        .filter_map(|entry| text(entry, "provider_name"));
    let is_tofu = (minor >= Some(8) && document.get("applyable").is_none())
        || providers.any(|source| source.starts_with("registry.opentofu.org/"));
    if is_tofu {
        Dialect::OpenTofu
    } else {
        Dialect::Terraform
    }
}
