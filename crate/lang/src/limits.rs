//! Limits on the size and depth of files and values, so that no input can exhaust memory or the
//! stack. The limit on work is in [`budget`](crate::budget).

/// The most bytes in one file.
pub const FILE_BYTES: usize = 128 << 20;

/// The most bytes in all the files of one [`Sources`](crate::Sources).
pub const SOURCE_BYTES: usize = 256 << 20;

/// The most operators, commas and opening brackets in all those files. Parsing takes time and
/// memory for each, and bytes are a poor measure of that: dense text has one in every two bytes,
/// and ordinary configuration one in twelve. In other files, such as a state, four count as one.
pub const SOURCE_MARKS: usize = 4_000_000;

/// How deeply brackets, blocks and templates may nest in source text.
pub const SYNTAX_DEPTH: usize = 64;

/// How deeply collections may nest in a value, or in the JSON or YAML that a function decodes.
pub const VALUE_DEPTH: usize = 128;

/// How deeply a JSON file may nest. A state must be able to hold the type of any value, which takes
/// two levels for each of the value's.
pub const JSON_DEPTH: usize = 300;

/// The largest size of one value, in bytes of text plus [`ELEMENT_SIZE`] for each element. A part
/// that is shared counts as often as it appears, since that is what printing the value costs.
pub const VALUE_SIZE: u64 = 256 << 20;

/// What each element of a collection adds to the size of a value.
pub const ELEMENT_SIZE: u64 = 16;

/// The most attributes and elements, at all depths, in the type of an unknown value, a null or an
/// empty collection. A larger type is replaced by the dynamic type, without an error.
pub const TYPE_PARTS: usize = 4096;

/// The most bytes in one string.
pub const STRING_BYTES: usize = 32 << 20;

/// How deeply subexpressions may nest, counted through templates that render other templates.
pub const EVALUATION_DEPTH: usize = 256;

/// How deeply calls of `templatefile` and `templatestring` may nest.
pub const TEMPLATE_DEPTH: usize = 16;

/// The largest width or precision in `format`, and the most spaces in `indent`.
pub const FORMAT_WIDTH: usize = 100_000;

/// The most combinations that `setproduct` gives.
pub const SET_PRODUCT: usize = 1_000_000;

/// The power of ten beyond which a number is too large or too small.
pub const NUMBER_EXPONENT: i64 = 1_000;

/// The most syntax errors that are reported for one file.
pub const SYNTAX_ERRORS: usize = 100;
