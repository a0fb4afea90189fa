//! The list of changes that a script checks the real plans against. `runtime/compare.awk` reads it.

use std::fmt::Display;

use planground_planner::{Action, ActionReason, Change, Mode, Target};
use planground_scenario::Ran;
use planground_sim::InstanceId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::members::member_of_each_instance;
use super::simulation::{ListedChange, SimulatedApply};

/// One line of the list.
pub(super) struct Row {
    pub when: When,
    pub expectation: Expectation,
    /// The action of a [`ListedChange`], a change of the state alone, `keep` or `await`.
    pub action: &'static str,
    pub address: String,
}

/// The plans that a row is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum When {
    /// Only the plan of the whole change, which is checked before the first stage.
    Start,
    AnyStage,
    /// The stage with this number, counted from 1.
    Stage(usize),
}

/// How certain it is that a real plan has the change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expectation {
    Planned,
    /// It rests on a value that is not known yet, so it may disappear once an earlier stage has
    /// run.
    Likely,
    Optional,
    /// The simulation knew that the object is tainted, and so counted it as down.
    Tainted,
    /// It is planned only with `-replace`.
    Requested,
    /// It is planned until the change that triggers it is applied, and from then on only with
    /// `-replace`.
    Triggered,
}

/// All the rows, in the order of their stages.
pub(super) fn rows(baseline: &Ran, applies: &[SimulatedApply]) -> Vec<Row> {
    let mut rows = changes_to_objects(baseline, applies);
    for change in &baseline.prepared.planned.plan.changes {
        rows.extend(changes_to_state_alone(change));
    }
    rows.extend(members_that_must_exist(baseline));
    rows.extend(members_that_must_be_healthy(baseline, applies));

    for (number, apply) in (1..).zip(applies) {
        for member in &apply.awaited {
            rows.push(Row::required(When::Stage(number), "await", member));
        }
    }

    rows.sort_by_key(|row| row.when);
    rows
}

impl Row {
    fn new(
        when: When,
        expectation: Expectation,
        action: &'static str,
        address: impl Display,
    ) -> Row {
        Row {
            when,
            expectation,
            action,
            address: escape_as_terraform_does(&address.to_string()),
        }
    }

    fn required(when: When, action: &'static str, address: impl Display) -> Row {
        Row::new(when, Expectation::Planned, action, address)
    }

    fn optional(when: When, action: &'static str, address: impl Display) -> Row {
        Row::new(when, Expectation::Optional, action, address)
    }
}

fn changes_to_objects(baseline: &Ran, applies: &[SimulatedApply]) -> Vec<Row> {
    use Expectation::{Likely, Optional, Planned, Tainted};

    let changes = &baseline.prepared.planned.plan.changes.raw;
    let expectations: FxHashMap<ListedChange, Expectation> = changes
        .iter()
        .filter_map(|change| Some((ListedChange::of(change)?, expectation_of(change))))
        .collect();
    let mut stage_counts: FxHashMap<&ListedChange, usize> = FxHashMap::default();
    for listed in applies.iter().flat_map(|apply| &apply.listed) {
        *stage_counts.entry(listed).or_default() += 1;
    }

    // A change is optional if several stages make it, or if only an earlier stage brings it about.
    // Whether a plan has it then says nothing about how far an earlier run got.
    let mut rows = Vec::new();
    for (number, apply) in (1..).zip(applies) {
        for listed in &apply.listed {
            let expectation = match expectations.get(listed) {
                Some(Planned | Likely | Tainted) if stage_counts[listed] > 1 => Optional,
                Some(expectation) => *expectation,
                None => Optional,
            };
            let when = When::Stage(number);
            rows.push(Row::new(when, expectation, listed.action, &listed.address));
        }
    }

    // A change can disappear in the simulation and stay in reality, where unknown values turn out
    // differently. The last stage may then make it, unless it changes a member of a rollout, since
    // several of those would go down together.
    for (change, member) in changes.iter().zip(member_of_each_instance(baseline)) {
        if let Some(listed) = ListedChange::of(change)
            && !stage_counts.contains_key(&listed)
        {
            let when = match member {
                Some(_) => When::Start,
                None => When::Stage(applies.len()),
            };
            rows.push(Row::optional(when, listed.action, &listed.address));
        }
    }
    rows
}

fn expectation_of(change: &Change) -> Expectation {
    let mut deciding_causes = change
        .causes
        .iter()
        .filter(|cause| cause.forces_replacement || change.action == Action::Update)
        .peekable();
    let rests_on_unknowns =
        deciding_causes.peek().is_some() && deciding_causes.all(|cause| cause.unknown);

    match change.reason {
        Some(ActionReason::ByRequest) => Expectation::Requested,
        Some(ActionReason::ByTriggers) => Expectation::Triggered,
        _ if change.tainted => Expectation::Tainted,
        _ if rests_on_unknowns => Expectation::Likely,
        _ => Expectation::Planned,
    }
}

/// Moves, imports and removals from the state touch no real object, so any stage may make them.
fn changes_to_state_alone(change: &Change) -> Vec<Row> {
    let address = &change.address;
    let mut rows = Vec::new();

    if let Some(old_address) = &change.moved_from {
        let both = format!("{old_address} to {address}");
        rows.push(Row::optional(When::AnyStage, "move", both));
    }
    if change.importing.is_some() {
        rows.push(Row::optional(When::AnyStage, "import", address));
    }
    if change.action == Action::Forget {
        let action = match change.deposed {
            Some(_) => "forget-deposed",
            None => "forget",
        };
        rows.push(Row::optional(When::AnyStage, action, address));
    }
    rows
}

/// The simulation counts on the members of rollouts and services that do not change.
fn members_that_must_exist(baseline: &Ran) -> Vec<Row> {
    let services = &baseline.run.simulation().settings().services;
    let service_members: FxHashSet<InstanceId> = services
        .iter()
        .flat_map(|service| service.members.iter().copied())
        .collect();
    let rollout_members = member_of_each_instance(baseline);

    let mut rows = Vec::new();
    for (index, change) in baseline.prepared.planned.plan.changes.iter().enumerate() {
        let is_member =
            service_members.contains(&InstanceId::new(index)) || rollout_members[index].is_some();
        if is_member && is_unchanged(change) && change.address.resource.mode == Mode::Managed {
            rows.push(Row::required(When::Start, "keep", &change.address));
        }
    }
    rows
}

/// The unchanged members of a rollout must be healthy before another one goes down, because one of
/// them may be where an earlier script stopped.
fn members_that_must_be_healthy(baseline: &Ran, applies: &[SimulatedApply]) -> Vec<Row> {
    let changes = &baseline.prepared.planned.plan.changes.raw;
    let rollouts = &baseline.run.simulation().graph().variant().rollouts;
    let awaited: FxHashSet<&Target> = applies.iter().flat_map(|apply| &apply.awaited).collect();

    let mut rows = Vec::new();
    for (rollout, named) in rollouts.iter().zip(&baseline.prepared.rollouts) {
        let address_of = |member: &[Change]| match named.target.resource {
            Some(_) => Target::from(&member[0].address),
            None => Target::module_around(&member[0].address, named.target.module.steps().len()),
        };
        let members: Vec<&[Change]> = rollout
            .members
            .iter()
            .map(|instances| &changes[instances.start.index()..instances.end.index()])
            .collect();

        let is_awaited = |member: &&[Change]| awaited.contains(&address_of(member));
        if !members.iter().any(is_awaited) {
            continue;
        }
        for member in members {
            if member.iter().all(is_unchanged) {
                rows.push(Row::required(When::Start, "await", address_of(member)));
            }
        }
    }
    rows
}

fn is_unchanged(change: &Change) -> bool {
    change.action == Action::NoOp && change.importing.is_none()
}

/// Terraform escapes every character of a key that cannot be seen, such as a no-break space. Rust's
/// debug format has the same rule, except for a combining mark at the start of a text, which the
/// leading space avoids.
fn escape_as_terraform_does(address: &str) -> String {
    let mut escaped = String::new();
    for character in address.chars() {
        let is_visible =
            character.is_ascii() || format!(" {character}").escape_debug().count() == 2;
        match u32::from(character) {
            _ if is_visible => escaped.push(character),
            code @ ..=0xffff => escaped += &format!("\\u{code:04x}"),
            code => escaped += &format!("\\U{code:08x}"),
        }
    }
    escaped
}
