//! What the fuzzer runs. A target may refuse any input, but must not panic, and what it writes must
//! read back.

mod imports;
mod links;
pub mod mutate;
mod page;

use std::rc::Rc;

use planground_lang::{Diagnostic, MemoryFiles, Sources};
use planground_planner::{State, Target};
use planground_report::{self as report, ComparisonJson, DiagnosticJson};
use planground_scenario::{Engine, Lane, Overrides, Scenario, Selector};

/// The function behind each name that `run.js` knows.
pub fn target(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "expression" => expression,
        "configuration" | "scenario" => |input| everything(files_in(input)),
        "address" => address,
        "link" => links::link,
        "plan" => imports::plan,
        "log" => imports::log,
        "state" => state,
        _ => return None,
    })
}

/// Files, each under a `-- path --` line. What comes before the first is `main.tf`.
fn files_in(input: &[u8]) -> MemoryFiles {
    let mut files = vec![("main.tf", Vec::new())];
    for line in input.split_inclusive(|byte| *byte == b'\n') {
        match str::from_utf8(line)
            .ok()
            .and_then(|line| line.strip_prefix("-- ")?.strip_suffix(" --\n"))
        {
            Some(path) => files.push((path, Vec::new())),
            None => files
                .last_mut()
                .expect("there is always one")
                .1
                .extend(line),
        }
    }
    files.into_iter().collect()
}

fn expression(input: &[u8]) {
    let head =
        b"resource \"terraform_data\" \"new\" {}\noutput \"result\" {\nsensitive = true\nvalue = ";
    command_line(MemoryFiles::from_iter([(
        "main.tf",
        [head, input, b"\n}\n"].concat(),
    )]));
}

fn state(input: &[u8]) {
    let mut files = files_in(input);
    files.insert("scenario.hcl", "before {\nstate = \"state\"\n}\n");
    everything(files);
}

fn address(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else {
        return;
    };
    if let Ok(target) = Target::parse(text) {
        assert_eq!(Target::parse(&target.to_string()), Ok(target));
    }
    if let Ok(selector) = Selector::parse(text) {
        assert_eq!(Selector::parse(&selector.to_string()), Ok(selector));
    }
}

fn everything(files: MemoryFiles) {
    page::ask_everything(&files);
    command_line(files);
}

fn command_line(files: MemoryFiles) {
    let scenario = match Engine::new().open(Rc::new(files), &Overrides::default()) {
        Ok(scenario) => scenario,
        Err(unreadable) => return print(&unreadable.diagnostics, &unreadable.sources),
    };
    let comparison = scenario.compare();
    print(&comparison.warnings, &scenario.sources);
    serde_json::to_string(&ComparisonJson::new(&comparison, &scenario.sources))
        .expect("a comparison is JSON");
    comparison
        .lanes
        .iter()
        .for_each(|lane| print_lane(lane, &scenario));
}

fn print_lane(lane: &Lane, scenario: &Scenario) {
    print(&lane.diagnostics, &scenario.sources);
    if let Some(planned) = &lane.planned {
        report::plan_text(&planned.plan);
        drop(report::plan_json(&planned.plan, &scenario.sources));
    }
    let Ok(ran) = &lane.result else {
        return assert!(
            lane.diagnostics.iter().any(Diagnostic::is_error),
            "a refusal says why"
        );
    };
    print(&ran.errors(), &scenario.sources);
    report::apply_events(lane, &[], &scenario.sources)
        .take(1000)
        .for_each(drop);
    // An imported plan has stand-ins for values, so the command line writes no state for it.
    if lane.variant.change.get("plan").is_some() {
        return;
    }
    let written = MemoryFiles::from_iter([("state", ran.state_after().to_json())]);
    if let Err(error) = State::read(&Sources::new(Rc::new(written)), "state") {
        panic!("the state that a run leaves cannot be read: {error}");
    }
}

fn print(diagnostics: &[Diagnostic], sources: &Sources) {
    report::diagnostics_text(diagnostics, sources);
    DiagnosticJson::all(diagnostics, sources);
}
