//! How much the planner takes on before it refuses.

/// Resource instances and module instances in one plan, together.
pub const MAX_INSTANCES: usize = 500_000;

/// How deeply module calls may nest.
pub const MAX_MODULE_DEPTH: usize = 64;

/// Declarations in the whole configuration, with a module's counted once for each call of it.
pub const MAX_DECLARATIONS: usize = 1_000_000;

/// Evaluations of a declaration in a module instance: declarations multiplied through repeated
/// modules.
pub const MAX_EVALUATIONS: usize = 4_000_000;

/// Blocks that the `dynamic` blocks of one plan may generate.
pub const MAX_DYNAMIC_BLOCKS: usize = 1_000_000;

/// Arguments, nested blocks and conditions in all instances of one plan.
pub const MAX_ARGUMENTS: u64 = 10_000_000;

/// Different arguments and kinds of nested block that one block gives to its provider.
pub const MAX_BLOCK_NAMES: usize = 500;

/// Comparisons for each task that relates many things to many others, such as `moved` blocks to
/// objects.
pub const MAX_COMPARISONS: usize = 5_000_000;

/// The size of all instances' arguments, with a shared value counted for each.
pub const MAX_ARGUMENT_BYTES: u64 = 2048 << 20;

/// Bytes in the names and keys of all instances' addresses.
pub const MAX_ADDRESS_BYTES: u64 = 128 << 20;

/// The size of the values in a plan or a state that is written as JSON.
pub const MAX_JSON_BYTES: u64 = 512 << 20;

/// Bytes of a plan's text, after which it lists changes without their values.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// The size of the values that a plan's text shows for one change or output.
pub const MAX_SHOWN_BYTES: u64 = 8 << 20;

/// Errors reported for one plan. Further ones are dropped.
pub const MAX_ERRORS: usize = 100;
