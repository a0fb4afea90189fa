//! Spots text that looks like a credential. It errs towards a needless warning.

/// How a kind of token starts, and the least that follows.
const TOKENS: [(&[&str], usize, &str); 8] = [
    (&["AKIA", "ASIA"], 16, "an AWS access key"),
    (&["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"], 20, "a GitHub token"),
    (&["glpat-"], 16, "a GitLab token"),
    (&["xoxb-", "xoxp-", "xoxa-"], 10, "a Slack token"),
    (&["AIza", "ya29."], 30, "a Google key"),
    (&["sk_live_", "rk_live_"], 16, "a Stripe key"),
    (&["hvs."], 20, "a Vault token"),
    (&["eyJ"], 60, "a web token"),
];

/// How names end that hold a secret, without their `_` and `-`. `secret_name` and `token_ttl` hold none.
const SECRET_NAMES: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
    "secretstring",
    "connectionstring",
    "credentials",
    "passwordwo",
];

const MAX_REPORTED: usize = 5;

/// A sentence for each suspect line.
pub fn find(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut in_secret_variable = false;
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(label) = line.trim_start().strip_prefix("variable ") {
            in_secret_variable = label.split('"').nth(1).is_some_and(names_secret);
        }
        let is_secret = |name: &str| names_secret(name) || (in_secret_variable && name == "default");
        let literal = || assignments(line).any(is_secret).then_some("a password or a key");
        found.extend(token(line).or_else(literal).map(|kind| (number, kind)));
        in_secret_variable &= !line.starts_with('}');
    }
    let mut sentences: Vec<String> =
        found.iter().take(MAX_REPORTED).map(|(line, kind)| format!("Line {line} seems to hold {kind}.")).collect();
    if found.len() > MAX_REPORTED {
        sentences.push(format!("In all, {} lines seem to hold credentials.", found.len()));
    }
    sentences
}

fn token(line: &str) -> Option<&'static str> {
    if line.contains("PRIVATE KEY-----") && line.contains("-----BEGIN") {
        return Some("a private key");
    }
    if line.split("://").skip(1).any(has_password) {
        return Some("a password within a URL");
    }
    let mut words = line.split(|character: char| !is_name_character(character) && character != '.');
    words.find_map(|word| {
        let starts = |start: &&str, least| word.strip_prefix(start).is_some_and(|rest| rest.len() >= least);
        TOKENS.iter().find(|(all, least, _)| all.iter().any(|start| starts(start, *least))).map(|token| token.2)
    })
}

fn has_password(after_scheme: &str) -> bool {
    let authority = after_scheme.split(['/', '"', ' ']).next().unwrap_or_default();
    let user = authority.rsplit_once('@').and_then(|(user, _)| user.split_once(':'));
    user.is_some_and(|(_, password)| !password.is_empty() && !password.starts_with('$'))
}

/// The names that a line gives a literal: in HCL or JSON, or bare as in a shell script or YAML.
fn assignments(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices(['=', ':']).filter_map(|(at, sign)| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let value = after.trim_start();
        let literal = match value.strip_prefix(['"', '\'']) {
            Some(quoted) => !quoted.starts_with(['"', '\'', '$']),
            None if value.starts_with("<<") => true,
            // Unquoted, it is a reference in HCL, which people write with spaces around the sign.
            None => {
                let word = value.split(|character| !is_name_character(character)).next().unwrap_or_default();
                let is_expression = value[word.len()..].starts_with(['.', '(', '[']);
                let spaced_as_text = !before.ends_with(' ') && (sign == "=") != after.starts_with(' ');
                spaced_as_text && word.len() > 5 && !is_expression
            }
        };
        let name = before.trim_end().trim_end_matches('"').rsplit(|character| !is_name_character(character)).next();
        name.filter(|_| literal)
    })
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

fn names_secret(name: &str) -> bool {
    let name = name.replace(['_', '-'], "").to_ascii_lowercase();
    SECRET_NAMES.iter().any(|ending| name.ends_with(ending))
}
