//! A scenario that has been read, and the three stages that run it.

use std::rc::Rc;

use planground_lang::{Diagnostic, Sources};
use planground_planner::Configuration;

use crate::{Block, Lane, Planned, Prepared, Refused, Selector, Variant};

/// A scenario as one set of files has it. It stays usable after its [`crate::Engine`] has opened another.
pub struct Scenario {
    /// What every span refers to, in every stage. The same `Rc` for as long as only `scenario.hcl` changes.
    pub sources: Rc<Sources>,
    /// The whole of `scenario.hcl` as written. Empty if there is none.
    pub root: Block,
    pub title: Option<Rc<str>>,
    pub seed: u64,
    pub format: u32,
    /// The edition of the built-in profiles, or 0 for none.
    pub profiles: u32,
    /// The `simulate` blocks at the top level.
    pub simulate: Vec<Rc<Block>>,
    pub services: Vec<Service>,
    /// At least one.
    pub variants: Vec<Variant>,
}

/// What must stay up.
#[derive(Clone, Debug)]
pub struct Service {
    pub name: Rc<str>,
    pub members: Vec<Selector>,
    pub min_healthy: u32,
    pub block: Rc<Block>,
}

/// Every variant's run.
pub struct Comparison {
    pub lanes: Vec<Lane>,
    /// See [`Scenario::warnings`].
    pub warnings: Vec<Diagnostic>,
}

impl Scenario {
    /// The variant of this name, or else the first. The error names the nearest.
    pub fn variant(&self, name: Option<&str>) -> Result<&Variant, Diagnostic> {
        todo!()
    }

    /// The variant's configuration, even where it cannot be planned.
    pub fn configuration(&self, variant: &Variant) -> Result<Rc<Configuration>, Refused> {
        todo!()
    }

    /// Stage one. Variants that plan alike get the same `Rc`, also across edits.
    pub fn plan(&self, variant: &Variant) -> Result<Rc<Planned>, Refused> {
        todo!()
    }

    /// Stage two: the variant's graph, limits and cloud, ready to run with any seed.
    pub fn prepare(&self, variant: &Variant) -> Result<Rc<Prepared>, Refused> {
        todo!()
    }

    /// All three stages, with the scenario's seed.
    pub fn run(&self, variant: &Variant) -> Lane {
        todo!()
    }

    pub fn compare(&self) -> Comparison {
        todo!()
    }

    /// The warnings about the file as a whole, such as a selector that matches nothing in any of these plans.
    /// [`Lane::diagnostics`] has those of each variant.
    pub fn warnings(&self, plans: &[&Planned]) -> Vec<Diagnostic> {
        todo!()
    }

    /// The sorted paths of the files that the stages have read so far, `scenario.hcl` included.
    pub fn paths_read(&self) -> Vec<String> {
        todo!()
    }
}
