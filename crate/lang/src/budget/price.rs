//! What each kind of work costs.
//!
//! The prices are rough. They need only be close enough that no kind of work is many times slower
//! than its price says. `cargo bench -p planground-lang` measures that for every function.

use super::Work;

/// A subexpression, or an element that is visited or copied. It takes about 80 ns.
pub const STEP: Work = Work::steps(1);

/// An argument, a declaration or a condition of an instance, an address that is compared, or an
/// instance that is selected.
pub const ITEM: Work = Work::steps(4);

/// Something that is built and kept, such as a generated block, a moved object or a message.
pub const RECORD: Work = Work::steps(16);

/// A byte of an address, a key or a member of a set, which is hashed and copied several times.
pub const KEY_BYTE: Work = Work::fraction_of_step(1, 4);

/// A byte of an existing value that is only compared.
pub const SHARED_BYTE: Work = Work::fraction_of_step(1, 128);

// The other prices are for work that only the language does.

/// A function call, a conversion, or one iteration of a loop.
pub(crate) const OPERATION: Work = Work::steps(2);

/// One comparison of two names or types, as in a sort or a search.
pub(crate) const COMPARISON: Work = Work::fraction_of_step(3, 16);

/// A byte that is copied or scanned. A value's size counts 16 bytes for each element, so going
/// through a value at this price costs a step for each element.
pub(crate) const TEXT_BYTE: Work = Work::fraction_of_step(1, 16);

/// A byte that is parsed, encoded or normalized.
pub(crate) const PARSED_BYTE: Work = Work::fraction_of_step(1, 4);

/// Setting up a parser or a compressor, however short its input is.
pub(crate) const SETUP: Work = Work::steps(64);

/// Trying one state of a regular expression on one byte.
pub(crate) const PATTERN_STATE: Work = Work::fraction_of_step(1, 32);

/// Expanding a Unicode class such as `\p{L}` into its ranges of characters.
pub(crate) const UNICODE_CLASS: Work = Work::steps(20_000);
