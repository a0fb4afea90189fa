//! Compares what planground did with a recording.

use serde_json::{Value, json};

/// Stands in a recording for a value that is not known until the apply.
pub const UNKNOWN: &str = "(unknown)";

/// Stands in a recording for a value that is known, but differs from run to run.
const VARIES: &str = "(varies)";

pub fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The wording of an error is planground's own, but it must point at one of Terraform's lines.
pub fn require_same_step(recorded: &Value, actual: &Value) -> Result<(), String> {
    let Some(errors) = actual["errors"].as_array() else {
        return require_same(recorded, actual);
    };
    let Some(recorded_errors) = recorded["errors"].as_array() else {
        return Err(format!(": expected a plan, got {}", actual["errors"]));
    };

    // Terraform gives no line for some errors, and any line is then accepted.
    let is_expected = |error: &Value| {
        let mut lines = recorded_errors.iter().map(|recorded| &recorded["at"]);
        lines.any(|line| line == "" || *line == error["at"])
    };
    if errors.iter().any(is_expected) {
        return Ok(());
    }
    Err(format!(
        ": expected {}, got {}",
        recorded["errors"], actual["errors"]
    ))
}

/// The error names the path to the first difference.
fn require_same(recorded: &Value, actual: &Value) -> Result<(), String> {
    match (recorded, actual) {
        _ if recorded == VARIES && !actual.is_null() && actual != UNKNOWN => Ok(()),
        (Value::Array(recorded), Value::Array(actual)) if recorded.len() == actual.len() => {
            for (index, (recorded, actual)) in recorded.iter().zip(actual).enumerate() {
                require_same(recorded, actual).map_err(|below| format!("/{index}{below}"))?;
            }
            Ok(())
        }
        (Value::Object(recorded), Value::Object(actual)) => {
            if let Some(key) = actual.keys().find(|key| !recorded.contains_key(*key)) {
                return Err(format!(": unexpected {key}"));
            }
            for (key, recorded) in recorded {
                let actual = actual.get(key).ok_or_else(|| format!(": missing {key}"))?;
                require_same(recorded, actual).map_err(|below| format!("/{key}{below}"))?;
            }
            Ok(())
        }
        _ if recorded == actual || is_same_fraction(recorded, actual) => Ok(()),
        _ => Err(format!(": expected {recorded}, got {actual}")),
    }
}

/// The recorder kept fractions to 64 bits, so they need agree to only 14 digits.
fn is_same_fraction(recorded: &Value, actual: &Value) -> bool {
    let numbers = recorded.as_f64().zip(actual.as_f64());
    recorded.is_f64()
        && numbers
            .is_some_and(|(recorded, actual)| (recorded - actual).abs() <= 1e-14 * recorded.abs())
}

#[test]
fn differences_from_a_recording_are_found() {
    let error_at = |line: &str| json!({"errors": [{"at": line}]});
    let differing = [
        (json!({"order": ["a"]}), json!({"order": ["a", "b"]})),
        (json!({"order": ["a"]}), json!({"order": ["b"]})),
        (json!({"a": 1}), json!({"a": 1, "b": 2})),
        (json!({"a": null}), json!({})),
        (json!({"a": 0.5}), json!({"a": 0.5001})),
        (json!({"id": VARIES}), json!({"id": UNKNOWN})),
        (error_at("main.tf:1"), error_at("main.tf:2")),
        (error_at("main.tf:1"), json!({"changes": {}})),
        (error_at(""), json!({"errors": []})),
        (json!({"changes": {}}), error_at("main.tf:1")),
    ];

    for (recorded, actual) in differing {
        assert!(
            require_same_step(&recorded, &actual).is_err(),
            "{recorded} passed for {actual}"
        );
    }
}
