//! Plans Terraform configuration and orders its operations, without providers. It knows nothing of time.

mod address;
mod graph;
pub mod limits;
mod options;
mod plan;
mod proposals;
mod providers;

use std::rc::Rc;

use planground_lang::{Diagnostic, Expression, Sources, Span};

pub use address::{Address, Key, Mode, ModulePath, ModuleStep, ProviderAddress, Quoted, ResourceName, Target};
pub use graph::{CycleStep, EdgeKind, Graph, Operation, OperationId, OperationKind, Reason};
pub use options::{Dialect, Input, Options};
pub use plan::{
    Action, ActionReason, Cause, Change, ChangeId, Doom, Ending, Outcome, OutputChange, Plan, PlanText, Refusal,
    Resource, ResourceId,
};
pub use proposals::{Owner, Proposal, Rolling, Setting};
pub use providers::{NoProviders, Providers, Subject, Verdict};

/// A root module with all the modules that it calls, parsed and with references resolved.
pub struct Configuration {}

/// A root module's variable.
pub struct RootVariable {
    pub name: Rc<str>,
    pub span: Span,
    pub default: Option<Expression>,
    pub sensitive: bool,
}

impl Configuration {
    pub fn load(_sources: &Rc<Sources>, _folder: &str, _dialect: Dialect) -> Result<Rc<Configuration>, Refusal> {
        todo!()
    }

    pub fn variables(&self) -> Vec<RootVariable> {
        todo!()
    }
}

/// What exists. The default is nothing.
#[derive(Default)]
pub struct State {}

impl State {
    /// Reads a version 4 state file, real or simulated.
    pub fn read(_sources: &Sources, _path: &str) -> Result<State, Diagnostic> {
        todo!()
    }

    /// A version 4 state file, marked as simulated.
    pub fn to_json(&self) -> String {
        todo!()
    }

    /// Whether a file has the mark that [`State::to_json`] writes.
    pub fn is_simulated(_file: &[u8]) -> bool {
        todo!()
    }
}

pub fn plan(
    _configuration: &Rc<Configuration>,
    _state: &Rc<State>,
    _options: &Options,
    _providers: Rc<dyn Providers>,
) -> Result<Plan, Refusal> {
    todo!()
}
