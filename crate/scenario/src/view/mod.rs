//! What the page draws, derived from a comparison.
