//! Plans, runs and comparisons as text and JSON.
