//! Finds text that looks like a credential, in any kind of file, in comments and inside longer
//! strings.

use std::ops::Range;

use planground_planner::is_credential_name;

use crate::Reason;
use crate::program::Role;

/// How a kind of token starts, the fewest characters that follow, and its name.
const TOKENS: [(&[&str], usize, &str); 10] = [
    (&["AKIA", "ASIA"], 16, "an AWS access key"),
    (
        &["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"],
        20,
        "a GitHub token",
    ),
    (&["glpat-"], 16, "a GitLab token"),
    (&["xoxb-", "xoxp-", "xoxa-"], 10, "a Slack token"),
    (&["AIza", "ya29.", "GOCSPX-"], 24, "a Google key"),
    (&["sk_live_", "rk_live_"], 16, "a Stripe key"),
    (&["hvs."], 20, "a Vault token"),
    (&["dop_v1_"], 40, "a DigitalOcean token"),
    (&["SG."], 60, "a SendGrid key"),
    (&["eyJ"], 60, "a web token"),
];

/// Text that a secret follows directly, the fewest characters of that secret, and its name.
const LEAD_INS: [(&str, usize, &str); 4] = [
    ("hooks.slack.com/services/", 8, "a Slack webhook"),
    ("Bearer ", 8, "a bearer token"),
    (": Basic ", 8, "a password"),
    ("sig=", 20, "a signed URL"),
];

type Report<'a> = &'a mut dyn FnMut(Range<usize>, Reason);

pub(super) fn search(text: &str, role: Role, report: Report<'_>) {
    for (range, kind) in credentials(text) {
        report(range, Reason::Appearance(kind));
    }

    // In a variable file, people keep the previous password in a comment above the present one.
    let is_wanted = |name: &str, is_comment: bool| {
        is_credential_name(name) || (is_comment && role == Role::Variables)
    };
    for Assignment { name, value } in assignments(text, role, &is_wanted) {
        let reason = if is_credential_name(name) {
            Reason::CredentialName
        } else {
            Reason::Undeclared
        };
        report(value, reason(name.into()));
    }
}

/// The text that is a credential by its own shape, with the name of its kind.
pub(super) fn credentials(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut found = Vec::new();
    found.extend(private_keys(text).map(|range| (range, "a private key")));
    found.extend(url_passwords(text).map(|range| (range, "a password in a URL")));

    let token_length = |from: usize| {
        text[from..]
            .find(|c| !is_token_character(c))
            .unwrap_or(text.len() - from)
    };
    for (starts, shortest, kind) in TOKENS {
        for (at, start) in starts.iter().flat_map(|start| text.match_indices(start)) {
            let is_word_start =
                !text[..at].ends_with(is_token_character) || text[..at].ends_with("\\n");
            if is_word_start && token_length(at) >= start.len() + shortest {
                found.push((at..at + token_length(at), kind));
            }
        }
    }

    for (lead_in, shortest, kind) in LEAD_INS {
        let mut searched = 0;
        for start in text
            .match_indices(lead_in)
            .map(|(at, _)| at + lead_in.len())
        {
            if start >= searched {
                let is_inside =
                    |c: char| is_token_character(c) || matches!(c, '/' | '+' | '=' | '%');
                searched = text[start..]
                    .find(|c| !is_inside(c))
                    .map_or(text.len(), |length| start + length);
                let secret = text[start..searched].trim_end_matches('%');
                found.extend(
                    (secret.len() >= shortest).then_some((start..start + secret.len(), kind)),
                );
            }
        }
    }
    found
}

/// What stands between the first and the last line of each PEM block that holds a private key.
fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    text.split("-----BEGIN ").filter_map(move |block| {
        let start = at;
        at += block.len() + "-----BEGIN ".len();
        let (title, rest) = block.split_once("-----").filter(|_| start > 0)?;
        let body = rest.split("-----END").next()?.split('"').next()?;

        let from = start + title.len() + "-----".len() + body.len() - body.trim_start().len();
        let is_written_out = !body.trim_start().trim_start_matches("\\n").starts_with('$');
        (title.contains("PRIVATE KEY") && is_written_out).then(|| from..from + body.trim().len())
    })
}

fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(at, _)| {
        let authority = text[at + 3..].split(['/', '"', '\'', ' ', '\n']).next()?;
        let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        let start = at + 3 + user.len() + 1;
        literal_length(password).map(|length| start..start + length)
    })
}

/// A name with a value that is written out: `name = "value"`, `"name": "value"`, `NAME=value` or
/// `name: value`.
pub(super) struct Assignment<'a> {
    pub name: &'a str,
    pub value: Range<usize>,
}

/// `is_wanted` is given each name, and whether the name is in a comment that sets it with an equals
/// sign.
pub(super) fn assignments<'a>(
    text: &'a str,
    role: Role,
    is_wanted: &dyn Fn(&str, bool) -> bool,
) -> Vec<Assignment<'a>> {
    /// Values are looked for within this many bytes, so that a long line of signs takes linear
    /// time.
    const REACH: usize = 16_384;

    let mut found: Vec<Assignment<'_>> = Vec::new();
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let comment_start = [line.find('#'), line.find("// ")]
            .into_iter()
            .flatten()
            .min();
        let comment_start = if line.trim_start().starts_with("//") {
            Some(0)
        } else {
            comment_start
        };
        for (at, sign) in line.match_indices(['=', ':']) {
            let before = line[..at]
                .trim_end()
                .trim_end_matches(['"', '\''])
                .trim_end_matches('\\');
            let name = before
                .rsplit(|character| !is_name_character(character))
                .next()
                .unwrap_or_default();
            let is_comment = sign == "=" && comment_start.is_some_and(|start| start < at);
            let is_within_value = found
                .last()
                .is_some_and(|last| line_start + at < last.value.end);
            if name.is_empty() || is_within_value || !is_wanted(name, is_comment) {
                continue;
            }

            // Without quotes, HCL's `name = value` and `a ? b : c` are code. Scripts and YAML space
            // theirs otherwise.
            let after = &line[at + 1..];
            let is_spaced_as_code =
                line[..at].ends_with(' ') || (sign == "=" && after.starts_with(' '));
            let may_be_bare = role == Role::Other || !is_spaced_as_code;

            let start = line_start + at + 1 + after.len() - after.trim_start().len();
            let value = after.trim().get(..REACH).unwrap_or(after.trim());
            let range = match value {
                "|" | "|-" | ">" | ">-" if sign == ":" => indented_block(text, line_start, line),
                _ => written_value(value, may_be_bare, role)
                    .map(|range| start + range.start..start + range.end),
            };
            found.extend(range.map(|value| Assignment { name, value }));
        }
        line_start += line.len();
    }
    found
}

/// The value at the start of `text`, without its quotes.
fn written_value(text: &str, may_be_bare: bool, role: Role) -> Option<Range<usize>> {
    if let Some(quote) = ["\\\"", "\"", "'"]
        .into_iter()
        .find(|quote| text.starts_with(quote))
    {
        let inside = &text[quote.len()..];
        let mut ends = inside.match_indices(quote).map(|(at, _)| at);
        let end = ends.find(|at| quote != "\"" || !inside[..*at].ends_with('\\'))?;
        return literal_length(&inside[..end]).map(|length| quote.len()..quote.len() + length);
    }

    if !may_be_bare || text.starts_with(['=', '>', '<', '*', '/']) {
        return None;
    }

    let (word, rest) = text.split_at(
        text.find(|c: char| c.is_whitespace() || "\"'\\;,&}([{".contains(c))
            .unwrap_or(text.len()),
    );
    let is_reference = role != Role::Other
        && word.split_once('.').is_some_and(|(root, _)| {
            root.contains('_')
                || matches!(root, "var" | "local" | "data" | "module" | "each" | "self")
        });
    let is_code = is_reference || rest.starts_with(['(', '[']);
    let is_keyword = matches!(word, "null" | "string" | "number" | "bool" | "any");
    literal_length(word)
        .filter(|length| *length >= 4 && !is_code && !is_keyword)
        .map(|length| 0..length)
}

/// The lines of a YAML block scalar, which are indented further than the line that opens it.
fn indented_block(text: &str, line_start: usize, line: &str) -> Option<Range<usize>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let rest = &text[line_start + line.len()..];
    let length: usize = rest
        .split_inclusive('\n')
        .take_while(|next| indent(next) > indent(line))
        .map(str::len)
        .sum();

    let start = line_start + line.len() + indent(&rest[..length]);
    literal_length(rest[..length].trim()).map(|length| start..start + length)
}

/// How much of a value is written out, before a template's first placeholder. A shell's `$NAME` has
/// none.
fn literal_length(value: &str) -> Option<usize> {
    let length = ["${", "%{", "{{", "$("]
        .iter()
        .filter_map(|mark| value.find(mark))
        .min()
        .unwrap_or(value.len());
    let written = value[..length].trim_end_matches('$');
    let is_variable = written
        .strip_prefix('$')
        .is_some_and(|name| name.chars().all(|c| c.is_alphabetic() || c == '_'));
    let is_format_verb = matches!(written, "%s" | "%v" | "%q");
    (written.contains(char::is_alphanumeric) && !is_variable && !is_format_verb)
        .then_some(written.len())
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

fn is_token_character(character: char) -> bool {
    is_name_character(character) || character == '.'
}
