//! The tables in the docs are made from the schema and the profiles.

use std::path::Path;

use planground_scenario::file::{BlockSpec, ROOT};
use planground_scenario::{Block, Given, PROFILES, Profile, format_duration};
use planground_sim::Latency;

use crate::support::*;

const REGENERATE: &str = "UPDATE_DOCS=1 cargo test -p planground-integration reference";

fn read(page: &str) -> (std::path::PathBuf, String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../docs")
        .join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    (path, text)
}

/// Each table stands between `<!-- name -->` and the next `<!-- end -->`.
fn check(page: &str, tables: Vec<(String, String)>) {
    let (path, old) = read(page);
    let mut new = old.clone();
    for (name, table) in tables {
        let marker = format!("<!-- {} -->\n", name.trim());
        let start = new
            .find(&marker)
            .unwrap_or_else(|| panic!("{page} lacks {marker}"))
            + marker.len();
        let end = start + new[start..].find("<!-- end -->").unwrap();
        new.replace_range(start..end, &format!("\n{table}\n"));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, new).unwrap();
    } else {
        assert!(old == new, "{page} is out of date. Run: {REGENERATE}");
    }
}

fn table(heading: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: String = rows
        .into_iter()
        .map(|row| format!("| {} |\n", row.join(" | ")))
        .collect();
    format!(
        "| {} |\n|{}\n{rows}",
        heading.join(" | "),
        " --- |".repeat(heading.len())
    )
}

fn settings(block: &BlockSpec) -> String {
    let rows = block.settings.iter().map(|setting| {
        let default = setting.default.map_or(
            if setting.required { "required" } else { "" }.into(),
            |it| format!("`{it}`"),
        );
        vec![
            format!("`{} = {}`", setting.name, setting.example),
            default,
            setting.doc.into(),
        ]
    });
    table(&["setting", "default", "meaning"], rows)
}

#[test]
fn the_scenario_reference_has_every_setting() {
    let (mut tables, mut pending) = (Vec::new(), vec![&ROOT]);
    while let Some(block) = pending.pop() {
        pending.extend(block.blocks);
        tables.push((format!("settings {}", block.name), settings(block)));
    }
    check("scenario.md", tables);
}

#[test]
fn the_first_example_runs_as_the_reference_says() {
    let (_, page) = read("scenario.md");
    let mut examples = page
        .split("```hcl\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let lanes = lanes(&open(examples.next().unwrap(), examples.next().unwrap()));
    let [today, rolling] = [0, 1].map(|lane| format_duration(lanes[lane].summary.duration_ms));
    let down = format_duration(lanes[0].summary.services[0].downtime_ms);
    assert_mentions(
        &page,
        &[&format!(
            "takes {today}, and etcd is down for {down}. `rolling` takes {rolling} with no"
        )],
    );
    assert_eq!(lanes[1].summary.services[0].downtime_ms, 0);
}

fn time(block: &Block, action: &str) -> String {
    let Some(setting) = block.get(action).or(block.get("latency")) else {
        return String::new();
    };
    let median = format_duration(setting.value.number().unwrap() as u64);
    match &setting.value {
        _ if setting.assumed => format!("*{median}, assumed*"),
        Given::Latency(Latency::Samples(samples)) => format!("{median} ({})", samples.len()),
        _ => panic!(
            "{action} of {} has neither samples nor a mark",
            block.describe()
        ),
    }
}

fn labels<'a>(blocks: impl Iterator<Item = &'a std::rc::Rc<Block>>) -> String {
    let mut labels: Vec<String> = blocks
        .map(|block| format!("`{}`", block.label.trim_start_matches("data.")))
        .collect();
    labels.sort();
    labels.join(", ")
}

#[test]
fn the_profiles_reference_has_every_figure() {
    let profiles: Vec<_> = Profile::providers(PROFILES)
        .filter_map(|name| Profile::of(name, PROFILES))
        .collect();
    let durations = profiles.iter().flat_map(|profile| {
        let mut blocks = profile.blocks.clone();
        blocks.sort_by_key(|block| (!block.label.starts_with("provider."), block.label.clone()));
        blocks.into_iter().filter_map(|block| {
            let times = ["create", "update", "destroy", "read"].map(|action| time(&block, action));
            times
                .iter()
                .any(|time| !time.is_empty())
                .then(|| [&[format!("`{}`", block.label)], &times[..]].concat())
        })
    });
    let replacement = profiles.iter().map(|profile| {
        let with = |assumed| {
            labels(profile.blocks.iter().filter(|it| {
                it.get("forces_replacement")
                    .is_some_and(|it| it.assumed == assumed)
            }))
        };
        vec![profile.provider.into(), with(false), with(true)]
    });
    let data = profiles.iter().map(|it| {
        vec![
            it.provider.into(),
            labels(
                it.blocks
                    .iter()
                    .filter(|block| block.get("values").is_some()),
            ),
        ]
    });
    let has_any = |row: &Vec<String>| row[1..].iter().any(|cell| !cell.is_empty());
    let tables = [
        (
            "durations",
            table(
                &["selector", "create", "update", "destroy", "read"],
                durations,
            ),
        ),
        (
            "replacement",
            table(
                &["provider", "sourced list", "assumed list"],
                replacement.filter(has_any),
            ),
        ),
        (
            "data",
            table(&["provider", "data sources"], data.filter(has_any)),
        ),
    ];
    check(
        "profiles.md",
        tables.map(|(name, table)| (name.to_owned(), table)).into(),
    );
}
