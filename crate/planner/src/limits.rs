//! How much the planner takes on before it refuses.

/// Resource instances and module instances in one plan, together.
pub const MAX_INSTANCES: usize = 500_000;

/// How deeply module calls may nest.
pub const MAX_MODULE_DEPTH: usize = 64;

/// Declarations in the whole configuration, with a module's counted once for each call of it.
pub const MAX_DECLARATIONS: usize = 1_000_000;

/// Evaluations of a declaration in a module instance: declarations multiplied through repeated modules.
pub const MAX_EVALUATIONS: usize = 4_000_000;

/// Blocks that the `dynamic` blocks of one plan may generate.
pub const MAX_DYNAMIC_BLOCKS: usize = 2_000_000;

/// Errors reported for one plan. Further ones are dropped.
pub const MAX_ERRORS: usize = 100;
