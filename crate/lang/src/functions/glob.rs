//! Translates the glob patterns of `fileset` into regular expressions.

use regex_lite::{Regex, escape};

use crate::path;

/// How many levels of folders `**` goes down.
const RECURSIVE_LEVELS: usize = 32;

/// Where files that match a pattern can be.
pub(super) struct SearchArea {
    pub folder: String,
    /// How many levels of folders below `folder` need to be searched.
    pub levels: usize,
}

pub(super) fn search_area(pattern: &str) -> SearchArea {
    let first_wildcard = pattern
        .find(['*', '?', '[', '{', '\\'])
        .unwrap_or(pattern.len());
    let folder_length = pattern[..first_wildcard]
        .rfind('/')
        .map_or(0, |slash| slash + 1);
    let (folder, rest) = pattern.split_at(folder_length);

    SearchArea {
        folder: path::normalize(folder),
        levels: if rest.contains("**") {
            RECURSIVE_LEVELS
        } else {
            rest.matches('/').count()
        },
    }
}

pub(super) fn compile(pattern: &str) -> Result<Regex, &'static str> {
    let mut regex = String::from("(?s)^");
    let mut rest = pattern;
    let mut braces = 0;
    while let Some(character) = rest.chars().next() {
        let starts_segment =
            rest.len() == pattern.len() || pattern[..pattern.len() - rest.len()].ends_with('/');
        rest = &rest[character.len_utf8()..];
        match character {
            // `**` crosses folders only if it is a whole segment of the path.
            '*' if starts_segment && (rest == "*" || rest.starts_with("*/")) => {
                regex.push_str(if rest == "*" { ".*" } else { "(?:.*/)?" });
                rest = rest.get(2..).unwrap_or_default();
            }
            '*' => regex.push_str("[^/]*"),
            '?' => regex.push_str("[^/]"),
            '[' => {
                let class;
                (class, rest) = rest.split_once(']').ok_or("a [ is never closed")?;
                let (negation, class) = class
                    .strip_prefix(['^', '!'])
                    .map_or(("", class), |class| ("^/", class));
                let between_dashes: Vec<String> = class.split('-').map(escape).collect();
                regex += &format!("[{negation}{}]", between_dashes.join("-"));
            }
            '{' => {
                braces += 1;
                regex.push_str("(?:");
            }
            ',' if braces > 0 => regex.push('|'),
            '}' if braces > 0 => {
                braces -= 1;
                regex.push(')');
            }
            '\\' => {
                let escaped;
                (escaped, rest) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
                regex += &escape(escaped);
            }
            _ => regex += &escape(character.encode_utf8(&mut [0; 4])),
        }
    }
    Regex::new(&(regex + "$")).map_err(|_| "it is not a valid pattern")
}
