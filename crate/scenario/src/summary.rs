//! The figures of a run, with the names that the simulator does not know.

use std::rc::Rc;

use planground_sim::{self as sim, Millis};
use serde::Serialize;

use crate::file::ServiceBlock;

/// The figures of one run. It serialises to what `planground compare --json` prints for a variant,
/// apart from the diagnostics.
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
    /// The services are in the order in which they are written.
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

/// How healthy one service was during a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ServiceSummary {
    #[serde(skip)]
    pub name: String,
    pub min_healthy: u32,
    pub lowest_healthy: u32,
    pub most_objects: u32,
    pub downtime_ms: Millis,
}

/// Writes the services as an object with their names as keys.
fn by_name<Out: serde::Serializer>(
    services: &[ServiceSummary],
    out: Out,
) -> Result<Out::Ok, Out::Error> {
    out.collect_map(services.iter().map(|service| (&service.name, service)))
}

impl Summary {
    /// The summary of a variant that did not run, in which every figure is zero.
    pub(crate) fn refused(name: &str, services: &[Rc<ServiceBlock>]) -> Summary {
        let nothing = sim::Figures {
            services: services.iter().map(|_| Default::default()).collect(),
            ..sim::Figures::default()
        };
        Summary::new(name, Status::Refused, services, &nothing)
    }

    pub(crate) fn new(
        name: &str,
        status: Status,
        services: &[Rc<ServiceBlock>],
        figures: &sim::Figures,
    ) -> Summary {
        let services = services
            .iter()
            .zip(&figures.services)
            .map(|(service, measured)| ServiceSummary {
                name: service.name().to_owned(),
                min_healthy: service.min_healthy.value,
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
