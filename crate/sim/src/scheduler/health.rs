//! How many members of each service exist and are healthy.

use super::Simulation;
use crate::{
    Action, Before, Graph, HealthPoint, InstanceId, Millis, OperationId, OperationResult, Service,
    ServiceFigures,
};

/// What one event does to the members of a service.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shift {
    healthy: i32,
    objects: i32,
}

impl Shift {
    pub const HEALTHY: Self = Self {
        healthy: 1,
        objects: 0,
    };

    pub fn accepted(graph: &Graph, id: OperationId) -> Self {
        let operation = graph.operation(id);
        if operation.action == Action::Create {
            return Self {
                healthy: 0,
                objects: 1,
            };
        }
        let goes_down = operation.action == Action::Delete || graph.has_readiness(id);
        let was_up = is_healthy(graph.work().instances[operation.instance as usize].before);
        Self {
            healthy: -i32::from(goes_down && was_up),
            objects: 0,
        }
    }

    /// For an operation that was accepted.
    pub fn ended(graph: &Graph, id: OperationId, outcome: OperationResult) -> Self {
        Self {
            healthy: 0,
            objects: -i32::from(outcome.removes_object(graph.operation(id).action)),
        }
    }
}

fn is_healthy(before: Before) -> bool {
    matches!(before, Before::Healthy | Before::Deposed)
}

impl HealthPoint {
    pub(crate) fn at_first(graph: &Graph, members: &[InstanceId]) -> Self {
        let members = members
            .iter()
            .map(|&member| graph.work().instances[member as usize].before);
        Self {
            at: 0,
            healthy: members.clone().filter(|&before| is_healthy(before)).count() as u32,
            objects: members.filter(|&before| before != Before::Absent).count() as u32,
        }
    }

    pub(crate) fn shifted(self, at: Millis, shift: Shift) -> Self {
        Self {
            at,
            healthy: self.healthy.saturating_add_signed(shift.healthy),
            objects: self.objects.saturating_add_signed(shift.objects),
        }
    }
}

/// The figures of all services, kept up to date during a run.
#[derive(Debug)]
pub(super) struct Health<'a> {
    simulation: &'a Simulation,
    services: Vec<(HealthPoint, ServiceFigures)>,
}

impl<'a> Health<'a> {
    pub fn new(simulation: &'a Simulation) -> Self {
        let at_first = |service: &Service| {
            let point = HealthPoint::at_first(simulation.graph(), &service.members);
            (
                point,
                ServiceFigures {
                    lowest_healthy: point.healthy,
                    most_objects: point.objects,
                    downtime: 0,
                },
            )
        };
        Self {
            simulation,
            services: simulation
                .settings()
                .services
                .iter()
                .map(at_first)
                .collect(),
        }
    }

    pub fn shift(&mut self, now: Millis, operation: OperationId, shift: Shift) {
        if !self.services.is_empty() {
            for &service in
                &self.simulation.services_of[self.simulation.graph().operation(operation).instance]
            {
                self.shift_service(service as usize, now, shift);
            }
        }
    }

    pub fn finish(mut self, settled: Millis) -> Vec<ServiceFigures> {
        (0..self.services.len())
            .for_each(|service| self.shift_service(service, settled, Shift::default()));
        self.services
            .into_iter()
            .map(|(_, summary)| summary)
            .collect()
    }

    fn shift_service(&mut self, service: usize, now: Millis, shift: Shift) {
        let (point, summary) = &mut self.services[service];
        if point.healthy < self.simulation.settings().services[service].min_healthy {
            summary.downtime += now - point.at;
        }
        *point = point.shifted(now, shift);
        summary.lowest_healthy = summary.lowest_healthy.min(point.healthy);
        summary.most_objects = summary.most_objects.max(point.objects);
    }
}
