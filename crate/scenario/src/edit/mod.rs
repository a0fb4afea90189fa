//! Edits to a scenario's text that keep its comments and layout.
