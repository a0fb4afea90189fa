//! Scenarios: the one API over the language, the planner and the simulator.
//!
//! An [`Engine`] opens a [`Scenario`], which takes each [`Variant`] through three cached stages: [`Planned`],
//! [`Prepared`] and [`Ran`]. This crate knows no file system, DOM or terminal.

pub mod advice;
mod bridge;
mod cloud;
mod discovery;
pub mod edit;
mod engine;
pub mod explain;
pub mod import;
pub mod limits;
pub mod link;
pub mod report;
pub mod schema;
pub mod script;
pub mod secrets;
mod selector;
mod settings;
pub mod sweep;
mod variant;
pub mod view;

pub use planground_lang as lang;
pub use planground_planner as planner;
pub use planground_sim as sim;

pub use bridge::{Planned, Pool, Prepared, Rollout};
pub(crate) use cloud::action_name;
pub use cloud::{Applied, Profile, Rules};
pub use discovery::{DATA_FOLDER, Discovery, Environment};
pub use engine::{
    Comparison, Engine, Lane, Ran, Refused, Scenario, Service, ServiceSummary, Stage, Status, Summary, Unreadable,
};
pub use selector::Selector;
pub use settings::{Block, Formula, Given, Origin, Setting, format_duration, parse_duration};
pub use variant::{Overrides, Variant};

/// The name of a scenario's own file.
pub const SCENARIO_FILE: &str = "scenario.hcl";
/// The latest version of that file's format.
pub const FORMAT: u32 = 1;
/// The latest edition of the built-in profiles.
pub const PROFILES: u32 = 1;
