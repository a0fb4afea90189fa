//! One variant's run, as the page draws it.

use planground_planner::{self as planner, Plan};
use planground_scenario::words;
use planground_scenario::{self as scenario, Ran, Scenario};
use planground_sim::{self as sim, Before, Dependencies, Order, Run};

use super::picture::{Drawing, Placement, edge_kind};
use super::places::Places;
use super::series::series;
use super::tracks::{self, HealthChange};
use super::waits::operation_edges;
use crate::wire::{
    Action, Column, CycleStep, Lane, ServiceSummary, Status, Summary, TimeCause, TimeSpent, Verdict,
};

/// All but its `proposals`, which can change while the run does not.
pub fn lane(lane: &scenario::Lane, drawing: &Drawing, places: &Places) -> Lane {
    let mut actions = vec![None; drawing.addresses.len()];
    let mut drawn = Lane {
        name: lane.variant.name.to_string(),
        status: match lane.summary.status {
            scenario::Status::Succeeded => Status::Succeeded,
            scenario::Status::Failed => Status::Failed,
            scenario::Status::Refused => Status::Refused,
        },
        verdict: verdict(lane),
        summary: summary(
            &lane.summary,
            lane.planned.as_ref().map(|planned| &planned.plan),
        ),
        proposals: Vec::new(),
        diagnostics: Vec::new(),
        cycle: None,
        end_ms: 0.0,
        cells: Default::default(),
        operations: tracks::no_operations(),
        slot_count: lane.summary.peak_in_flight,
        critical_path: Column::default(),
        event_times: Column(vec![0.0]),
        series: Vec::new(),
        operation_edges: Some(Vec::new()),
        time_spent: Vec::new(),
    };
    let mut health = Vec::new();
    match &lane.result {
        Ok(ran) => {
            let placed = drawing.placement(&ran.prepared.planned);
            animate(&mut drawn, ran, placed);
            // An instance's own change comes before those of its deposed objects, and is the one to
            // show.
            for (change, cell) in ran.prepared.planned.plan.changes.iter().zip(&placed.cells) {
                let shown = &mut actions[*cell as usize];
                *shown = shown
                    .filter(|shown| *shown != Action::Nothing)
                    .or(Some(action(change.action)));
            }
            health = health_changes(&ran.run, &placed.cells);
        }
        Err(refused) => {
            drawn.diagnostics = refused
                .diagnostics
                .iter()
                .map(|diagnostic| places.diagnostic(diagnostic))
                .collect();
            let step = |step: &planner::CycleStep| CycleStep {
                label: step.name.clone(),
                r#box: drawing.box_named(&step.name),
                kind: edge_kind(step.reason.kind),
                reason: step.explanation.clone(),
                place: step.reason.span.map(|span| places.of(span)),
            };
            drawn.cycle =
                (!refused.cycle.is_empty()).then(|| refused.cycle.iter().map(step).collect());
        }
    }
    drawn.cells = tracks::cells(&actions, &drawn.operations, &health);
    drawn
}

fn animate(drawn: &mut Lane, ran: &Ran, placed: &Placement) {
    let run = &ran.run;
    drawn.end_ms = run.summary().settled as f64;
    drawn.operations = tracks::operations(run, &placed.cells);
    drawn.critical_path = run
        .critical_path()
        .iter()
        .map(|link| link.operation)
        .collect();
    let moments = run.trace().events.iter().map(|event| event.at as f64);
    drawn
        .event_times
        .extend(moments.filter(|at| *at <= drawn.end_ms));
    drawn.event_times.dedup();
    drawn.series = series(ran, &placed.cells);
    drawn.operation_edges = operation_edges(ran);
    drawn.time_spent = time_spent(run);
}

fn health_changes(run: &Run, cell_of_instance: &[u32]) -> Vec<HealthChange> {
    let at_first = |instance: &sim::Instance| match instance.before {
        Before::Absent => (0, 0),
        Before::Tainted => (0, 1),
        Before::Healthy | Before::Deposed => (1, 1),
    };
    let mut counts: Vec<(i32, i32)> = run
        .simulation()
        .graph()
        .work()
        .instances
        .iter()
        .map(at_first)
        .collect();
    let initial = counts.iter().zip(cell_of_instance);
    let mut changes: Vec<_> = initial
        .map(|(&(healthy, objects), &cell)| HealthChange {
            cell,
            at: 0.0,
            healthy,
            objects,
        })
        .collect();
    for point in run.objects() {
        let now = (i32::from(point.healthy), i32::from(point.objects));
        let old = std::mem::replace(&mut counts[point.instance as usize], now);
        let cell = cell_of_instance[point.instance as usize];
        changes.push(HealthChange {
            cell,
            at: point.at as f64,
            healthy: now.0 - old.0,
            objects: now.1 - old.1,
        });
    }
    changes.sort_by_key(|change| change.cell);
    changes
}

fn action(action: planner::Action) -> Action {
    match action {
        planner::Action::NoOp => Action::Nothing,
        planner::Action::Create => Action::Create,
        planner::Action::Read => Action::Read,
        planner::Action::Update => Action::Update,
        planner::Action::DeleteThenCreate => Action::Replace,
        planner::Action::CreateThenDelete => Action::ReplaceCreateFirst,
        planner::Action::Delete => Action::Delete,
        planner::Action::Forget => Action::Forget,
    }
}

fn summary(summary: &scenario::Summary, plan: Option<&Plan>) -> Summary {
    let operations = plan.map(|plan| &plan.operations[..]).unwrap_or_default();
    let count = |kind| {
        operations
            .iter()
            .filter(|operation| operation.kind == kind)
            .count() as u32
    };
    let service = |service: &scenario::ServiceSummary| ServiceSummary {
        name: service.name.clone(),
        min_healthy: service.min_healthy,
        lowest_healthy: service.lowest_healthy,
        most_objects: service.most_objects,
        downtime_ms: service.downtime_ms as f64,
    };
    Summary {
        duration_ms: summary.duration_ms as f64,
        lower_bound_ms: summary.lower_bound_ms as f64,
        completed: summary.completed,
        failed: summary.failed,
        skipped: summary.skipped,
        throttled: summary.throttled.into(),
        conflicts: summary.conflicts.into(),
        timeouts: summary.timeouts,
        peak_in_flight: summary.peak_in_flight,
        services: summary.services.iter().map(service).collect(),
        to_add: count(planner::OperationKind::Create),
        to_change: count(planner::OperationKind::Update),
        to_destroy: count(planner::OperationKind::Delete),
    }
}

fn verdict(lane: &scenario::Lane) -> Verdict {
    let summary = &lane.summary;
    let mut faults = Vec::new();
    match &lane.result {
        Err(refused) if refused.cycle.is_empty() => faults.push("refused".to_owned()),
        Err(_) => faults.push("refused: a cycle".to_owned()),
        Ok(_) if summary.failed > 0 => faults.push(format!("{} failed", summary.failed)),
        Ok(_) if summary.status == scenario::Status::Failed => faults.push("failed".to_owned()),
        Ok(_) => {}
    }
    if summary.skipped > 0 {
        faults.push(format!("{} skipped", summary.skipped));
    }
    let down = summary
        .services
        .iter()
        .filter(|service| service.downtime_ms > 0);
    faults.extend(down.map(|service| {
        format!(
            "{} down {}",
            service.name,
            words::duration(service.downtime_ms)
        )
    }));
    let text = match &summary.services[..] {
        _ if !faults.is_empty() => faults.join(", "),
        _ if summary.completed == 0 => "nothing to do".to_owned(),
        [] if lane.variant.replays() => "as it really ran".to_owned(),
        [] if summary.throttled > 0 => {
            format!(
                "done, throttled {}",
                words::count_of(summary.throttled.into(), "time")
            )
        }
        [] => "done".to_owned(),
        [service] => format!("{} stays up", service.name),
        _ => "all services stay up".to_owned(),
    };
    Verdict {
        good: faults.is_empty(),
        text,
    }
}

/// What the variant uses that today's Terraform lacks.
pub fn proposals(scenario: &Scenario, lane: &scenario::Lane) -> Vec<String> {
    let (variant, planned) = (&lane.variant, lane.planned.as_deref());
    let uses = [
        (
            planned.is_some_and(|planned| !planned.limits(variant).is_empty()),
            "a limit",
        ),
        (
            planned.is_some_and(|planned| !planned.rollouts(variant).is_empty()),
            "a rollout",
        ),
        (
            variant.dependencies() == Dependencies::Instance,
            "dependencies between instances",
        ),
        (
            variant.order() == Order::CriticalPath,
            "critical-path order",
        ),
        (
            scenario
                .configuration(variant)
                .is_ok_and(|configuration| configuration.uses_enabled()),
            "OpenTofu's enabled",
        ),
        (
            variant.change.get("exclude").is_some(),
            "OpenTofu's exclude",
        ),
        (
            variant.dialect() == planner::Dialect::OpenTofu,
            "OpenTofu's rules",
        ),
        (
            variant.has_legacy_unknowns(),
            "unknown values as before version 0.12",
        ),
    ];
    uses.into_iter()
        .filter(|(is_used, _)| *is_used)
        .map(|(_, name)| name.to_owned())
        .collect()
}

/// The causes that took any time.
fn time_spent(run: &Run) -> Vec<TimeSpent> {
    let by_cause = |time: sim::TimeSpent| {
        [
            (TimeCause::Working, "working", time.working),
            (
                TimeCause::Dependency,
                "waiting for a dependency",
                time.dependency,
            ),
            (
                TimeCause::Rollout,
                "waiting for a rollout's step",
                time.rollout,
            ),
            (TimeCause::Slot, "waiting for a slot", time.slot),
            (TimeCause::Limit, "waiting for a limit", time.limit),
            (TimeCause::BackingOff, "backing off", time.backoff),
            (TimeCause::Locked, "queueing in the provider", time.lock),
            (TimeCause::WarmingUp, "waiting for health", time.warming_up),
        ]
    };
    let both = by_cause(run.time_spent())
        .into_iter()
        .zip(by_cause(run.critical_time()));
    let spent = both.filter(|((.., total), (.., critical))| total + critical > 0);
    spent
        .map(|((cause, label, total), (.., critical))| TimeSpent {
            cause,
            label: label.to_owned(),
            total_ms: total as f64,
            critical_ms: critical as f64,
        })
        .collect()
}
