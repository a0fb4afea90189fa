//! Answers to "why?", derived from a plan and a trace.
