//! The targets that the fuzzer runs. A target may refuse any input, but it must not panic, and
//! whatever planground writes for an input must be readable again.

mod imports;
mod links;
pub mod mutate;
mod page;

use std::rc::Rc;

use planground_lang::{Diagnostic, MemoryFiles, Sources};
use planground_planner::{State, Target};
use planground_report::{self as report, ComparisonJson, DiagnosticJson};
use planground_scenario::{Engine, Lane, Overrides, Scenario, Selector};

/// The target of this name. `seeds.js` has the first inputs for each name.
pub fn target(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "expression" => expression,
        "configuration" | "scenario" => |input| page_and_command_line(files_in(input)),
        "address" => address,
        "link" => links::link,
        "plan" => imports::plan,
        "log" => imports::log,
        "state" => state,
        _ => return None,
    })
}

/// Splits an input into files, each of which starts with a line `-- path --`. The text before the
/// first such line is `main.tf`.
fn files_in(input: &[u8]) -> MemoryFiles {
    let mut files = MemoryFiles::new();
    let mut path = "main.tf";
    let mut contents = Vec::new();

    for line in input.split_inclusive(|byte| *byte == b'\n') {
        let text = str::from_utf8(line).unwrap_or_default();
        if let Some(next_path) = text
            .strip_prefix("-- ")
            .and_then(|rest| rest.strip_suffix(" --\n"))
        {
            files.insert(path, std::mem::take(&mut contents));
            path = next_path;
        } else {
            contents.extend(line);
        }
    }
    files.insert(path, contents);
    files
}

/// The input is the value of an output. It may refer to a resource whose values are unknown.
fn expression(input: &[u8]) {
    let head =
        b"resource \"terraform_data\" \"new\" {}\noutput \"result\" {\nsensitive = true\nvalue = ";
    let configuration = [head, input, b"\n}\n"].concat();
    command_line(MemoryFiles::from_iter([("main.tf", configuration)]));
}

/// The input is a configuration, together with a file called `state`.
fn state(input: &[u8]) {
    let mut files = files_in(input);
    files.insert("scenario.hcl", "before {\nstate = \"state\"\n}\n");
    page_and_command_line(files);
}

/// An address or a selector must parse again from the way it is printed.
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

fn page_and_command_line(files: MemoryFiles) {
    page::ask_everything(&files);
    command_line(files);
}

/// Runs a scenario, and produces everything that the command line can print for it.
fn command_line(files: MemoryFiles) {
    let scenario = match Engine::new().open(Rc::new(files), &Overrides::default()) {
        Ok(scenario) => scenario,
        Err(unreadable) => return print(&unreadable.diagnostics, &unreadable.sources),
    };
    let comparison = scenario.compare();
    print(&comparison.warnings, &scenario.sources);
    serde_json::to_string(&ComparisonJson::new(&comparison, &scenario.sources))
        .expect("a comparison is JSON");

    for lane in &comparison.lanes {
        print_lane(lane, &scenario);
    }
}

fn print_lane(lane: &Lane, scenario: &Scenario) {
    print(&lane.diagnostics, &scenario.sources);
    if let Some(planned) = &lane.planned {
        report::plan_text(&planned.plan);
        drop(report::plan_json(&planned.plan, &scenario.sources));
    }

    let Ok(ran) = &lane.result else {
        let has_error = lane.diagnostics.iter().any(Diagnostic::is_error);
        assert!(has_error, "a variant that cannot run must say why");
        return;
    };
    print(&ran.errors(), &scenario.sources);
    report::apply_events(lane, &[], &scenario.sources)
        .take(1000)
        .for_each(drop);

    // An imported plan has stand-ins for values, so the command line writes no state for it.
    if lane.variant.is_imported() {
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
