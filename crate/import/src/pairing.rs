//! Which instance uses which. A plan does not say, but the ids in its values often do.

use std::rc::Rc;

use planground_lang::Json;
use planground_planner::{Action, Address, Key, ValueSource};
use planground_scenario::imported::Use;
use rustc_hash::FxHashMap;

use crate::real::{RealPlan, leaves, text};

/// The attributes by which one object names another.
const IDENTIFYING: [&str; 7] = [
    "id",
    "arn",
    "self_link",
    "name",
    "private_ip",
    "public_ip",
    "output",
];
/// A value that more blocks than this share identifies nothing.
const MOST_NAMESAKES: usize = 16;

pub(super) type Sources = FxHashMap<Address, Vec<ValueSource>>;

/// Finds instances by their blocks, keys and identifying values.
pub(super) struct Index<'a> {
    blocks: FxHashMap<Address, Members>,
    /// The blocks that have a value, each with the instance unless several of them do.
    by_value: FxHashMap<&'a str, Vec<(Address, Option<usize>)>>,
}

#[derive(Default)]
struct Members {
    all: Vec<usize>,
    by_keys: FxHashMap<Vec<Key>, usize>,
    is_growing: bool,
}

/// The keys along an address, of modules and of the resource alike.
fn keys(address: &Address) -> Vec<Key> {
    let all = address
        .module
        .steps()
        .iter()
        .map(|step| &step.key)
        .chain([&address.key]);
    all.filter(|key| **key != Key::None).cloned().collect()
}

impl<'a> Index<'a> {
    pub fn new(plan: &RealPlan<'a>) -> Index<'a> {
        let mut index = Index {
            blocks: FxHashMap::default(),
            by_value: FxHashMap::default(),
        };
        for (position, instance) in plan
            .instances
            .iter()
            .enumerate()
            .filter(|(_, it)| it.deposed.is_none())
        {
            let block = instance.address.without_keys();
            let objects = [plan.objects[position].before, plan.objects[position].after]
                .into_iter()
                .flatten();
            for value in
                objects.flat_map(|object| IDENTIFYING.iter().filter_map(|name| text(object, name)))
            {
                let owners = index.by_value.entry(value).or_default();
                match owners.iter().position(|(known, _)| *known == block) {
                    Some(at) => owners[at].1 = owners[at].1.filter(|owner| *owner == position),
                    None if owners.len() <= MOST_NAMESAKES => {
                        owners.push((block.clone(), Some(position)))
                    }
                    None => {}
                }
            }
            let members = index.blocks.entry(block).or_default();
            members.all.push(position);
            members.by_keys.insert(keys(&instance.address), position);
            members.is_growing |= instance.action == Action::Create;
        }
        index
            .by_value
            .retain(|value, owners| !value.is_empty() && owners.len() <= MOST_NAMESAKES);
        index
    }

    /// The instances of a block that a value names, alone or within longer text such as
    /// `10.0.0.7:2379`.
    pub fn named_in(&self, value: Option<&Json>, block: &Address) -> Vec<usize> {
        let is_separator =
            |character: char| !character.is_alphanumeric() && !matches!(character, '-' | '_' | '.');
        let owner = |text: &str| {
            self.by_value
                .get(text)?
                .iter()
                .find(|(known, _)| known == block)?
                .1
        };
        let mut found = Vec::new();
        for whole in value.into_iter().flat_map(leaves).filter_map(Json::as_str) {
            match owner(whole) {
                Some(instance) => found.push(instance),
                // A short piece, such as a number, may be anything.
                None => found.extend(
                    whole
                        .split(is_separator)
                        .filter(|piece| piece.len() >= 7)
                        .filter_map(owner),
                ),
            }
        }
        found
    }

    /// The instance that an argument takes its value from, if there is just one.
    pub fn sole_source(
        &self,
        plan: &RealPlan<'_>,
        sources: &Sources,
        instance: usize,
        argument: &str,
    ) -> Option<Address> {
        let instance = &plan.instances[instance];
        let all = sources.get(&instance.address.without_keys())?.iter();
        let is_planned = |source: &&ValueSource| {
            *source.argument == *argument && self.blocks.contains_key(&source.block)
        };
        let [source] = all.filter(is_planned).collect::<Vec<_>>()[..] else {
            return None;
        };
        let used: Vec<&Use> = instance
            .uses
            .iter()
            .filter(|used| *used.argument == *argument)
            .take(2)
            .collect();
        let members = &self.blocks[&source.block];
        let beside = Address {
            module: instance.address.module.clone(),
            resource: source.block.resource.clone(),
            key: source.key.clone(),
        };
        match (&used[..], &members.all[..]) {
            ([used], _) => Some(used.address.clone()),
            ([], [only]) => Some(plan.instances[*only].address.clone()),
            ([], _) => (beside.without_keys() == source.block
                && members.by_keys.contains_key(&keys(&beside)))
            .then_some(beside),
            _ => None,
        }
    }

    /// Fills in every instance's `uses`. An argument that is left unpaired uses all instances of
    /// what it refers to.
    pub fn pair(&self, plan: &mut RealPlan<'_>, sources: &Sources) {
        for (block, own) in &self.blocks {
            for source in sources
                .get(block)
                .into_iter()
                .flatten()
                .filter(|source| source.key == Key::None)
            {
                let Some(theirs) = self
                    .blocks
                    .get(&source.block)
                    .filter(|theirs| theirs.all.len() > 1)
                else {
                    continue;
                };
                // Where some key has no twin, the index is computed, as in
                // `element(subnets, count.index)`.
                let mut kept = own
                    .by_keys
                    .iter()
                    .filter(|(_, at)| plan.instances[**at].action != Action::Delete);
                let keys_agree =
                    source.varies && kept.all(|(keys, _)| theirs.by_keys.contains_key(keys));
                for &position in &own.all {
                    let by_id = self.by_id(plan, position, source, theirs);
                    let twin = || {
                        theirs
                            .by_keys
                            .get(&keys(&plan.instances[position].address))
                            .filter(|_| keys_agree)
                    };
                    let (used, guessed) = if by_id.is_empty() {
                        (Vec::from_iter(twin().copied()), true)
                    } else {
                        (by_id, false)
                    };
                    if used.len() < theirs.all.len() {
                        let argument = || Rc::clone(&source.argument);
                        let describe = |at: usize| Use {
                            argument: argument(),
                            address: plan.instances[at].address.clone(),
                            guessed,
                        };
                        let uses: Vec<Use> = used.into_iter().map(describe).collect();
                        plan.instances[position].uses.extend(uses);
                    }
                }
            }
        }
        for instance in &mut plan.instances {
            instance
                .uses
                .sort_by(|a, b| (&a.argument, &a.address).cmp(&(&b.argument, &b.address)));
            instance
                .uses
                .dedup_by(|a, b| a.argument == b.argument && a.address == b.address);
        }
    }

    fn by_id(
        &self,
        plan: &RealPlan<'_>,
        position: usize,
        source: &ValueSource,
        theirs: &Members,
    ) -> Vec<usize> {
        let objects = plan.objects[position];
        let named = |object: Option<&Json>| {
            self.named_in(
                object.and_then(|it| it.get(&source.argument)),
                &source.block,
            )
        };
        let mut found = [named(objects.before), named(objects.after)].concat();
        found.sort();
        found.dedup();
        // An unknown value may be about to take in a new instance, whose id nobody has yet.
        let is_replaced = |at: &usize| plan.instances[*at].action.is_replacement();
        let is_explained = source.varies && found.iter().any(is_replaced);
        if objects.is_unknown(&source.argument) && theirs.is_growing && !is_explained {
            Vec::new()
        } else {
            found
        }
    }
}
