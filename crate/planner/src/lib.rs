//! Plans Terraform configuration and orders its operations, without providers. It knows nothing of time.
//!
//! [`Configuration::load`] reads a root module and what it calls. [`plan`] compares that with a [`State`] and gives a
//! [`Plan`]: the changes, their operations, and Terraform's order of those.

mod address;
mod apply;
mod builtin;
mod config;
mod credentials;
mod cycle;
mod effort;
mod given;
mod graph;
pub mod limits;
mod object;
mod options;
mod plan;
mod planning;
mod problems;
mod proposals;
mod providers;
mod render;
mod state;
mod walk;

pub use address::{
    Address, Key, Mode, ModulePath, ModuleStep, ProviderAddress, ResourceName, Target, index::AddressIndex,
    targets::Targets,
};
pub use config::{
    Configuration, RootVariable,
    backend::{Backend, LocalBackend},
    folder::refuse_terragrunt,
};
pub use config::{folder::is_configuration_file, json::parse_json_configuration, tree::module_folder};
pub use credentials::{is_credential_attribute, is_credential_name};
pub use given::{GivenChange, ValueSource, outline, plan_given};
pub use graph::{CycleStep, EdgeKind, Graph, Operation, OperationId, OperationKind, Reason};
pub use object::difference::{Difference, DifferingPart};
pub use options::{DEFAULT_WORKSPACE, Dialect, Input, Options, Surroundings};
pub use plan::{
    Action, ActionReason, Cause, Change, ChangeId, Doom, Ending, ModuleCall, Outcome, OutputChange, Plan, PlanText,
    Refusal, Resource, ResourceId,
};
pub use planning::{inputs::automatic_variable_files, plan};
pub use proposals::{Owner, Proposal, Rolling, Setting};
pub use providers::{NoProviders, Providers, Subject, Verdict};
pub use render::known_secrets::KnownSecrets;
pub use state::State;

/// The release of Terraform whose behaviour the planner is held to.
pub const TERRAFORM_VERSION: &str = "1.15.5";
