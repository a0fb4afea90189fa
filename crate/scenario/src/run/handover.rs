//! What one apply leaves to the next: the state, the clock, the health of the objects, the tokens
//! of the rate limits, and the names that stay taken.

use std::rc::Rc;

use planground_lang::Value;
use planground_planner::{Address, Change, ProviderAddress, State};
use planground_sim::{
    Action, Bucket, BucketId, CarriedOver, InstanceId, Millis, NEVER, NameKey, ObjectSettings,
    OperationResult, ServiceId, Tokens,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bridge::{attribute, object_of};
use crate::instances::Instances;
use crate::{Prepared, Ran};

/// The situation in which an apply starts. Its times are on the clock of the whole story.
#[derive(Clone)]
pub struct Handover {
    pub state: Rc<State>,
    /// When the apply starts.
    pub at: Millis,
    /// When each object that is not healthy yet becomes so, which may be [`NEVER`].
    unhealthy: FxHashMap<ObjectName, Millis>,
    buckets: Vec<(BucketName, Tokens)>,
    kept_names: FxHashSet<KeptName>,
}

/// The unique name of an object whose rule has `unique_after_destroy`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct KeptName {
    kind: Rc<str>,
    provider: Rc<ProviderAddress>,
    /// The values of the rule's attributes, as JSON.
    values: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ObjectName {
    address: Address,
    is_deposed: bool,
}

/// Tells which buckets of two applies are the same one. The blocks themselves cannot tell, because
/// a frozen apply has its own copy of each.
#[derive(Clone, PartialEq)]
struct BucketName {
    label: String,
    provider: Option<Rc<ProviderAddress>>,
    size: Bucket,
}

impl Handover {
    /// The start of a first apply.
    pub fn at_start(state: Rc<State>) -> Handover {
        Handover {
            state,
            at: 0,
            unhealthy: FxHashMap::default(),
            buckets: Vec::new(),
            kept_names: FxHashSet::default(),
        }
    }

    /// The situation at the end of a run that started in this one, and that left this state.
    #[must_use]
    pub fn after(&self, ran: &Ran, state: Rc<State>) -> Handover {
        let at = self.at + ran.run.figures().duration;
        let changes = &ran.prepared.planned.plan.changes;

        let mut unhealthy = self.unhealthy.clone();
        if !unhealthy.is_empty() {
            for change in changes {
                unhealthy.remove(&ObjectName::before(change));
            }
        }
        for (change, left) in changes.iter().zip(ran.run.health_left()) {
            let is_old_deposed = change.deposed.is_some() || left.new.is_some();
            for (healthy_at, is_deposed) in [(left.old, is_old_deposed), (left.new, false)] {
                let healthy_at = healthy_at.map_or(0, |own| own.saturating_add(self.at));
                if healthy_at > at {
                    unhealthy.insert(ObjectName::new(&change.address, is_deposed), healthy_at);
                }
            }
        }

        let mut buckets = self.buckets.clone();
        for id in ran.prepared.buckets.indices() {
            let name = BucketName::of(&ran.prepared, id);
            buckets.retain(|(other, _)| *other != name);
            buckets.push((name, ran.run.tokens_left(id)));
        }

        let mut kept_names = self.kept_names.clone();
        let operations = &ran.run.simulation().graph().work().operations;
        for (operation, result) in operations.iter().zip(&ran.run.trace().result) {
            if operation.action == Action::Delete && *result == OperationResult::Completed {
                let object = object_of(&ran.prepared.planned.plan, *operation);
                kept_names.extend(KeptName::of(&ran.prepared, operation.instance, object));
            }
        }

        Handover {
            state,
            at,
            unhealthy,
            buckets,
            kept_names,
        }
    }

    /// Lets everything happen that only takes time.
    pub(super) fn settle(&mut self) {
        self.unhealthy.retain(|_, healthy_at| *healthy_at == NEVER);
        self.buckets.clear();
    }

    /// This situation in the simulator's terms, for an apply that was planned from its state.
    pub(super) fn carried_over(&self, prepared: &Prepared, draw: u64) -> CarriedOver {
        let tokens_of = |id| {
            let name = BucketName::of(prepared, id);
            let left = self.buckets.iter().find(|(other, _)| *other == name);
            let tokens = left.map_or_else(|| Tokens::new(name.size), |(_, tokens)| *tokens);
            tokens.for_apply_at(self.at)
        };

        // The simulator knows by itself that a tainted object is never healthy.
        let instances = prepared.planned.plan.instances();
        let unhealthy = instances
            .filter(|(_, change)| change.before.is_some() && !change.tainted)
            .map(|(id, change)| (id, self.time_until_healthy(&ObjectName::before(change))))
            .filter(|(_, wait)| *wait > 0);

        CarriedOver {
            draw,
            tokens: prepared.buckets.indices().map(tokens_of).collect(),
            unhealthy: unhealthy.collect(),
            bystanders: self.bystanders(prepared),
            kept_names: self.kept_names_in(prepared),
        }
    }

    fn kept_names_in(&self, prepared: &Prepared) -> Vec<NameKey> {
        let objects = prepared.simulation.settings().objects.iter_enumerated();
        let if_kept = |(id, rules): (InstanceId, &ObjectSettings)| {
            let name = KeptName::of(prepared, id, prepared.planned.plan.final_value_of(id))?;
            rules.new_name.filter(|_| self.kept_names.contains(&name))
        };
        objects.filter_map(if_kept).collect()
    }

    /// A targeted plan leaves objects out, which go on serving all the same.
    fn bystanders(&self, prepared: &Prepared) -> Vec<(ServiceId, Millis)> {
        let mut bystanders = Vec::new();
        if prepared.services.is_empty() {
            return bystanders;
        }

        let changes = prepared.planned.plan.changes.iter();
        let planned: FxHashSet<ObjectName> = changes.map(ObjectName::before).collect();
        for object in self.state.stored_objects() {
            let name = ObjectName::new(object.address, object.is_deposed);
            if planned.contains(&name) {
                continue;
            }
            let wait = match object.is_tainted {
                true => NEVER,
                false => self.time_until_healthy(&name),
            };
            for (id, service) in prepared.services.iter_enumerated() {
                let mut selectors = service.members.value.iter();
                if selectors.any(|selector| selector.selects(object.address, object.provider)) {
                    bystanders.push((id, wait));
                }
            }
        }
        bystanders
    }

    fn time_until_healthy(&self, object: &ObjectName) -> Millis {
        match self.unhealthy.get(object) {
            None => 0,
            Some(&NEVER) => NEVER,
            Some(healthy_at) => healthy_at.saturating_sub(self.at),
        }
    }
}

impl ObjectName {
    fn new(address: &Address, is_deposed: bool) -> ObjectName {
        ObjectName {
            address: address.clone(),
            is_deposed,
        }
    }

    /// The name that a change's existing object has in the state that was planned from.
    fn before(change: &Change) -> ObjectName {
        let address = change.moved_from.as_deref().unwrap_or(&change.address);
        ObjectName::new(address, change.deposed.is_some())
    }
}

impl KeptName {
    fn of(prepared: &Prepared, instance: InstanceId, object: Option<&Value>) -> Option<KeptName> {
        let objects = &prepared.simulation.settings().objects;
        let object =
            object.filter(|_| objects.get(instance).is_some_and(|own| own.name_is_kept))?;
        let unique = prepared.rules(instance).setting(|block| &block.unique)?;

        let mut values = String::new();
        for name in unique.setting.value.names()? {
            if let Some(value) = attribute(object, name) {
                value.write_json(&mut values);
            }
            values.push(',');
        }
        let resource = prepared.planned.plan.resource_of(instance);
        Some(KeptName {
            kind: resource.address.resource.kind.clone(),
            provider: resource.provider.clone(),
            values,
        })
    }
}

impl BucketName {
    fn of(prepared: &Prepared, id: BucketId) -> BucketName {
        let pool = &prepared.buckets[id];
        BucketName {
            label: pool.label(),
            provider: pool.provider.clone(),
            size: prepared.simulation.settings().buckets[id],
        }
    }
}
