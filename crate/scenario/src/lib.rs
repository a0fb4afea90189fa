//! Scenarios: the one API over the language, the planner and the simulator.
//!
//! This crate knows no file system, DOM or terminal.

pub mod edit;
pub mod explain;
pub mod link;
pub mod report;
pub mod view;

pub use planground_lang as lang;
pub use planground_planner as planner;
pub use planground_sim as sim;
