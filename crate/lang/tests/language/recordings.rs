//! Every expression that was recorded from real Terraform.

use std::fs;

use planground_lang::*;

use crate::{shown, sources_of};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance");

/// Has what the recordings may refer to: one `terraform_data` that is about to be created.
struct NewResource;

impl Scope for NewResource {
    fn lookup(&self, _: usize, reference: &Reference) -> Result<Resolved, Diagnostic> {
        let nulls =
            ["input", "output", "triggers_replace"].map(|name| (name.into(), Value::null()));
        let id = ("id".into(), Value::unknown(Type::String).not_null());
        let resource = Value::object(nulls.into_iter().chain([id]));
        match (&*reference.root, reference.steps.get(1)) {
            ("terraform_data", Some(Step::Attribute(name))) => Ok(Resolved {
                value: resource.attribute(name)?,
                steps_taken: 2,
            }),
            ("terraform_data", _) => Ok(Resolved {
                value: resource,
                steps_taken: 1,
            }),
            _ => Err(Diagnostic::error(
                "Reference to undeclared input variable",
                reference.to_string(),
            )),
        }
    }
}

fn evaluate(expression: &str, steps: u64) -> Result<Value, Diagnostic> {
    let sources = sources_of(&[]);
    let (body, errors) = parse_file(
        &sources,
        sources.add(
            "main.tf",
            format!("output {{\n  value = {expression}\n}}\n"),
        ),
    );

    errors.into_iter().next().map_or(Ok(()), Err)?;
    let budget = budget::Budget::of(budget::Work::steps(steps));
    let evaluator = Evaluator::new(sources, Settings::default()).with_budget(budget.into());
    let value = evaluator.evaluate(&body.blocks[0].body.attributes[0].value, &NewResource)?;
    if value.contains_infinity() {
        Err(Diagnostic::error("Infinite", ""))
    } else {
        Ok(value)
    }
}

fn matches(recorded: &Json, value: &Value) -> bool {
    match (&recorded.kind, value.elements(), value.entries()) {
        _ if !value.is_known() => recorded.as_str() == Some("(unknown)"),
        (JsonKind::Array(recorded), Some(elements), _) => {
            recorded.len() == elements.len()
                && recorded.iter().zip(elements).all(|(a, b)| matches(a, b))
        }
        (JsonKind::Object(members), _, Some(entries)) => {
            members.len() == entries.len()
                && members
                    .iter()
                    .all(|m| value.get(&m.key).is_some_and(|v| matches(&m.value, v)))
        }
        // The recorder kept fractions to 64 bits.
        (JsonKind::Number(number), ..) if number.to_json().contains('.') => value
            .as_f64()
            .zip(number.as_f64())
            .is_some_and(|(a, b)| (a - b).abs() <= 1e-14 * b.abs()),
        _ => recorded.to_value().same_as(value),
    }
}

/// Terraform's summary of an error, and the summaries here that may stand for it.
const OTHER_WORDING: [(&str, &[&str]); 17] = [
    (
        "Error in function call",
        &["Invalid function argument", "Call to unknown function"],
    ),
    (
        "Error in function call",
        &[
            "Not enough function arguments",
            "Too many function arguments",
        ],
    ),
    ("Incorrect key type", &["Invalid object key"]),
    ("Invalid character", &["Invalid expression"]),
    ("Invalid expression", &["Invalid heredoc"]),
    ("Invalid expression", &["Unterminated comment"]),
    ("Invalid function argument", &["Error in function call"]),
    (
        "Invalid multi-line string",
        &["Unclosed template interpolation sequence"],
    ),
    ("Invalid reference", &["Invalid function argument"]),
    (
        "Invalid template control keyword",
        &["Invalid template directive"],
    ),
    ("Invalid type specification", &["Invalid function argument"]),
    ("Not enough function arguments", &["Invalid function call"]),
    ("Null value as key", &["Invalid object key"]),
    ("Too many function arguments", &["Invalid function call"]),
    ("Unexpected else directive", &["Unexpected directive"]),
    ("Unexpected endfor directive", &["Unexpected directive"]),
    ("Unexpected endif directive", &["Unexpected directive"]),
];

fn is_same_error(recorded: &str, found: &str) -> bool {
    recorded == found
        || OTHER_WORDING
            .iter()
            .any(|(theirs, ours)| *theirs == recorded && ours.contains(&found))
}

fn difference(recording: &Json) -> Option<String> {
    let expression = recording.get("expression")?.as_str()?;
    let ty = recording
        .get("type")
        .and_then(|ty| Type::from_json(ty).ok());
    let found = match (evaluate(expression, u64::MAX), recording.get("value")) {
        (Err(error), None) if is_same_error(recording.get("error")?.as_str()?, &error.summary) => {
            return None;
        }
        (Ok(value), Some(recorded))
            if matches(recorded, &value) && ty.as_ref().is_none_or(|ty| *ty == value.ty()) =>
        {
            return None;
        }
        (Ok(value), _) => format!("{} {}", value.without_marks(), value.ty()),
        (Err(error), _) => error.to_string(),
    };

    let recorded = recording
        .get("value")
        .or(recording.get("error"))?
        .to_value();
    Some(format!(
        "{expression}\n  recorded {recorded} {}\n  found    {found}",
        ty.map_or(String::new(), |ty| ty.to_string())
    ))
}

fn read(text: &str) -> Json {
    let sources = sources_of(&[]);
    json::parse(&sources, sources.add("recording", text)).unwrap()
}

fn recordings() -> Vec<Json> {
    let paths = fs::read_dir(format!("{FOLDER}/expressions"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "jsonl")
    });

    let all: Vec<_> = paths
        .flat_map(|path| {
            fs::read_to_string(path)
                .unwrap()
                .lines()
                .map(read)
                .collect::<Vec<_>>()
        })
        .collect();

    assert!(all.len() > 900, "only {} recordings were found", all.len());
    all
}

fn expression_of(recording: &Json) -> &str {
    recording.get("expression").unwrap().as_str().unwrap()
}

#[test]
fn expressions_give_what_terraform_gave() {
    let known = read(&fs::read_to_string(format!("{FOLDER}/known-differences.json")).unwrap());
    let is_known = |recording: &Json| {
        let name_ends = format!(": {}", expression_of(recording));
        known
            .as_object()
            .unwrap()
            .iter()
            .any(|known| known.key.ends_with(&name_ends))
    };

    let (known_to_differ, others): (Vec<_>, Vec<_>) = recordings().into_iter().partition(is_known);

    let differences: Vec<_> = others.iter().filter_map(difference).collect();
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences.join("\n")
    );

    // The list of known differences must stay true and short.
    assert_eq!(known_to_differ.len(), known.as_object().unwrap().len());
    assert!(known_to_differ.len() <= others.len() / 100);
    for recording in &known_to_differ {
        assert!(
            difference(recording).is_some(),
            "{} no longer differs",
            expression_of(recording)
        );
    }
}

/// Conversions and numbers give up in the middle when the steps run out, and `try` must not take
/// that for an answer.
#[test]
fn running_out_of_steps_anywhere_gives_that_error_and_no_other_result() {
    let uses_the_allowance = format!(
        "length(\"{}\")",
        "x".repeat(26 * limits::ELEMENT_SIZE as usize)
    );
    let mut refusals = 0;
    for recording in recordings() {
        let text = format!(
            "[{uses_the_allowance}, try(\n{}\n, \"failed\")]",
            expression_of(&recording)
        );
        let outcome = |steps| shown(evaluate(&text, steps).map(|value| value.without_marks()));
        let budgets = (0..64).chain((6..24).map(|power| 1 << power));
        let enough = budgets.map(outcome).find(|outcome| {
            refusals += 1;
            outcome != "Too much work"
        });
        assert_eq!(enough, Some(outcome(u64::MAX)), "{text}");
        refusals -= 1;
    }
    assert!(refusals > 10_000, "only {refusals} evaluations ran out");
}
