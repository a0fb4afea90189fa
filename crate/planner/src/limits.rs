//! Limits on the size of a configuration and of what is written about its plan. The work of
//! planning is limited separately, by [`planground_lang::budget`].

/// The most instances of resources and modules that one plan may have together.
pub const MAX_INSTANCES: usize = 500_000;

/// How deeply module calls may nest.
pub const MAX_MODULE_DEPTH: usize = 64;

/// The most declarations that a configuration may have. Those of a module count once for each call
/// of it.
pub const MAX_DECLARATIONS: usize = 1_000_000;

/// The most different arguments and kinds of nested block that one block may give to its provider.
pub const MAX_BLOCK_NAMES: usize = 500;

/// The largest total size of the values in a plan or a state that is written as JSON.
pub const MAX_JSON_BYTES: u64 = 512 << 20;

/// Once a plan's text is this long, it lists further changes without their values.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// The size of the largest object or output whose values a plan's text shows.
pub const MAX_SHOWN_BYTES: u64 = 8 << 20;

/// How many errors, and how many warnings, are reported for one plan. Further ones are dropped.
pub const MAX_ERRORS: usize = 100;
