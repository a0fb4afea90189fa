//! What one `scenario.hcl` may hold, so that applying its blocks to a plan takes bounded time and
//! memory.

pub const MAX_VARIANTS: usize = 100;

/// Each has a chart and a column in every lane.
pub const MAX_SERVICES: usize = 100;

/// Instances in the plans of all variants that run together.
pub const MAX_COMPARED_INSTANCES: usize = 1_000_000;

/// Variants whose runs may each use up a limit. None runs after those, or after a plan that uses
/// one up.
pub const MAX_EXHAUSTED_VARIANTS: usize = 2;

/// Selectors other than the address of a resource or an instance, at the top level or in one
/// variant.
pub const MAX_WIDE_SELECTORS: usize = 500;

/// Uses of one selector, at the top level or in one variant.
pub const MAX_SELECTOR_USES: usize = 32;

/// Entries in a list of arguments, actions or files.
pub const MAX_LISTED_NAMES: usize = 200;

/// Attributes that together tell objects apart. Each is looked up in every instance.
pub const MAX_KEY_ATTRIBUTES: usize = 16;

/// Blocks within one `simulate` block.
pub const MAX_NESTED_BLOCKS: usize = 16;

/// Steps to match one variant's limits, rollouts, services and keys to its instances.
pub const MAX_MATCHING_STEPS: u64 = 5_000_000;
