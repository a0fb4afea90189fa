//! Where the simulated script falls short of its variant. Limits are not checked, since each apply
//! is set to keep them.

use petgraph::Direction;
use planground_planner::Action;
use planground_scenario::Ran;
use planground_scenario::words::{count_of, duration};
use planground_sim::{self as sim, InstanceId};

use super::ScriptLane;
use super::lane::first_counts;
use super::rehearsal::Rehearsal;
use super::stages::reach;

pub(super) fn broken(
    model: &Ran,
    rehearsal: &Rehearsal<'_>,
    variant: &ScriptLane,
    script: &ScriptLane,
) -> Vec<String> {
    let mut warnings = Vec::new();
    if !script.succeeded {
        let failing = rehearsal
            .applies
            .iter()
            .filter(|apply| apply.span_ms.is_some())
            .count();
        let contrast = if variant.succeeded {
            "though the variant succeeds"
        } else {
            "and the variant fails too"
        };
        warnings.push(format!(
            "In the simulation, apply {failing} fails and the script stops there, {contrast}."
        ));
    }
    for (promised, kept) in variant.services.iter().zip(&script.services) {
        if kept.downtime_ms > promised.downtime_ms {
            let (name, down, lowest) =
                (&kept.name, duration(kept.downtime_ms), kept.lowest_healthy);
            let against = duration(promised.downtime_ms);
            warnings.push(format!(
                "{name} is down for {down} and falls to {lowest} healthy, against {against} in the variant."
            ));
        }
    }
    warnings.extend(rehearsal.stray_change().map(|(number, step)| {
        format!(
            "Apply {number} changes {}, which the variant leaves alone. Its targets pull that in.",
            step.address
        )
    }));
    warnings.extend(rollouts(model, rehearsal));
    warnings.extend(early_destroy(model, rehearsal));
    warnings.extend(repeated(model, rehearsal));
    warnings
}

/// For each instance, its rollout and the first instance of its member.
pub(super) fn membership(model: &Ran) -> Vec<Option<(usize, InstanceId)>> {
    let mut members = vec![None; model.prepared.planned.plan.changes.len()];
    for (id, rollout) in model
        .run
        .simulation()
        .graph()
        .variant()
        .rollouts
        .iter()
        .enumerate()
    {
        for member in &rollout.members {
            members[member.start as usize..member.end as usize].fill(Some((id, member.start)));
        }
    }
    members
}

fn rollouts(model: &Ran, rehearsal: &Rehearsal<'_>) -> Vec<String> {
    let (members, graph) = (membership(model), model.run.simulation().graph());
    let mut told: Vec<Option<String>> = vec![None; model.prepared.rollouts.len()];
    let name = |rollout: usize| &model.prepared.rollouts[rollout].target;
    for (number, changed) in (1..).zip(&rehearsal.changed) {
        let mut touched: Vec<(usize, InstanceId)> = changed
            .iter()
            .filter_map(|(id, _)| members[*id as usize])
            .collect();
        touched.dedup();
        for own in touched.chunk_by(|a, b| a.0 == b.0) {
            let (rollout, places) = (own[0].0, graph.places(own[0].0 as u32));
            let allowed = places.surge.saturating_add(places.unavailable);
            if own.len() > allowed as usize && told[rollout].is_none() {
                told[rollout] = Some(format!(
                    "Apply {number} changes {} members of {} together, and the rollout allows {allowed}. \
                     Its targets pull them in, since Terraform follows dependencies between whole blocks.",
                    own.len(),
                    name(rollout)
                ));
            }
        }
    }
    for (rollout, down) in most_down(model, rehearsal, &members)
        .into_iter()
        .enumerate()
    {
        let allowed = graph.places(rollout as u32).unavailable;
        if down > allowed && told[rollout].is_none() {
            told[rollout] = Some(format!(
                "{} has {} down at once, and the rollout allows {allowed}. Terraform cannot surge: it destroys \
                 first, or with create_before_destroy as soon as the new object exists, healthy or not.",
                name(rollout),
                count_of(down.into(), "member")
            ));
        }
    }
    told.into_iter().flatten().collect()
}

/// For each rollout, the most members at once that were up, are meant to stay, and have an instance
/// down.
fn most_down(
    model: &Ran,
    rehearsal: &Rehearsal<'_>,
    members: &[Option<(usize, InstanceId)>],
) -> Vec<u32> {
    let (changes, at_first) = (&model.prepared.planned.plan.changes, first_counts(model));
    let (mut counts, mut instances_down) = (at_first.clone(), vec![0; changes.len()]);
    let (mut down, mut most) = (
        vec![0; model.prepared.rollouts.len()],
        vec![0; model.prepared.rollouts.len()],
    );
    for instant in rehearsal.record.shifts.chunk_by(|a, b| a.0 == b.0) {
        for &(_, instance, shift) in instant {
            let instance = instance as usize;
            let matters = at_first[instance] > 0 && changes[instance].action != Action::Delete;
            let Some((rollout, member)) = members[instance].filter(|_| matters) else {
                continue;
            };
            let (was_down, member_was_down) =
                (counts[instance] <= 0, instances_down[member as usize] > 0);
            counts[instance] += shift;
            instances_down[member as usize] +=
                i32::from(counts[instance] <= 0) - i32::from(was_down);
            down[rollout] +=
                i32::from(instances_down[member as usize] > 0) - i32::from(member_was_down);
        }
        for (rollout, _) in instant
            .iter()
            .filter_map(|(_, instance, _)| members[*instance as usize])
        {
            most[rollout] = most[rollout].max(down[rollout] as u32);
        }
    }
    most
}

/// Targeting can pull in the destroy of something that members which have not had their turn still
/// use.
fn early_destroy(model: &Ran, rehearsal: &Rehearsal<'_>) -> Option<String> {
    let (plan, members) = (&model.prepared.planned.plan, membership(model));
    let (graph, change) = (
        plan.resource_graph(),
        |(id, _): &(InstanceId, sim::Action)| &plan.changes[*id as usize],
    );
    (0..rehearsal.changed.len()).find_map(|apply| {
        let is_shared = |operation: &&(InstanceId, sim::Action)| {
            operation.1 == sim::Action::Delete
                && change(operation)
                    .delete
                    .is_some_and(|it| model.run.simulation().graph().step_of(it.0).is_none())
        };
        let mut replaced = rehearsal.changed[apply].iter().filter(is_shared).peekable();
        replaced.peek()?;
        let mut is_waiting = vec![false; plan.resources.len()];
        let later = rehearsal.changed[apply + 1..]
            .iter()
            .flatten()
            .filter(|(id, _)| members[*id as usize].is_some());
        later
            .map(change)
            .filter(|it| it.before.is_some())
            .for_each(|it| is_waiting[it.resource.0 as usize] = true);
        let is_used = reach(&graph, &is_waiting, Direction::Incoming);
        let address = &replaced
            .map(change)
            .find(|it| is_used[it.resource.0 as usize])?
            .address;
        Some(format!(
            "Apply {} destroys the old {address} while members that depend on it have yet to move.",
            apply + 1
        ))
    })
}

/// Something that never settles, such as an argument that holds `timestamp()`, changes in every
/// apply that covers it.
fn repeated(model: &Ran, rehearsal: &Rehearsal<'_>) -> Option<String> {
    let changes = &model.prepared.planned.plan.changes;
    let mut times = vec![0; changes.len()];
    let written = rehearsal
        .changed
        .iter()
        .flatten()
        .filter(|(_, action)| *action != sim::Action::Delete);
    written.for_each(|(instance, _)| times[*instance as usize] += 1);
    let instance = (0..times.len()).find(|instance| times[*instance] > 1)?;
    Some(format!(
        "{} changes in {} applies, and only once in the variant.",
        changes[instance].address, times[instance]
    ))
}
