//! Terraform's built-in functions.
//!
//! Each file declares its functions in a table called `FUNCTIONS`, in the way that `signature`
//! describes. `eval::call` checks and converts the arguments before a function's own code runs.

mod call;
mod charsets;
mod conversion;
mod csv;
mod encoding;
mod files;
mod format;
mod glob;
mod hashes;
mod lists;
mod maps;
mod network;
mod numeric;
mod pattern;
mod regex;
mod search;
mod sets;
mod signature;
mod strings;
mod templates;
mod tfvars;
mod time;
mod yaml_decode;
mod yaml_encode;

pub use encoding::is_same_gzip;
pub use files::HOME;
pub use time::rfc3339;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

pub(crate) use call::{Call, CallResult, Failure};
use rustc_hash::FxHashMap;
pub(crate) use signature::{ArgumentUse, Body, Catch, Function, Parameter, Returns};

use crate::{Diagnostic, Expression, Span};

const TABLES: &[&[Function]] = &[
    charsets::FUNCTIONS,
    conversion::FUNCTIONS,
    csv::FUNCTIONS,
    encoding::FUNCTIONS,
    files::FUNCTIONS,
    format::FUNCTIONS,
    hashes::FUNCTIONS,
    lists::FUNCTIONS,
    maps::FUNCTIONS,
    network::FUNCTIONS,
    numeric::FUNCTIONS,
    regex::FUNCTIONS,
    search::FUNCTIONS,
    sets::FUNCTIONS,
    strings::FUNCTIONS,
    templates::FUNCTIONS,
    tfvars::FUNCTIONS,
    time::FUNCTIONS,
    yaml_decode::FUNCTIONS,
    yaml_encode::FUNCTIONS,
];

static BY_NAME: LazyLock<FxHashMap<&str, &Function>> = LazyLock::new(|| {
    TABLES
        .iter()
        .copied()
        .flatten()
        .map(|function| (function.name, function))
        .collect()
});

/// What functions keep between calls.
#[derive(Default)]
pub(crate) struct Caches {
    /// Compiled regular expressions, by their pattern.
    patterns: RefCell<FxHashMap<Rc<str>, Rc<regex_lite::Regex>>>,
    /// Parsed template files, by their path.
    templates: RefCell<FxHashMap<String, Expression>>,
    /// How often each call of `uuid` has been evaluated.
    draws: RefCell<FxHashMap<Span, u64>>,
}

pub(crate) fn find(name: &str) -> Option<&'static Function> {
    BY_NAME
        .get(name.strip_prefix("core::").unwrap_or(name))
        .copied()
}

/// The names of the built-in functions, in sorted order.
pub fn function_names() -> Vec<&'static str> {
    let mut names: Vec<&str> = BY_NAME
        .keys()
        .copied()
        .filter(|name| !name.contains("::"))
        .collect();
    names.sort();
    names
}

pub(crate) fn not_found(name: &str) -> Diagnostic {
    let error = Diagnostic::error(
        "Call to unknown function",
        format!("There is no function named \"{name}\"."),
    );
    match name {
        "list" => error.hint("It was removed in Terraform 0.15. Write tolist([…])."),
        "map" => error.hint("It was removed in Terraform 0.15. Write tomap({ … })."),
        _ => error.suggest(name, function_names()),
    }
}
