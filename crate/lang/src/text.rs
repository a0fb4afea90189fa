//! The one place where bytes become text.

use std::borrow::Cow;
use std::char::REPLACEMENT_CHARACTER;

use crate::Diagnostic;
use crate::syntax::first_outside_comments;

/// Reads UTF-8, or UTF-16 if a byte order mark says so. The mark is dropped, and each invalid
/// sequence becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    decode_noting_errors(bytes).0.into_owned()
}

fn decode_noting_errors(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, has_errors)
}

/// Whether the file at this path is a configuration, a variable file or a scenario, in HCL's own
/// syntax or in JSON.
pub fn is_source_file(path: &str) -> bool {
    [".tf", ".tofu", ".tfvars", ".hcl"]
        .iter()
        .any(|ending| path.trim_end_matches(".json").ends_with(ending))
}

/// Like [`decode`], but a file that is not valid text is an error that names the cause. The error
/// has no span.
pub fn decode_file(path: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let (text, has_errors) = decode_noting_errors(bytes);
    let invalid = |detail: String| {
        Diagnostic::error("Invalid character encoding", detail).hint("Save the file as UTF-8.")
    };

    if text.chars().take(2).any(|character| character == '\0') {
        return Err(invalid(format!(
            "{path} starts with zero bytes, as UTF-16 text does that lacks a byte order mark."
        )));
    }

    // Terraform passes over whatever is in a comment.
    let has_comments = is_source_file(path) && !path.ends_with(".json");
    let first_error = match (has_errors, has_comments) {
        (false, _) => None,
        (true, false) => text.find(REPLACEMENT_CHARACTER),
        (true, true) => first_outside_comments(&text, REPLACEMENT_CHARACTER),
    };
    match first_error.map(|index| text[..index].split('\n').count()) {
        Some(line) => Err(invalid(format!(
            "Line {line} of {path} is not UTF-8 or UTF-16 text."
        ))),
        None => Ok(text.into_owned()),
    }
}
