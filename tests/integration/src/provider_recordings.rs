//! Every case in `tests/conformance/providers` plans as the real provider planned it.

use std::{collections::BTreeMap, fs, path::Path};

use planground_planner::Mode;
use planground_scenario::{Engine, Lane, Overrides};
use serde_json::{Value as Json, json};

use crate::support::open_with;

const FROM_CONFIGURATION: &str = r#"before { source = "./before" }"#;
const FROM_STATE: &str = r#"before { state = "state.json" }"#;

#[test]
fn every_recording_is_planned_from_the_configuration_and_from_the_real_state() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/providers");
    let cases: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    assert!(cases.len() >= 90);

    let mut mismatches = Vec::new();
    for case in cases {
        let expected: Json = serde_json::from_str(&read(&case, "expect.json")).unwrap();
        let has = |name: &str| case.join(name).exists();
        let starts = [("before", FROM_CONFIGURATION), ("state.json", FROM_STATE)];
        assert!(has("before") || has("state.json"), "{case:?}");

        for (_, start) in starts.into_iter().filter(|(name, _)| has(name)) {
            let found = mismatch(&expected, &plan(&case, start, "after"));
            mismatches.extend(found.map(|why| format!("{case:?}, {start}: {why}")));
            if !has("before") {
                continue;
            }

            // The recorder checks that the real provider finds nothing to change here.
            let unchanged = plan(&case, start, "before");
            if let Some(address) = first_changed(&unchanged) {
                mismatches.push(format!(
                    "{case:?}, {start}: {address} changes without an edit"
                ));
            }
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

fn read(case: &Path, name: &str) -> String {
    fs::read_to_string(case.join(name)).unwrap_or_default()
}

fn plan(case: &Path, start: &str, side: &str) -> Lane {
    let scenario = format!("{start}\nchange {{\n source = \"./{side}\"\n refresh = false\n}}");
    let names = ["before/main.tf", "after/main.tf", "state.json"];
    let texts = names.map(|name| read(case, name));

    let mut files: Vec<(&str, &str)> = names
        .into_iter()
        .zip(texts.iter().map(String::as_str))
        .collect();
    files.push(("scenario.hcl", &scenario));
    open_with(&mut Engine::new(), &files, &Overrides::default())
        .compare()
        .lanes
        .remove(0)
}

fn first_changed(lane: &Lane) -> Option<String> {
    let mut changes = lane.planned.as_ref().unwrap().plan.changes.iter();
    let changed = changes.find(|change| change.apply.or(change.delete).is_some())?;
    Some(changed.address.to_string())
}

/// Where the provider refuses, a warning with Terraform's summary will do.
fn mismatch(expected: &Json, lane: &Lane) -> Option<String> {
    let said: Vec<&str> = lane.diagnostics.iter().map(|it| &*it.summary).collect();
    if let Some(error) = expected["error"].as_str() {
        return (!said.contains(&error)).then(|| format!("nothing says {error}"));
    }
    let Some(planned) = lane.planned.as_ref().filter(|_| said.is_empty()) else {
        return Some(format!("the case is valid, but planground says {said:?}"));
    };

    let (mut actions, mut causes) = (BTreeMap::new(), BTreeMap::new());
    for change in planned
        .plan
        .changes
        .iter()
        .filter(|it| it.address.resource.mode == Mode::Managed)
    {
        let forcing = change
            .causes
            .iter()
            .filter(|cause| cause.forces_replacement);
        let arguments: Vec<&str> = forcing
            .filter_map(|cause| cause.argument.as_deref())
            .collect();
        actions.insert(change.address.to_string(), change.action.names());
        if !arguments.is_empty() {
            causes.insert(change.address.to_string(), arguments);
        }
    }
    if json!(actions) != expected["changes"] {
        return Some(format!(
            "expected {}, not {}",
            expected["changes"],
            json!(actions)
        ));
    }

    // Only the arguments are compared, since the SDKs differ in how deep a path goes.
    let mut expected_causes = BTreeMap::new();
    for (address, paths) in expected["replace_paths"].as_object()? {
        let mut arguments: Vec<&str> = paths
            .as_array()?
            .iter()
            .filter_map(|it| it[0].as_str())
            .collect();
        arguments.dedup();
        expected_causes.insert(address.clone(), arguments);
    }
    (causes != expected_causes).then(|| format!("expected {expected_causes:?}, not {causes:?}"))
}
