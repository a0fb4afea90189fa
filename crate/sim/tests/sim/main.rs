//! Worked examples, and seeded random cases judged by a checker that shares no code with the
//! scheduler.

mod analysis;
mod checker;
mod cloud;
mod properties;
mod random;
mod rollouts;
mod stack;
