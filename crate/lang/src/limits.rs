//! What the language refuses, so that no input can exhaust time, memory or the stack.

/// Bytes in one file.
pub const FILE_BYTES: usize = 128 << 20;

/// Bytes in all the files of one [`Sources`](crate::Sources).
pub const SOURCE_BYTES: usize = 256 << 20;

/// Marks in all those files. Parsing takes time and memory for each, and dense text has one in
/// every other byte. Ordinary configuration has one in twelve. Outside configuration, as in a
/// state, four count as one.
pub const SOURCE_MARKS: usize = 4_000_000;

/// Levels of brackets, blocks and templates within each other in source text.
pub const SYNTAX_DEPTH: usize = 64;

/// Levels of collections within each other in a value, or in the JSON or YAML that a function
/// decodes.
pub const VALUE_DEPTH: usize = 128;

/// Levels in a JSON file. A state must hold the type of any value, which takes two for each of the
/// value's.
pub const JSON_DEPTH: usize = 300;

/// The size of one value, in bytes of text plus [`ELEMENT_SIZE`] for each element. A part that is
/// shared counts as often as it appears, since that is what printing the value costs.
pub const VALUE_SIZE: u64 = 256 << 20;

/// What each element of a collection adds to the size of a value.
pub const ELEMENT_SIZE: u64 = 16;

/// Attributes and elements, at all depths, in the type of an unknown, a null or an empty
/// collection. A larger type is forgotten, which is no error.
pub const TYPE_PARTS: usize = 4096;

/// Bytes in one string.
pub const STRING_BYTES: usize = 32 << 20;

/// Levels of subexpressions being evaluated at once, through templates that call templates.
pub const EVALUATION_DEPTH: usize = 256;

/// Calls of `templatefile` and `templatestring` within each other.
pub const TEMPLATE_DEPTH: usize = 16;

/// A width or precision in `format`, and the spaces of `indent`.
pub const FORMAT_WIDTH: usize = 100_000;

/// Combinations that `setproduct` gives.
pub const SET_PRODUCT: usize = 1_000_000;

/// The power of ten beyond which a number is too large or too small.
pub const NUMBER_EXPONENT: i64 = 1_000;

/// Syntax errors reported for one file.
pub const SYNTAX_ERRORS: usize = 100;
