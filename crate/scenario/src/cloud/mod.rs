//! Which `simulate` settings hold for what.

mod rules;

pub use rules::{Applied, Rules, action_name};
