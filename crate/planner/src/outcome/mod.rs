//! Works out what an apply produces. Generated values do not depend on timing, so this is done once
//! for all runs.

mod state;

use std::{iter::Peekable, slice::Iter};

use planground_lang::{Diagnostic, Value, hash::derive};
use rustc_hash::FxHashMap;

use crate::{
    Action, Address, Change, ChangeId, Doom, Key, Mode, Outcome, Plan,
    actions::{
        data::{make, read_seed},
        resources::open_ephemeral,
    },
    builtin::Generated,
    config::{
        NodeId,
        links::Strength,
        model::{Item, ResourceBlock},
    },
    diff::ignore::ignoring_changes,
    eval::{Checking, Memos, Phase, Place, Uses, Walker},
    object::Shaper,
};

impl Plan {
    /// Final values and failing conditions. Worked out on first use.
    pub fn outcome(&self) -> &Outcome {
        self.outcome.get_or_init(|| work_out(self))
    }
}

struct Applier<'a> {
    plan: &'a Plan,
    outcome: Outcome,
    /// Errors that no operation carries: of a value, or of an instance that does not change.
    stopped: FxHashMap<NodeId, Vec<(Key, usize)>>,
    unvisited: Peekable<Iter<'a, Option<ChangeId>>>,
    time: i64,
}

/// What the made-up attributes of an object that this apply creates derive from.
fn seed_of(plan: &Plan, address: &Address) -> u64 {
    derive(plan.basis.state.serial, address)
}

fn work_out(plan: &Plan) -> Outcome {
    let basis = &plan.basis;
    let configuration = &*basis.configuration;
    let values = plan
        .changes
        .iter()
        .map(|change| change.after.clone())
        .collect();
    let time = basis.state.apply_time();
    let mut applier = Applier {
        plan,
        outcome: Outcome {
            values,
            ..Outcome::default()
        },
        stopped: FxHashMap::default(),
        unvisited: basis.planning_order.iter().peekable(),
        time,
    };
    let mut walker = Walker::new(configuration, &basis.roots, Phase::Apply, false, time);
    walker.surroundings = Some(&basis.surroundings);
    for &node in configuration
        .order
        .iter()
        .filter(|node| !basis.destroy && basis.coverage.includes(**node))
    {
        let blocker = applier.blocker(node);
        let result = match (configuration.block(node), configuration.links[node].1) {
            (Some(block), _) => applier.resource(&mut walker, node, block, blocker),
            (None, item) if blocker.is_none() || item == Item::Start => walker.visit(node),
            (None, _) => Ok(()),
        };
        if let Some(error) = blocker.or_else(|| result.err().map(|error| applier.error(error))) {
            applier.stopped.insert(node, vec![(Key::None, error)]);
        }
    }
    let mut outcome = applier.outcome;
    let root = &configuration.sites[0];
    for (index, output) in (0..).zip(&root.module.outputs) {
        let value = walker
            .value(0, Item::Output(index))
            .map(Value::without_origins);
        outcome.outputs.extend(
            value.map(|value| (root.node(Item::Output(index)), output.name.clone(), value)),
        );
    }
    outcome.warnings = walker
        .take_remarks()
        .into_iter()
        .filter(|remark| !remark.is_error() && !plan.warnings.contains(remark))
        .collect();
    outcome.dooms.sort_by_key(|(operation, ..)| *operation);
    outcome
}

impl Applier<'_> {
    fn error(&mut self, error: Diagnostic) -> usize {
        // Many instances of one block usually fail alike.
        if self.outcome.errors.last() != Some(&error) {
            self.outcome.errors.push(error);
        }
        self.outcome.errors.len() - 1
    }

    /// The error that keeps a declaration from being reached.
    fn blocker(&self, node: NodeId) -> Option<usize> {
        let links = self
            .plan
            .basis
            .configuration
            .dependencies(node, Strength::Orders)
            .filter(|_| !self.stopped.is_empty());
        links.into_iter().find_map(|(other, link)| {
            let mut errors = self.stopped.get(&other)?.iter();
            errors
                .find(|(key, _)| *key == Key::None || link.key == Key::None || *key == link.key)
                .map(|(_, error)| *error)
        })
    }

    fn resource(
        &mut self,
        walker: &mut Walker<'_>,
        node: NodeId,
        block: &ResourceBlock,
        blocker: Option<usize>,
    ) -> Result<(), Diagnostic> {
        let plan = self.plan;
        let stored = match block.name.mode {
            Mode::Data => &plan.basis.readings,
            _ => &plan.basis.existing[..plan.basis.state.objects.len()],
        };
        for frame in walker.frames(node) {
            let module = walker.layout.frame(frame).path.clone();
            let whole = Address {
                module,
                resource: block.name.clone(),
                key: Key::None,
            };
            let instances = walker.place(frame).expand(&block.repetition)?;
            let memos = (instances.len() > 1).then(Memos::default);
            let mut values = Vec::with_capacity(instances.len());
            for instance in &instances {
                let address = Address {
                    key: instance.key.clone(),
                    ..whole.clone()
                };
                let place = Place {
                    instance: Some(instance),
                    memos: memos.as_ref(),
                    ..walker.place(frame)
                };
                let value = match self.declared(&address) {
                    Some(id) => self.instance(&place, node, block, id, blocker),
                    None if block.name.mode == Mode::Ephemeral => {
                        open_ephemeral(&place, block, &address)?
                    }
                    None => continue,
                };
                values.push((instance.key.clone(), value));
            }
            let value =
                plan.basis
                    .coverage
                    .collect(node, &whole, &block.repetition, values, stored);
            walker.set(frame, plan.basis.configuration.links[node].1, value);
        }
        Ok(())
    }

    /// The change of a declared instance. They come up in the order of planning, which mostly saves
    /// the search.
    fn declared(&mut self, address: &Address) -> Option<ChangeId> {
        let plan = self.plan;
        let is_declared = |id: &ChangeId| plan.basis.details[id.0 as usize].frame.is_some();
        while self
            .unvisited
            .next_if(|id| !id.as_ref().is_some_and(is_declared))
            .is_some()
        {}
        let next = self
            .unvisited
            .next_if(|id| id.is_some_and(|id| plan.changes[id.0 as usize].address == *address));
        next.map_or_else(|| plan.find(address).filter(is_declared), |id| *id)
    }

    fn instance(
        &mut self,
        place: &Place<'_>,
        node: NodeId,
        block: &ResourceBlock,
        id: ChangeId,
        blocker: Option<usize>,
    ) -> Value {
        let change = &self.plan.changes[id.0 as usize];
        // Past a limit, every later instance would do its work only to fail alike.
        let errors = &self.outcome.errors;
        let exhausted = errors
            .last()
            .filter(|error| error.is_exhaustion)
            .map(|_| errors.len() - 1);
        let failure = match blocker.or(exhausted) {
            Some(error) => Some((Doom::Blocked, error)),
            None => self
                .run(place, node, block, id)
                .err()
                .map(|(doom, error)| (doom, self.error(error))),
        };
        match (failure, change.apply) {
            (Some((doom, error)), Some(operation)) => {
                self.outcome.dooms.push((operation, doom, error))
            }
            (Some((_, error)), None) => self
                .stopped
                .entry(node)
                .or_default()
                .push((change.address.key.clone(), error)),
            (None, _) => {}
        }
        self.outcome.values[id.0 as usize]
            .clone()
            .unwrap_or_else(Value::null)
    }

    fn run(
        &mut self,
        place: &Place<'_>,
        node: NodeId,
        block: &ResourceBlock,
        id: ChangeId,
    ) -> Result<(), (Doom, Diagnostic)> {
        let change = &self.plan.changes[id.0 as usize];
        let uses = &mut Uses::default();
        if let Some(lifecycle) = &block.lifecycle {
            place
                .check(&lifecycle.preconditions, Checking::Precondition, uses)
                .map_err(|error| (Doom::Before, error))?;
        }
        if change.apply.is_some() {
            self.outcome.values[id.0 as usize] = Some(
                self.final_value(place, node, block, id)
                    .map_err(|error| (Doom::Before, error))?,
            );
        }
        if let Some(lifecycle) = &block.lifecycle {
            let place = Place {
                itself: self.outcome.values[id.0 as usize].as_ref(),
                ..*place
            };
            place
                .check(&lifecycle.postconditions, Checking::Postcondition, uses)
                .map_err(|error| (Doom::After, error))?;
        }
        Ok(())
    }

    fn final_value(
        &self,
        place: &Place<'_>,
        node: NodeId,
        block: &ResourceBlock,
        id: ChangeId,
    ) -> Result<Value, Diagnostic> {
        let basis = &self.plan.basis;
        let (
            Change {
                address, action, ..
            },
            detail,
        ) = (
            &self.plan.changes[id.0 as usize],
            &basis.details[id.0 as usize],
        );
        let kept = detail
            .existing
            .filter(|_| *action == Action::Update)
            .map(|existing| &basis.existing[existing as usize].object);
        let arguments = match detail.arguments.clone().filter(Value::is_wholly_known) {
            Some(known) => known,
            None => {
                let arguments = place.arguments(block, &mut Uses::default())?;
                if let Some(object) = kept {
                    ignoring_changes(block, object, arguments)
                } else {
                    arguments
                }
            }
        };
        // No plan follows to read a cause from these values.
        let shaper = Shaper {
            block,
            origin: u32::MAX,
        };
        let seed = if *action == Action::Read {
            read_seed(address, &arguments)
        } else {
            seed_of(self.plan, address)
        };
        let generated = Generated {
            seed,
            time: self.time,
        };
        Ok(match kept {
            Some(object) => shaper.kept(object, &arguments, Some(generated)),
            None => make(
                &*basis.providers,
                place,
                node,
                shaper,
                address,
                &arguments,
                generated,
            )?,
        })
    }
}
