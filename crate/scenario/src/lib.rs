//! Reads a scenario, runs its variants, and edits its `scenario.hcl`.
//!
//! An [`Engine`] opens a [`Scenario`], which takes each [`Variant`] through three cached stages:
//! [`Planned`], [`Prepared`] and [`Ran`]. This crate knows no file system, DOM or terminal.

mod bridge;
mod cloud;
pub mod edit;
pub mod file;
pub mod imported;
pub mod limits;
mod refusal;
mod run;
mod selector;
mod settings;
mod summary;
mod variant;
pub mod words;

pub use bridge::{Planned, Pool, Prepared, Ran, Rollout, planned_reason};
pub use cloud::{Applied, Profile, Rules, action_name};
pub use file::{FORMAT, PROFILES, SCENARIO_FILE};
pub use refusal::{Refused, Stage};
pub use run::{Comparison, DATA_FOLDER, Discovery, Engine, Lane, Scenario, Unreadable};
pub use selector::Selector;
pub use settings::{Block, Formula, Given, Origin, Setting, format_duration, parse_duration};
pub use summary::{Service, ServiceSummary, Status, Summary};
pub use variant::{Environment, Overrides, Variant};
