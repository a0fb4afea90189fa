//! The few attributes that a simulation needs, with stand-ins for their values.
//!
//! Limits, conflicts and locks ask only whether two values are equal, so equal values get the same
//! number and the values themselves are dropped. Only lengths of time are kept as they are.

use std::rc::Rc;

use planground_lang::Json;
use planground_planner::{Action, Address};
use planground_scenario::imported::{Instance, Values};
use planground_scenario::{PROFILES, Profile, format_duration, parse_duration};
use rustc_hash::FxHashMap;

use crate::distinct;
use crate::pairing::{Index, Sources};
use crate::real::{Objects, RealPlan, leaves, text};

const TIMES: [&str; 7] = [
    "create_duration",
    "destroy_duration",
    "timeouts.create",
    "timeouts.default",
    "timeouts.delete",
    "timeouts.read",
    "timeouts.update",
];

#[derive(PartialEq, Eq, Hash)]
enum Meaning {
    Known(String),
    /// What an instance will have once it is created.
    From(Address),
    /// Of one instance and attribute, so that the file does not even say which secrets are the
    /// same.
    Secret(usize, Rc<str>, String),
}

/// The attributes that a provider's profile tells objects of one type apart by.
#[derive(Default)]
struct Wanted {
    shared: Vec<Rc<str>>,
    unique: Vec<Rc<str>>,
}

impl Wanted {
    fn of(instance: &Instance) -> Wanted {
        let provider = instance
            .provider
            .as_deref()
            .and_then(|source| source.rsplit('/').next());
        let Some(profile) = provider.and_then(|name| Profile::of(name, PROFILES)) else {
            return Wanted::default();
        };
        let named_by = |settings: &[&str]| {
            let blocks = (profile.blocks.iter()).filter(|block| {
                block
                    .selector
                    .as_ref()
                    .is_some_and(|it| it.may_select(&instance.address.resource))
            });
            blocks
                .flat_map(|block| {
                    settings
                        .iter()
                        .flat_map(|name| block.names(name).unwrap_or_default().to_vec())
                })
                .collect()
        };
        Wanted {
            shared: named_by(&["conflicts_on", "locks_on"]),
            unique: named_by(&["unique"]),
        }
    }
}

/// Fills in every instance's `before`, `after` and `unknown`. `asked` are further attributes to
/// keep.
pub(super) fn keep(
    plan: &mut RealPlan<'_>,
    index: &Index<'_>,
    sources: &Sources,
    asked: &[String],
) {
    let mut ids = FxHashMap::default();
    for (instance, objects) in plan.instances.iter().zip(&plan.objects) {
        if let Some(id) = objects
            .before
            .and_then(|object| text(object, "id"))
            .filter(|id| !id.is_empty())
        {
            *ids.entry(id).or_default() |=
                instance.action == Action::Delete || instance.action.is_replacement();
        }
    }
    let mut keeper = Keeper {
        ids,
        numbers: FxHashMap::default(),
        instance: 0,
    };
    let mut by_type = FxHashMap::default();
    for position in 0..plan.instances.len() {
        let (instance, objects) = (&plan.instances[position], plan.objects[position]);
        keeper.instance = position;
        let resource = &instance.address.resource;
        let wanted = by_type
            .entry((resource.mode, resource.kind.clone()))
            .or_insert_with(|| Wanted::of(instance));
        let changes = !instance.operations().is_empty();
        let mut paths: Vec<Rc<str>> = wanted
            .unique
            .iter()
            .cloned()
            .chain(asked.iter().map(|it| it.as_str().into()))
            .collect();
        let mut unknown = Vec::new();
        if changes {
            let referring = sources
                .get(&instance.address.without_keys())
                .into_iter()
                .flatten()
                .map(|it| &it.argument);
            unknown.extend(
                referring
                    .chain(&instance.forced_by)
                    .filter(|name| objects.is_unknown(name))
                    .cloned(),
            );
            paths.extend(
                wanted
                    .shared
                    .iter()
                    .chain(&instance.forced_by)
                    .chain(&unknown)
                    .cloned(),
            );
            paths.extend(updated(instance, objects));
        }
        let chosen = paths.clone();
        paths.extend(keeper.holding_ids(objects, changes));
        let (mut before, mut after) = (Values::new(), Values::new());
        for path in distinct(paths) {
            let only_ids = !chosen.contains(&path);
            before.extend(keeper.stand_ins(objects, objects.before, &path, only_ids));
            if unknown.contains(&path) {
                // Names that are made from one id still differ.
                let is_shared = !wanted.unique.contains(&path) && !path.ends_with("name");
                let source = index
                    .sole_source(plan, sources, position, &path)
                    .filter(|_| is_shared);
                after.extend(
                    source.map(|source| (path, vec![keeper.number(Meaning::From(source))])),
                );
            } else if changes {
                after.extend(keeper.stand_ins(objects, objects.after, &path, only_ids));
            }
        }
        if changes {
            before.extend(times(objects, objects.before));
            after.extend(times(objects, objects.after));
        }
        let instance = &mut plan.instances[position];
        (instance.before, instance.after, instance.unknown) = (before, after, distinct(unknown));
    }
}

/// The attributes that an update changes to a known value.
fn updated(instance: &Instance, objects: Objects<'_>) -> Vec<Rc<str>> {
    let after = objects
        .after
        .filter(|_| instance.action == Action::Update)
        .and_then(Json::as_object);
    let old = |name| {
        objects
            .before
            .and_then(|before| before.get(name))
            .map(canonical)
    };
    let differing = after
        .unwrap_or_default()
        .iter()
        .filter(|it| old(&it.key) != Some(canonical(&it.value)));
    differing.map(|member| member.key.clone()).collect()
}

fn canonical(json: &Json) -> String {
    json.to_value().to_json()
}

/// Follows a path as `per` and `conflicts_on` do.
fn at<'a>(object: &'a Json, path: &str) -> Option<&'a Json> {
    let found = path.split('.').try_fold(object, |value, name| {
        match (value.as_array(), name.parse::<usize>()) {
            (Some(elements), Ok(index)) => elements.get(index),
            (Some(elements), Err(_)) => elements.first()?.get(name),
            (None, _) => value.get(name),
        }
    });
    found.filter(|value| !value.is_null())
}

fn root_of(path: &str) -> &str {
    path.split('.').next().unwrap_or_default()
}

fn times(objects: Objects<'_>, object: Option<&Json>) -> Values {
    let time = |path: &&str| {
        let time = parse_duration(at(object?, path)?.as_str()?)
            .ok()
            .filter(|_| !objects.is_sensitive(root_of(path)))?;
        Some((Rc::from(*path), vec![format_duration(time).into()]))
    };
    TIMES.iter().filter_map(time).collect()
}

struct Keeper<'a> {
    /// The id of every existing object, and whether it is to be destroyed.
    ids: FxHashMap<&'a str, bool>,
    numbers: FxHashMap<Meaning, Rc<str>>,
    /// The position of the instance at hand.
    instance: usize,
}

impl Keeper<'_> {
    fn number(&mut self, meaning: Meaning) -> Rc<str> {
        let next = self.numbers.len() + 1;
        self.numbers
            .entry(meaning)
            .or_insert_with(|| format!("#{next}").into())
            .clone()
    }

    /// For `locked_while_used`, whatever holds the id of something that is destroyed. For `per`,
    /// also the plain attributes of a changing instance that hold any other's id.
    fn holding_ids(&self, objects: Objects<'_>, changes: bool) -> Vec<Rc<str>> {
        let is_destroyed = |value: &Json| value.as_str().and_then(|id| self.ids.get(id)).copied();
        let mut found = Vec::new();
        for object in [objects.before, objects.after].into_iter().flatten() {
            let own = text(object, "id");
            let is_other = |value: &&Json| value.as_str() != own;
            let holding = object
                .as_object()
                .unwrap_or_default()
                .iter()
                .filter(|member| match &*member.key {
                    "id" => is_destroyed(&member.value) == Some(true),
                    name if objects.is_sensitive(name) => false,
                    _ if changes
                        && is_other(&&member.value)
                        && is_destroyed(&member.value).is_some() =>
                    {
                        true
                    }
                    _ => leaves(&member.value)
                        .filter(is_other)
                        .any(|leaf| is_destroyed(leaf) == Some(true)),
                });
            found.extend(holding.map(|member| member.key.clone()));
        }
        found
    }

    fn stand_ins(
        &mut self,
        objects: Objects<'_>,
        object: Option<&Json>,
        path: &Rc<str>,
        only_ids: bool,
    ) -> Option<(Rc<str>, Vec<Rc<str>>)> {
        let value = at(object?, path)
            .filter(|_| TIMES.iter().all(|time| root_of(time) != root_of(path)))?;
        let is_id = |leaf: &&Json| {
            leaf.as_str()
                .is_some_and(|text| self.ids.contains_key(text))
        };
        let held: Vec<Meaning> = leaves(value)
            .filter(is_id)
            .map(|id| Meaning::Known(canonical(id)))
            .collect();
        let meanings = match held.len() {
            _ if objects.is_sensitive(root_of(path)) => {
                vec![Meaning::Secret(
                    self.instance,
                    path.clone(),
                    canonical(value),
                )]
            }
            count if only_ids || count == leaves(value).count().max(1) => held,
            _ => [Meaning::Known(canonical(value))]
                .into_iter()
                .chain(held)
                .collect(),
        };
        let numbers: Vec<Rc<str>> = meanings
            .into_iter()
            .map(|meaning| self.number(meaning))
            .collect();
        (!numbers.is_empty()).then(|| (path.clone(), numbers))
    }
}
