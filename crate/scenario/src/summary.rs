//! The figures of a run, with the names and the status that the simulator does not know.

use std::rc::Rc;

use planground_sim::{Figures, ServiceFigures};

use crate::file::ServiceBlock;

/// How the run of one variant went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub name: String,
    pub status: Status,
    /// All that is measured is zero if the variant did not run.
    pub figures: Figures,
    /// There is one name for each service in `figures`.
    service_names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    Failed,
    Refused,
}

impl Status {
    /// The word for it in tables and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Status::Succeeded => "succeeded",
            Status::Failed => "failed",
            Status::Refused => "refused",
        }
    }
}

impl Summary {
    pub(crate) fn new(
        name: &str,
        status: Status,
        services: &[Rc<ServiceBlock>],
        figures: Figures,
    ) -> Summary {
        Summary {
            name: name.to_owned(),
            status,
            figures,
            service_names: services
                .iter()
                .map(|service| service.name().to_owned())
                .collect(),
        }
    }

    /// The summary of a variant that did not run.
    pub(crate) fn refused(name: &str, services: &[Rc<ServiceBlock>]) -> Summary {
        let unmeasured = |service: &Rc<ServiceBlock>| ServiceFigures {
            min_healthy: service.min_healthy.value,
            ..ServiceFigures::default()
        };
        let figures = Figures {
            services: services.iter().map(unmeasured).collect(),
            ..Figures::default()
        };
        Summary::new(name, Status::Refused, services, figures)
    }

    /// The name and the figures of each service, in the order in which they are written.
    pub fn services(&self) -> impl Iterator<Item = (&str, &ServiceFigures)> {
        let names = self.service_names.iter().map(String::as_str);
        names.zip(&self.figures.services)
    }
}
