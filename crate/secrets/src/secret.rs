//! A secret and where it is written, and how to recognise the stand-ins that replace secrets.

use std::ops::Range;
use std::rc::Rc;

use crate::Reason;

/// The start of every stand-in for text. Such text never counts as a secret, so sharing a link a
/// second time changes nothing.
pub const STAND_IN: &str = "stand-in-";

/// The end of a stand-in that has to meet the usual rules for passwords.
pub const STRONG_ENDING: &str = "-Ab1!Cd2!Ef3";

index_vec::define_index_type! {
    /// A secret in [`crate::Secrets::all`].
    pub struct SecretId = u32;
}

/// One secret value, with all its occurrences in the files.
#[derive(Clone, Debug)]
pub struct Secret {
    pub text: Rc<str>,
    pub reason: Reason,
    /// There is at least one. The first is the one that the reason applies to.
    pub occurrences: Vec<Occurrence>,
}

/// A part of a file in which a secret is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub file: Rc<str>,
    /// The line, counted from 1.
    pub line: u32,
    /// The byte within the line, counted from 1.
    pub column: u32,
    /// The bytes of the file's decoded text.
    pub range: Range<usize>,
    pub spelling: Spelling,
}

/// How a secret is written in a file, and so how its stand-in must be written there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// A whole HCL string with its quotes, or a heredoc.
    Hcl,
    /// A whole JSON string with its quotes.
    Json,
    /// A number, or a part of some longer text. It has no quotes of its own.
    Bare,
    /// A whole file.
    File,
}

impl Secret {
    /// Whether this stands for all the values in a state that the run does not need, instead of
    /// for a single value.
    pub fn is_rest_of_state(&self) -> bool {
        self.reason == Reason::RestOfState
    }

    /// Where the secret is, as shown to users: `FILE:LINE`, or `FILE` if it is the whole file.
    pub fn location(&self) -> String {
        let first = &self.occurrences[0];
        if first.spelling == Spelling::File {
            first.file.to_string()
        } else {
            format!("{}:{}", first.file, first.line)
        }
    }

    /// Where the secret is, as `FILE:LINE:COLUMN`. Unlike its location, this names no other secret.
    pub fn id(&self) -> String {
        let first = &self.occurrences[0];
        format!("{}:{}:{}", first.file, first.line, first.column)
    }

    /// Whether `name` is the secret's id, or the `FILE` or `FILE:LINE` of any of its occurrences.
    pub fn is_named_by(&self, name: &str) -> bool {
        let is_named = |Occurrence { file, line, .. }: &Occurrence| {
            **file == *name || format!("{file}:{line}") == name
        };
        self.id() == name || self.occurrences.iter().any(is_named)
    }
}

/// Whether a text is a stand-in from an earlier link.
pub fn is_stand_in(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(STAND_IN) else {
        return false;
    };
    rest.trim_end_matches(STRONG_ENDING)
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-')
}
