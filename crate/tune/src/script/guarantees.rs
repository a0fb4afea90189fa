//! Finds where the simulated script is less safe than its variant. Limits need no check, since each
//! apply gets a parallelism that keeps them.

use petgraph::Direction;
use planground_planner::{Action, Change};
use planground_scenario::Ran;
use planground_scenario::words::{count_of, duration};
use planground_sim::{self as sim, OperationId, RolloutId};

use super::lane::{History, ScriptLane, healthy_objects_at_start};
use super::members::{Member, member_of_each_instance};
use super::simulation::{Modification, ScriptSimulation, SimulatedApply};
use crate::reachability::reachable;

/// A warning for each guarantee that the script breaks.
pub(super) fn broken(
    baseline: &Ran,
    simulation: &ScriptSimulation<'_>,
    variant_lane: &ScriptLane,
    script_lane: &ScriptLane,
) -> Vec<String> {
    let applies = &simulation.applies;
    let members = member_of_each_instance(baseline);

    let mut warnings = Vec::new();
    warnings.extend(failure(applies, variant_lane, script_lane));
    warnings.extend(longer_downtime(variant_lane, script_lane));
    warnings.extend(unwanted_change(simulation));

    // One warning is enough for each rollout, and too many members in one apply is the cause.
    let too_many_changed = too_many_changed(baseline, applies, &members);
    let too_many_down = too_many_down(baseline, &simulation.history, &members);
    for (changed, down) in too_many_changed.into_iter().zip(too_many_down) {
        warnings.extend(changed.or(down));
    }

    warnings.extend(early_destroy(baseline, applies, &members));
    warnings.extend(repeated_change(baseline, applies));
    warnings
}

fn failure(
    applies: &[SimulatedApply],
    variant: &ScriptLane,
    script: &ScriptLane,
) -> Option<String> {
    if script.succeeded {
        return None;
    }

    let has_run = |apply: &&SimulatedApply| apply.summary.span_ms.is_some();
    let number = applies.iter().filter(has_run).count();
    let comparison = if variant.succeeded {
        "although the variant succeeds"
    } else {
        "and the variant fails too"
    };
    Some(format!(
        "In the simulation, apply {number} fails and the script stops there, {comparison}."
    ))
}

fn longer_downtime(variant: &ScriptLane, script: &ScriptLane) -> Vec<String> {
    let mut warnings = Vec::new();
    for (in_variant, in_script) in variant.services.iter().zip(&script.services) {
        if in_script.downtime_ms <= in_variant.downtime_ms {
            continue;
        }

        let comparison = match in_variant.downtime_ms {
            0 => "it stays up".to_owned(),
            downtime => format!("it is down for {}", duration(downtime)),
        };
        warnings.push(format!(
            "Service {} is down for {}: at worst it has {}, and it needs {}. In the variant, \
             {comparison}.",
            in_script.name,
            duration(in_script.downtime_ms),
            count_of(in_script.lowest_healthy.into(), "healthy member"),
            in_script.min_healthy
        ));
    }
    warnings
}

fn unwanted_change(simulation: &ScriptSimulation<'_>) -> Option<String> {
    let (number, address) = simulation.first_unwanted_change()?;
    Some(format!(
        "Apply {number} changes {address}, which the variant leaves alone, because -target also \
         applies whatever its targets depend on."
    ))
}

/// For each rollout, a warning about the first apply that changes more members than it allows.
fn too_many_changed(
    baseline: &Ran,
    applies: &[SimulatedApply],
    members: &[Option<Member>],
) -> Vec<Option<String>> {
    let graph = baseline.run.simulation().graph();
    let rollouts = &baseline.prepared.rollouts;
    let mut warnings = vec![None; rollouts.len()];

    for (number, apply) in (1..).zip(applies) {
        let mut changed: Vec<Member> = apply
            .modifications
            .iter()
            .filter_map(|modification| members[modification.instance.index()])
            .collect();
        changed.dedup();

        for changed in changed.chunk_by(|a, b| a.rollout == b.rollout) {
            let rollout = changed[0].rollout;
            let allowance = graph.allowance(RolloutId::new(rollout));
            let allowed = allowance.surge.saturating_add(allowance.unavailable);
            if changed.len() > allowed as usize && warnings[rollout].is_none() {
                warnings[rollout] = Some(format!(
                    "Apply {number} changes {} members of {} together, but the rollout allows \
                     only {allowed}. Terraform applies every instance of a resource that a target \
                     depends on.",
                    changed.len(),
                    rollouts[rollout].target
                ));
            }
        }
    }
    warnings
}

/// For each rollout, a warning if more members are down at once than it allows.
fn too_many_down(
    baseline: &Ran,
    history: &History,
    members: &[Option<Member>],
) -> Vec<Option<String>> {
    let graph = baseline.run.simulation().graph();
    let warning = |(rollout, down): (usize, u32)| {
        let allowance = graph.allowance(RolloutId::new(rollout));
        (down > allowance.unavailable).then(|| {
            format!(
                "{} has {} down at once, but max_unavailable allows {}. Terraform cannot wait for \
                 a new object to be healthy: it destroys the old one first, or with \
                 create_before_destroy as soon as the new one exists.",
                baseline.prepared.rollouts[rollout].target,
                count_of(down.into(), "member"),
                allowance.unavailable
            )
        })
    };

    let most_down = most_members_down(baseline, history, members);
    most_down.into_iter().enumerate().map(warning).collect()
}

/// For each rollout, the most members that are down at once. A member is down while one of its
/// instances that was healthy at first, and that is meant to stay, has no healthy object.
fn most_members_down(baseline: &Ran, history: &History, members: &[Option<Member>]) -> Vec<u32> {
    let changes = &baseline.prepared.planned.plan.changes;
    let healthy_at_start = healthy_objects_at_start(baseline);

    let mut healthy_objects = healthy_at_start.clone();
    let mut instances_down = vec![0; changes.len()];
    let mut members_down = vec![0; baseline.prepared.rollouts.len()];
    let mut most_down = vec![0; baseline.prepared.rollouts.len()];

    for simultaneous in history.health_changes.chunk_by(|a, b| a.at == b.at) {
        for change in simultaneous {
            let instance = change.instance.index();
            let should_stay_up =
                healthy_at_start[instance] > 0 && changes[instance].action != Action::Delete;
            let Some(member) = members[instance].filter(|_| should_stay_up) else {
                continue;
            };

            let was_down = healthy_objects[instance] <= 0;
            healthy_objects[instance] += change.difference;
            let is_down = healthy_objects[instance] <= 0;

            let down_in_member = &mut instances_down[member.first_instance.index()];
            let member_was_down = *down_in_member > 0;
            *down_in_member += i32::from(is_down) - i32::from(was_down);
            let member_is_down = *down_in_member > 0;

            members_down[member.rollout] += i32::from(member_is_down) - i32::from(member_was_down);
        }

        // One member may go down at the very moment that another comes up, so only the result of
        // all the simultaneous changes counts.
        for change in simultaneous {
            if let Some(Member { rollout, .. }) = members[change.instance.index()] {
                most_down[rollout] = most_down[rollout].max(members_down[rollout] as u32);
            }
        }
    }
    most_down
}

/// A target can pull in the destroy of something that is still used by members whose turn has not
/// come.
fn early_destroy(
    baseline: &Ran,
    applies: &[SimulatedApply],
    members: &[Option<Member>],
) -> Option<String> {
    let plan = &baseline.prepared.planned.plan;
    let resource_graph = plan.resource_graph();
    let change_of = |modification: &Modification| &plan.changes[modification.instance.index()];
    let is_destroyed_outside_rollout = |change: &&Change| {
        let graph = baseline.run.simulation().graph();
        let destroy = change.delete.map(|id| OperationId::from_raw(id.raw()));
        destroy.is_some_and(|destroy| graph.step_of(destroy).is_none())
    };

    for (index, apply) in applies.iter().enumerate() {
        let destroyed: Vec<&Change> = apply
            .modifications
            .iter()
            .filter(|modification| modification.action == sim::Action::Delete)
            .map(change_of)
            .filter(is_destroyed_outside_rollout)
            .collect();
        if destroyed.is_empty() {
            continue;
        }

        let mut has_old_members = vec![false; plan.resources.len()];
        let later_applies = applies[index + 1..].iter();
        for later in later_applies.flat_map(|apply| &apply.modifications) {
            let change = change_of(later);
            if members[later.instance.index()].is_some() && change.before.is_some() {
                has_old_members[change.resource.index()] = true;
            }
        }

        let is_in_use = reachable(&resource_graph, &has_old_members, Direction::Incoming);
        let mut destroyed = destroyed.into_iter();
        if let Some(change) = destroyed.find(|change| is_in_use[change.resource.index()]) {
            return Some(format!(
                "Apply {} destroys the old object of {} while members that have not been changed \
                 yet still depend on it.",
                index + 1,
                change.address
            ));
        }
    }
    None
}

/// Something that never settles, such as an argument that holds `timestamp()`, changes in every
/// apply that covers it.
fn repeated_change(baseline: &Ran, applies: &[SimulatedApply]) -> Option<String> {
    let changes = &baseline.prepared.planned.plan.changes;
    let mut apply_counts = vec![0; changes.len()];
    for modification in applies.iter().flat_map(|apply| &apply.modifications) {
        if modification.action != sim::Action::Delete {
            apply_counts[modification.instance.index()] += 1;
        }
    }

    let (change, count) = changes
        .iter()
        .zip(apply_counts)
        .find(|(_, count)| *count > 1)?;
    Some(format!(
        "{} changes in {count} applies of the script, but only once in the variant.",
        change.address
    ))
}
