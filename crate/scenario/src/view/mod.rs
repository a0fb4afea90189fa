//! Everything that the page shows, worked out so that the page needs no planning or scheduling rule.

pub mod wire;
