//! The ways in which a provider takes two different texts for the same value.

use std::{borrow::Cow, rc::Rc};

use planground_lang::{MemoryFiles, Sources, Value, json};

use crate::equality::as_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// Upper and lower case.
    Case,
    /// With and without spaces, as in Azure's `West Europe`.
    Spaces,
    /// With and without a final dot.
    Dot,
    /// With and without white space at either end.
    Whitespace,
    /// The name and the number of an IP protocol.
    Protocol,
    /// `600s` and `10m`.
    Duration,
    /// Any layout of one JSON document.
    Json,
    /// JSON in which order does not count, and one element is the same as a list of it.
    Policy,
    /// JSON in which an empty setting, or one that has its default, is the same as none.
    Containers,
    /// A Google self link, and any of its endings that still has a slash.
    Link,
    /// A Google self link, and the name at its end.
    Name,
    /// The elements of a list in any order.
    Order,
}

const NAMES: [(&str, Spelling); 12] = [
    ("case", Spelling::Case),
    ("spaces", Spelling::Spaces),
    ("dot", Spelling::Dot),
    ("whitespace", Spelling::Whitespace),
    ("protocol", Spelling::Protocol),
    ("duration", Spelling::Duration),
    ("json", Spelling::Json),
    ("policy", Spelling::Policy),
    ("containers", Spelling::Containers),
    ("link", Spelling::Link),
    ("name", Spelling::Name),
    ("order", Spelling::Order),
];

/// IANA's numbers for the protocols that have a name in security rules, and AWS's for all of them.
const PROTOCOLS: [(&str, &str); 5] = [
    ("all", "-1"),
    ("icmp", "1"),
    ("tcp", "6"),
    ("udp", "17"),
    ("icmpv6", "58"),
];

impl Spelling {
    pub fn named(name: &str) -> Option<Spelling> {
        let (_, spelling) = NAMES.iter().find(|(known, _)| *known == name)?;
        Some(*spelling)
    }

    /// The form that all spellings of a text have in common.
    fn normalize(self, text: &str) -> Option<String> {
        match self {
            Spelling::Case => Some(text.to_lowercase()),
            Spelling::Spaces => Some(text.replace(' ', "")),
            Spelling::Dot => text.strip_suffix('.').map(Into::into),
            Spelling::Whitespace => Some(text.trim().into()),
            Spelling::Protocol => {
                let mut known = PROTOCOLS.iter();
                let (_, number) = known.find(|(name, _)| name.eq_ignore_ascii_case(text))?;
                Some((*number).into())
            }
            Spelling::Duration => Some(format!("{}s", seconds_in(text)?)),
            Spelling::Json => Some(decode_json(text)?.to_json()),
            Spelling::Policy => Some(normal_policy(&decode_json(text)?).to_json()),
            Spelling::Containers => Some(normal_containers(&decode_json(text)?).to_json()),
            Spelling::Order => None,
            Spelling::Link | Spelling::Name => {
                let (_, relative) = text.strip_prefix("https://")?.split_once("/projects/")?;
                Some(format!("projects/{relative}"))
            }
        }
    }
}

/// The text in the form that these spellings have in common.
pub(crate) fn normalized<'a>(spellings: &[Spelling], text: &'a str) -> Cow<'a, str> {
    spellings.iter().fold(text.into(), |text, spelling| {
        spelling.normalize(&text).map_or(text, Cow::Owned)
    })
}

pub(crate) fn are_same(spellings: &[Spelling], a: &str, b: &str) -> bool {
    let (a, b) = (normalized(spellings, a), normalized(spellings, b));
    let (shorter, longer) = if a.len() < b.len() { (a, b) } else { (b, a) };

    let allowed = if shorter.contains('/') {
        Spelling::Link
    } else {
        Spelling::Name
    };
    let start = longer.strip_suffix(&*shorter);
    start == Some("")
        || (spellings.contains(&allowed) && start.is_some_and(|start| start.ends_with('/')))
}

/// The JSON object or array that a text holds, if it holds one.
fn decode_json(text: &str) -> Option<Value> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }

    let sources = Sources::new(Rc::new(MemoryFiles::new()));
    let document = json::parse(&sources, sources.add("", text)).ok()?;
    Some(document.to_value())
}

fn seconds_in(duration: &str) -> Option<f64> {
    let part = |text: &str| {
        let (number, unit) = text.split_at_checked(text.len() - 1)?;
        let units = [("h", 3600.0), ("m", 60.0), ("s", 1.0)];
        let (_, seconds) = units.into_iter().find(|(name, _)| *name == unit)?;
        Some(number.parse::<f64>().ok()? * seconds)
    };
    duration.split_inclusive(['h', 'm', 's']).map(part).sum()
}

fn normal_policy(value: &Value) -> Value {
    if let Some(entries) = value.entries() {
        let normal = entries
            .iter()
            .map(|(name, value)| (name.clone(), normal_policy(value)));
        return Value::object(normal.filter(|(_, value)| !is_blank(value)));
    }

    match value.elements() {
        Some(elements) => match sorted(elements.iter().map(normal_policy)).as_slice() {
            [only] => only.clone(),
            several => Value::tuple(several.to_vec()),
        },
        None => as_text(value).map_or_else(Value::null, Value::string),
    }
}

fn normal_containers(value: &Value) -> Value {
    let Some(entries) = value.entries() else {
        return value.map_children(&mut normal_containers);
    };

    let has_default = |name: &str, setting: &Value| match name {
        "essential" => setting.as_bool() == Some(true),
        "protocol" => setting.as_str() == Some("tcp"),
        "cpu" => setting.as_i64() == Some(0),
        "hostPort" => {
            let container_port = value.get("containerPort").and_then(Value::as_i64);
            [Some(0), container_port].contains(&setting.as_i64())
        }
        _ => is_blank(setting),
    };
    let normal = |(name, setting): &(Rc<str>, Value)| match (&**name, setting.elements()) {
        ("environment" | "secrets", Some(variables)) => (
            name.clone(),
            Value::tuple(sorted(variables.iter().cloned())),
        ),
        _ => (name.clone(), normal_containers(setting)),
    };
    let kept = entries
        .iter()
        .filter(|(name, setting)| !has_default(name, setting));
    Value::object(kept.map(normal))
}

/// The distinct values, in the order of their JSON.
fn sorted(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let by_json: std::collections::BTreeMap<String, Value> =
        values.map(|value| (value.to_json(), value)).collect();
    by_json.into_values().collect()
}

/// Whether a value is null, or is an empty string or collection.
pub(crate) fn is_blank(value: &Value) -> bool {
    value.is_null()
        || value.as_str() == Some("")
        || value.entries().is_some_and(<[_]>::is_empty)
        || value.elements().is_some_and(<[_]>::is_empty)
}

#[cfg(test)]
mod tests {
    use super::{Spelling::*, *};

    #[test]
    fn each_spelling_joins_only_what_it_is_about() {
        let link = "https://www.googleapis.com/compute/v1/projects/p/global/networks/main";
        let cases: [(&[Spelling], &str, &str, &str); 9] = [
            (&[Case, Spaces], "westeurope", "West Europe", "West US"),
            (&[Dot], "example.com", "example.com.", "Example.com"),
            (&[Protocol], "-1", "all", "6"),
            (&[Duration], "5400s", "1h30m", "90s"),
            (
                &[Json],
                r#"{"a":1,"b":[1,2]}"#,
                r#"{ "b": [1,2], "a": 1 }"#,
                r#"{"a":1,"b":[2,1]}"#,
            ),
            (
                &[Policy],
                r#"{"Statement":[{"Sid":"","Action":["a","b"],"Resource":["*"]}]}"#,
                r#"{"Statement":{"Action":["b","a"],"Resource":"*"}}"#,
                r#"{"Statement":{"Action":"a","Resource":"*"}}"#,
            ),
            (
                &[Containers],
                r#"[{"name":"app","essential":true,"mountPoints":[]}]"#,
                r#"[{"name":"app"}]"#,
                r#"[{"name":"app","essential":false}]"#,
            ),
            (&[Link], link, "global/networks/main", "main"),
            (&[Link, Name], link, "main", "ain"),
        ];
        for (spellings, text, same, other) in cases {
            assert!(are_same(spellings, text, same), "{same}");
            assert!(!are_same(spellings, text, other), "{other}");
            assert!(!are_same(&[], text, same), "{same}");
        }
    }
}
