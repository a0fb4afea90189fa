//! Reads what the user typed into the field of a setting. Whatever a field shows can be typed back
//! in, so this is the reverse of `view::latency_text` and of the other texts of settings.

use planground_scenario::edit::SettingValue;

use crate::wire::SettingKind;

/// The text may be a number, HCL such as a list, or plain text that needs no quotes.
pub(super) fn read(text: &str, kind: SettingKind) -> SettingValue {
    let is_hcl = text.starts_with(['[', '{', '"']) || matches!(text, "true" | "false" | "null");
    match (kind, distribution(text)) {
        (SettingKind::Duration, Some(hcl)) => SettingValue::Hcl(hcl),
        (SettingKind::Duration, _) if is_number(text) => SettingValue::Text(format!("{text}s")),
        (SettingKind::Text, _) if is_number(text) => SettingValue::Text(text.to_owned()),
        _ if is_hcl || is_number(text) => SettingValue::Hcl(text.to_owned()),
        _ => SettingValue::Text(text.to_owned()),
    }
}

/// The HCL for `30s to 50s`, or for `40s, p95 90s` with or without the comma.
fn distribution(text: &str) -> Option<String> {
    let (keys, first, second) = match text.split(' ').collect::<Vec<_>>()[..] {
        [min, "to", max] => (["min", "max"], min, max),
        [median, "p95", p95] => {
            let median = median.strip_suffix(',').unwrap_or(median);
            (["median", "p95"], median, p95)
        }
        _ => return None,
    };

    // Anything else would need escaping, and could not be a time.
    let is_word = |word: &str| {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '.';
        !word.is_empty() && word.chars().all(is_plain)
    };
    let [first_key, second_key] = keys;
    (is_word(first) && is_word(second))
        .then(|| format!("{{ {first_key} = \"{first}\", {second_key} = \"{second}\" }}"))
}

/// Whether the text is a plain decimal number, such as `-3` or `0.5`.
fn is_number(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    unsigned.splitn(2, '.').all(is_digits)
}

#[cfg(test)]
mod tests {
    use SettingKind::{Count, Duration, Text};

    use super::*;

    #[test]
    fn typed_text_is_read_by_the_kind_of_its_setting() {
        let hcl = |text: &str| SettingValue::Hcl(text.to_owned());
        let plain = |text: &str| SettingValue::Text(text.to_owned());
        let spread = r#"{ median = "40s", p95 = "1.5m" }"#;

        for (text, kind, expected) in [
            (
                "30s to 50s",
                Duration,
                hcl(r#"{ min = "30s", max = "50s" }"#),
            ),
            ("40s, p95 1.5m", Duration, hcl(spread)),
            ("40s p95 1.5m", Duration, hcl(spread)),
            ("a\" to b", Duration, plain("a\" to b")),
            ("30s to 50s", Text, plain("30s to 50s")),
            ("1.5", Duration, plain("1.5s")),
            ("429", Text, plain("429")),
            ("-3", Count, hcl("-3")),
            ("1.2.3", Count, plain("1.2.3")),
            ("25%", Count, plain("25%")),
            ("null", Count, hcl("null")),
            ("[\"zone\"]", Text, hcl("[\"zone\"]")),
        ] {
            assert_eq!(read(text, kind), expected, "{text}");
        }
    }
}
