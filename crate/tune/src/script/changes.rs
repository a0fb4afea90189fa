//! The list of changes that a script checks real plans against. `runtime/compare.awk` reads it.

use std::fmt::Display;

use planground_planner::{Action, ActionReason, Address, Change, Mode, Target};
use planground_scenario::Ran;
use rustc_hash::{FxHashMap, FxHashSet};

use super::guarantees::membership;
use super::rehearsal::Rehearsal;

/// A create, update, replacement or destroy, as `runtime/read_plan.awk` names it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub action: &'static str,
    pub address: Address,
}

impl Step {
    pub fn of(change: &Change) -> Option<Step> {
        let action = match change.action {
            Action::NoOp | Action::Read | Action::Forget => return None,
            Action::Delete if change.deposed.is_some() => {
                return Some(Step::destroying_deposed(change));
            }
            Action::Delete => "destroy",
            Action::Create => "create",
            Action::Update => "update",
            Action::DeleteThenCreate => "replace",
            Action::CreateThenDelete => "replace-create-first",
        };
        Some(Step {
            action,
            address: change.address.clone(),
        })
    }

    pub fn destroying_deposed(change: &Change) -> Step {
        Step {
            action: "destroy-deposed",
            address: change.address.clone(),
        }
    }
}

/// When a row applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum When {
    /// Only in the check before the first stage.
    Start,
    AnyStage,
    Stage(usize),
}

/// How sure it is that a real plan lists the change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Planned,
    /// It rests on a value that is not known yet, so it may disappear once an earlier stage has
    /// run.
    Likely,
    Optional,
    /// The simulation knew that the object is tainted, and so counted it as down.
    Tainted,
    /// It is planned only with `-replace`.
    Requested,
    /// It is planned until its trigger is used up, and from then on only with `-replace`.
    Triggered,
}

pub(super) struct Row {
    pub when: When,
    pub mark: Mark,
    pub action: &'static str,
    pub address: String,
}

impl Row {
    fn new(when: When, mark: Mark, action: &'static str, address: impl Display) -> Row {
        Row {
            when,
            mark,
            action,
            address: as_terraform_writes(&address.to_string()),
        }
    }
}

/// The rows, in the order of their stages.
pub(super) fn list(model: &Ran, rehearsal: &Rehearsal<'_>) -> Vec<Row> {
    let mut rows = staged(model, rehearsal);
    rows.extend(
        model
            .prepared
            .planned
            .plan
            .changes
            .iter()
            .flat_map(state_only),
    );
    rows.extend(unchanged_members(model, rehearsal));
    for (number, members) in (1..).zip(&rehearsal.awaited) {
        rows.extend(
            members
                .iter()
                .map(|member| Row::new(When::Stage(number), Mark::Planned, "await", member)),
        );
    }
    rows.sort_by_key(|row| row.when);
    rows
}

fn staged(model: &Ran, rehearsal: &Rehearsal<'_>) -> Vec<Row> {
    let changes = &model.prepared.planned.plan.changes;
    let marks: FxHashMap<Step, Mark> = changes
        .iter()
        .filter_map(|change| Some((Step::of(change)?, mark(change))))
        .collect();
    let mut stage_counts: FxHashMap<&Step, usize> = FxHashMap::default();
    for step in rehearsal.listed.iter().flatten() {
        *stage_counts.entry(step).or_default() += 1;
    }

    // A change that several stages make, or that only an earlier stage brings about, says nothing
    // about progress.
    let mut rows = Vec::new();
    for (number, steps) in (1..).zip(&rehearsal.listed) {
        for step in steps {
            let mark = match marks.get(step) {
                Some(Mark::Planned | Mark::Likely | Mark::Tainted) if stage_counts[step] > 1 => {
                    Mark::Optional
                }
                mark => mark.copied().unwrap_or(Mark::Optional),
            };
            rows.push(Row::new(
                When::Stage(number),
                mark,
                step.action,
                &step.address,
            ));
        }
    }

    // A change can disappear in the simulation and stay in reality, where unknown values turn out
    // otherwise. The last stage may then make it, unless it is to a member, since several of those
    // would go down together.
    for (change, member) in changes.iter().zip(membership(model)) {
        if let Some(step) = Step::of(change).filter(|step| !stage_counts.contains_key(step)) {
            let when = if member.is_some() {
                When::Start
            } else {
                When::Stage(rehearsal.listed.len())
            };
            rows.push(Row::new(when, Mark::Optional, step.action, &step.address));
        }
    }
    rows
}

fn mark(change: &Change) -> Mark {
    let mut causes = change
        .causes
        .iter()
        .filter(|cause| cause.forces_replacement || change.action == Action::Update)
        .peekable();
    match change.reason {
        Some(ActionReason::ByRequest) => Mark::Requested,
        Some(ActionReason::ByTriggers) => Mark::Triggered,
        _ if change.tainted => Mark::Tainted,
        _ if causes.peek().is_some() && causes.all(|cause| cause.unknown) => Mark::Likely,
        _ => Mark::Planned,
    }
}

/// Moves, imports and forgets touch no real object, so any stage may make them.
fn state_only(change: &Change) -> Vec<Row> {
    let row =
        |action, address: &dyn Display| Row::new(When::AnyStage, Mark::Optional, action, address);
    let mut rows = Vec::new();
    if let Some(from) = &change.moved_from {
        rows.push(row("move", &format_args!("{from} to {}", change.address)));
    }
    if change.importing.is_some() {
        rows.push(row("import", &change.address));
    }
    if change.action == Action::Forget {
        rows.push(row(
            if change.deposed.is_some() {
                "forget-deposed"
            } else {
                "forget"
            },
            &change.address,
        ));
    }
    rows
}

/// The simulation counts on the members that do not change. They must exist, and those of a rollout
/// must be healthy before another goes down: one of them may be where an earlier script stopped.
fn unchanged_members(model: &Ran, rehearsal: &Rehearsal<'_>) -> Vec<Row> {
    let (changes, simulation) = (&model.prepared.planned.plan.changes, model.run.simulation());
    let in_services: FxHashSet<u32> = simulation
        .settings()
        .services
        .iter()
        .flat_map(|service| &service.members)
        .copied()
        .collect();
    let stays = |change: &Change| change.action == Action::NoOp && change.importing.is_none();

    let mut rows = Vec::new();
    for ((instance, change), member) in (0..).zip(changes).zip(membership(model)) {
        let is_counted = member.is_some() || in_services.contains(&instance);
        if is_counted && stays(change) && change.address.resource.mode == Mode::Managed {
            rows.push(Row::new(
                When::Start,
                Mark::Planned,
                "keep",
                &change.address,
            ));
        }
    }

    for (rollout, named) in simulation
        .graph()
        .variant()
        .rollouts
        .iter()
        .zip(&model.prepared.rollouts)
    {
        let member_at = |change: &Change| match named.target.resource {
            Some(_) => Target::from(&change.address),
            None => Target::module_around(&change.address, named.target.module.steps().len()),
        };
        let members = || {
            rollout
                .members
                .iter()
                .map(|range| &changes[range.start as usize..range.end as usize])
        };
        let awaited: FxHashSet<&Target> = rehearsal.awaited.iter().flatten().collect();
        if members().any(|member| awaited.contains(&member_at(&member[0]))) {
            let unchanged = members().filter(|member| member.iter().all(stays));
            rows.extend(unchanged.map(|member| {
                Row::new(When::Start, Mark::Planned, "await", member_at(&member[0]))
            }));
        }
    }
    rows
}

/// Terraform escapes every character of a key that cannot be seen, such as a no-break space. Rust's
/// debug format has the same rule, except for a combining mark at the start of a text.
fn as_terraform_writes(address: &str) -> String {
    let mut written = String::new();
    for character in address.chars() {
        let is_visible =
            character.is_ascii() || format!(" {character}").escape_debug().count() == 2;
        match u32::from(character) {
            _ if is_visible => written.push(character),
            code @ ..=0xffff => written += &format!("\\u{code:04x}"),
            code => written += &format!("\\U{code:08x}"),
        }
    }
    written
}
