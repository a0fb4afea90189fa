//! The figures of a run, and the services whose health they measure.

use std::rc::Rc;

use planground_sim::{self as sim, Millis};
use serde::Serialize;

use crate::{Block, Given, Selector};

/// The figures of one run. It serialises as `planground compare --json` prints it, but for the
/// diagnostics.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub name: String,
    pub status: Status,
    pub duration_ms: Millis,
    pub lower_bound_ms: Millis,
    pub completed: u32,
    pub failed: u32,
    pub skipped: u32,
    pub throttled: u32,
    pub conflicts: u32,
    pub timeouts: u32,
    pub peak_in_flight: u32,
    /// In the order written.
    #[serde(serialize_with = "by_name")]
    pub services: Vec<ServiceSummary>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Succeeded,
    Failed,
    #[default]
    Refused,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ServiceSummary {
    #[serde(skip)]
    pub name: String,
    pub min_healthy: u32,
    pub lowest_healthy: u32,
    pub most_objects: u32,
    pub downtime_ms: Millis,
}

fn by_name<Out: serde::Serializer>(
    services: &[ServiceSummary],
    out: Out,
) -> Result<Out::Ok, Out::Error> {
    out.collect_map(services.iter().map(|service| (&service.name, service)))
}

impl Summary {
    pub(crate) fn new(
        name: &str,
        status: Status,
        services: &[Service],
        figures: &sim::Figures,
    ) -> Summary {
        let measured = figures
            .services
            .iter()
            .copied()
            .chain(std::iter::repeat(sim::ServiceFigures::default()));
        let services = services
            .iter()
            .zip(measured)
            .map(|(service, measured)| ServiceSummary {
                name: service.name.to_string(),
                min_healthy: service.min_healthy,
                lowest_healthy: measured.lowest_healthy,
                most_objects: measured.most_objects,
                downtime_ms: measured.downtime,
            });
        Summary {
            name: name.to_owned(),
            status,
            duration_ms: figures.duration,
            lower_bound_ms: figures.lower_bound,
            completed: figures.completed,
            failed: figures.failed,
            skipped: figures.skipped,
            throttled: figures.throttled,
            conflicts: figures.conflicts,
            timeouts: figures.timeouts,
            peak_in_flight: figures.peak_in_flight,
            services: services.collect(),
        }
    }
}

/// What must stay up.
#[derive(Clone, Debug)]
pub struct Service {
    pub name: Rc<str>,
    pub members: Vec<Selector>,
    pub min_healthy: u32,
    pub block: Rc<Block>,
}

impl Service {
    pub(crate) fn new(block: &Rc<Block>) -> Service {
        let members = if let Some(Given::Selectors(members)) = block.value("members") {
            members
        } else {
            Vec::new()
        };
        let min_healthy = block.count("min_healthy").unwrap_or_default();
        Service {
            name: block.label.clone(),
            members,
            min_healthy,
            block: block.clone(),
        }
    }
}
