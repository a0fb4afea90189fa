//! Every expression that was recorded from real Terraform.

use std::fs;

use planground_lang::*;

use crate::sources_of;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance");

/// Has what the recordings may refer to: one `terraform_data` that is about to be created.
struct NewResource;

impl Scope for NewResource {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<(Value, usize), Diagnostic> {
        let nulls = ["input", "output", "triggers_replace"].map(|name| (name.into(), Value::null()));
        let id = ("id".into(), Value::unknown(Type::String).not_null());
        let resource = Value::object(nulls.into_iter().chain([id]));
        match (&*reference.root, reference.steps.get(1)) {
            ("terraform_data", Some(Step::Attribute(name))) => Ok((resource.attribute(name)?, 2)),
            ("terraform_data", _) => Ok((resource, 1)),
            _ => Err(Diagnostic::error("Undeclared", reference.to_string())),
        }
    }
}

fn evaluate(expression: &str) -> Result<Value, Diagnostic> {
    let sources = sources_of(&[]);
    let (body, errors) =
        parse_file(&sources, sources.add("main.tf", format!("output {{\n  value = {expression}\n}}\n")));
    errors.into_iter().next().map_or(Ok(()), Err)?;
    let value = Evaluator::new(sources, Settings::default())
        .evaluate(&body.blocks[0].body.attributes[0].value, &NewResource)?;
    if value.contains_infinity() { Err(Diagnostic::error("Infinite", "")) } else { Ok(value) }
}

fn matches(recorded: &Json, value: &Value) -> bool {
    match (&recorded.kind, value.elements(), value.entries()) {
        _ if !value.is_known() => recorded.as_str() == Some("(unknown)"),
        (JsonKind::Array(recorded), Some(elements), _) => {
            recorded.len() == elements.len() && recorded.iter().zip(elements).all(|(a, b)| matches(a, b))
        }
        (JsonKind::Object(members), _, Some(entries)) => {
            members.len() == entries.len()
                && members.iter().all(|m| value.get(&m.key).is_some_and(|v| matches(&m.value, v)))
        }
        // The recorder kept fractions to 64 bits.
        (JsonKind::Number(number), ..) if number.to_json().contains('.') => {
            value.as_f64().zip(number.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-14 * b.abs())
        }
        _ => recorded.to_value().same_as(value),
    }
}

fn difference(recording: &Json) -> Option<String> {
    let expression = recording.get("expression")?.as_str()?;
    let ty = recording.get("type").and_then(|ty| Type::from_json(ty).ok());
    let found = match (evaluate(expression), recording.get("value")) {
        (Err(_), None) => return None,
        (Ok(value), Some(recorded)) if matches(recorded, &value) && ty.as_ref().is_none_or(|ty| *ty == value.ty()) => {
            return None;
        }
        (Ok(value), _) => format!("{} {}", value.without_marks(), value.ty()),
        (Err(error), _) => error.to_string(),
    };
    let recorded = recording.get("value").or(recording.get("error"))?.to_value();
    Some(format!(
        "{expression}\n  recorded {recorded} {}\n  found    {found}",
        ty.map_or(String::new(), |ty| ty.to_string())
    ))
}

#[test]
fn expressions_give_what_terraform_gave() {
    let sources = sources_of(&[]);
    let read = |name: &str, text: &str| json::parse(&sources, sources.add(name, text)).unwrap();
    let known = read("known", &fs::read_to_string(format!("{FOLDER}/known-differences.json")).unwrap());
    let (mut count, mut differences) = (0, Vec::new());
    for entry in fs::read_dir(format!("{FOLDER}/expressions")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "jsonl") {
            continue;
        }
        for recording in fs::read_to_string(path).unwrap().lines().map(|line| read("line", line)) {
            let name_ends = format!(": {}", recording.get("expression").unwrap().as_str().unwrap());
            if !known.as_object().unwrap().iter().any(|known| known.key.ends_with(&name_ends)) {
                differences.extend(difference(&recording));
                count += 1;
            }
        }
    }
    assert!(count > 900, "only {count} recordings were found");
    assert!(differences.is_empty(), "{} of {count} differ:\n{}", differences.len(), differences.join("\n"));
}
