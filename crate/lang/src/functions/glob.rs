//! The patterns of `fileset`.

use regex_lite::{Regex, escape};

/// How far `**` goes down.
const DEEPEST: usize = 32;

/// The folder below which all matches lie, and how many levels of folders they can be below it.
pub(super) fn reach(pattern: &str) -> (&str, usize) {
    let plain = pattern
        .find(['*', '?', '[', '{', '\\'])
        .unwrap_or(pattern.len());
    let (folder, rest) = pattern.split_at(pattern[..plain].rfind('/').map_or(0, |slash| slash + 1));
    (
        folder,
        if rest.contains("**") {
            DEEPEST
        } else {
            rest.matches('/').count()
        },
    )
}

pub(super) fn compile(pattern: &str) -> Result<Regex, &'static str> {
    let (mut regex, mut rest, mut braces) = (String::from("(?s)^"), pattern, 0);
    while let Some(character) = rest.chars().next() {
        let starts_segment =
            rest.len() == pattern.len() || pattern[..pattern.len() - rest.len()].ends_with('/');
        rest = &rest[character.len_utf8()..];
        match character {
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
                regex += &format!(
                    "[{negation}{}]",
                    class.split('-').map(escape).collect::<Vec<_>>().join("-")
                );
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
