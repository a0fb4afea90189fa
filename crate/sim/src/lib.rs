//! Applies an operation graph on a virtual clock, with limits, rollouts and a simulated cloud.
