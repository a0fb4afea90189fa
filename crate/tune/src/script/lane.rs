//! The runs of several applies, joined into one lane.

use planground_scenario::{Ran, Status};
use planground_sim::{Before, Instance, InstanceId, Millis, Run};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ScriptLane {
    pub succeeded: bool,
    /// When the last operation ends.
    pub duration_ms: Millis,
    pub services: Vec<ScriptService>,
    #[serde(skip)]
    pub timeline: Timeline,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ScriptService {
    pub name: String,
    pub min_healthy: u32,
    pub lowest_healthy: u32,
    pub downtime_ms: Millis,
}

/// Each figure holds from its moment until the next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Timeline {
    /// When the last operation has ended and the last object is healthy.
    pub end_ms: Millis,
    /// Operations in flight.
    pub load: Vec<(Millis, u32)>,
    /// For each service, its healthy members.
    pub health: Vec<Vec<(Millis, u32)>>,
}

/// What happened, with instances numbered as in the variant's own plan. A deposed object counts for
/// its instance.
#[derive(Default)]
pub(super) struct Record {
    pub has_failed: bool,
    duration: Millis,
    settled: Millis,
    load: Vec<(Millis, u32)>,
    /// Changes in the number of healthy objects, in the order of time.
    pub shifts: Vec<(Millis, InstanceId, i32)>,
}

fn healthy_at_first(instance: &Instance) -> i32 {
    matches!(instance.before, Before::Healthy | Before::Deposed).into()
}

/// For each entry of the variant's plan, the number under which a record knows it.
fn own_numbers(model: &Ran) -> Vec<Option<InstanceId>> {
    let plan = &model.prepared.planned.plan;
    plan.changes
        .iter()
        .map(|change| plan.find(&change.address).map(|id| id.0))
        .collect()
}

/// How many healthy objects each instance has before anything happens.
pub(super) fn first_counts(model: &Ran) -> Vec<i32> {
    let instances = &model.run.simulation().graph().work().instances;
    let mut counts = vec![0; instances.len()];
    for (instance, number) in instances.iter().zip(own_numbers(model)) {
        number
            .into_iter()
            .for_each(|number| counts[number as usize] += healthy_at_first(instance));
    }
    counts
}

impl Record {
    pub fn of_variant(model: &Ran) -> Record {
        let mut record = Record::default();
        record.add(&model.run, &own_numbers(model), 0);
        record.has_failed = model.prepared.summary(model.run.summary()).status != Status::Succeeded;
        record
    }

    /// Adds an apply that starts once the last has ended. `numbers` has an entry for each of its
    /// instances.
    pub fn add(&mut self, run: &Run, numbers: &[Option<InstanceId>], start: Millis) {
        let summary = run.summary();
        self.has_failed |= !summary.succeeded();
        if summary.completed + summary.failed > 0 {
            self.duration = start + summary.duration;
            self.settled = self.settled.max(start + summary.settled);
        }
        self.load.extend(
            run.in_flight()
                .iter()
                .map(|point| (start + point.at, point.value as u32)),
        );
        let mut counts: Vec<i32> = run
            .simulation()
            .graph()
            .work()
            .instances
            .iter()
            .map(healthy_at_first)
            .collect();
        for point in run.objects() {
            let healthy = i32::from(point.healthy);
            let shift = healthy - std::mem::replace(&mut counts[point.instance as usize], healthy);
            let number = numbers[point.instance as usize].filter(|_| shift != 0);
            self.shifts
                .extend(number.map(|number| (start + point.at, number, shift)));
        }
        // An object that nothing waits for may become healthy during a later apply.
        self.shifts.sort_by_key(|(at, ..)| *at);
    }

    pub fn lane(&self, model: &Ran) -> ScriptLane {
        let counts = first_counts(model);
        let mut timeline = Timeline {
            end_ms: self.settled,
            load: self.load.clone(),
            health: Vec::new(),
        };
        let mut services = Vec::new();
        for (service, named) in model
            .run
            .simulation()
            .settings()
            .services
            .iter()
            .zip(&model.prepared.services)
        {
            let mut healthy: i32 = service
                .members
                .iter()
                .map(|member| counts[*member as usize])
                .sum();
            let mut points = vec![(0, healthy as u32)];
            for instant in self.shifts.chunk_by(|a, b| a.0 == b.0) {
                let own = instant
                    .iter()
                    .filter(|(_, instance, _)| service.members.binary_search(instance).is_ok());
                healthy += own.map(|(.., shift)| shift).sum::<i32>();
                points.push((instant[0].0, healthy.max(0) as u32));
            }
            points.dedup_by_key(|(_, healthy)| *healthy);
            let ends = points
                .iter()
                .skip(1)
                .map(|(at, _)| *at)
                .chain([self.settled]);
            let outages = points
                .iter()
                .zip(ends)
                .filter(|((_, healthy), _)| *healthy < service.min_healthy);
            services.push(ScriptService {
                name: named.name.to_string(),
                min_healthy: service.min_healthy,
                lowest_healthy: points
                    .iter()
                    .map(|(_, healthy)| *healthy)
                    .min()
                    .unwrap_or_default(),
                downtime_ms: outages.map(|((from, _), to)| to - from).sum(),
            });
            timeline.health.push(points);
        }
        ScriptLane {
            succeeded: !self.has_failed,
            duration_ms: self.duration,
            services,
            timeline,
        }
    }
}
