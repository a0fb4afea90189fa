use std::{collections::BTreeSet, rc::Rc};

use petgraph::{Direction::Incoming, graph::NodeIndex, visit::EdgeRef};
use planground_lang::{Diagnostic, MemoryFiles, Sources, Value};
use planground_planner::{
    Action, Configuration, Dialect, Difference, EdgeKind, Options, Plan, Providers, State, Subject,
    Verdict,
};

/// Changing `image` replaces, and `acme_zones` lists two zones.
pub struct Acme;

impl Providers for Acme {
    fn forces_replacement(&self, _: &Subject<'_>, argument: &str, _: &Difference<'_>) -> Verdict {
        Verdict {
            deciding_part: None,
            replaces: argument == "image",
            guessed: argument != "image",
        }
    }

    fn values(&self, subject: &Subject<'_>) -> Vec<(Rc<str>, Value)> {
        let zones = (
            "names".into(),
            Value::list(vec![Value::string("a"), Value::string("b")]),
        );
        (&*subject.address.resource.kind == "acme_zones")
            .then_some(zones)
            .into_iter()
            .collect()
    }
}

/// `text` is main.tf, followed by other files under `-- path --` lines.
pub fn sources(text: &str) -> Rc<Sources> {
    let files = format!("main.tf --\n{text}");
    let files = files
        .split("\n-- ")
        .map(|file| file.split_once(" --\n").unwrap())
        .map(|(name, text)| (name, text.to_owned()));
    Rc::new(Sources::new(Rc::new(files.collect::<MemoryFiles>())))
}

pub fn describe(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let line = |found: &Diagnostic| {
        let place = found
            .span
            .map(|span| format!("{}:{}", sources.name(span.file), sources.locate(span).line));
        format!(
            "{} {found} {}\n",
            place.unwrap_or_default(),
            found.hints.join(" ")
        )
    };
    diagnostics.iter().map(line).collect()
}

pub fn try_plan(state: State, text: &str) -> Result<Plan, String> {
    let sources = sources(text);
    let configuration = Configuration::load(&sources, ".", Dialect::Terraform, &Rc::default());
    let plan = configuration.and_then(|loaded| {
        planground_planner::plan(&loaded, &Rc::new(state), &Options::default(), Rc::new(Acme))
    });
    plan.map_err(|refusal| describe(&sources, &refusal.diagnostics))
}

pub fn plan(state: State, text: &str) -> Plan {
    try_plan(state, text).unwrap_or_else(|errors| panic!("{errors}"))
}

pub fn applied(text: &str) -> State {
    plan(State::default(), text).applied().unwrap()
}

pub fn refusal(text: &str) -> String {
    try_plan(State::default(), text)
        .err()
        .expect("the plan should be refused")
}

pub fn read_state(json: &str) -> Result<State, String> {
    let sources = sources(json);
    State::read(&sources, "main.tf").map_err(|error| describe(&sources, &[error]))
}

/// Each instance that changes, with its actions.
pub fn actions(plan: &Plan) -> Vec<String> {
    let changing = plan
        .changes
        .iter()
        .filter(|change| change.action != Action::NoOp);
    changing
        .map(|change| format!("{} {}", change.action.names().join("+"), change.address))
        .collect()
}

/// What one instance uses directly. Dependencies that only the state knows are marked.
pub fn uses(plan: &Plan, address: &str) -> Vec<String> {
    let start = plan
        .changes
        .iter()
        .position(|change| change.address.to_string() == address)
        .unwrap();
    let (mut found, mut stack) = (BTreeSet::new(), vec![(NodeIndex::new(start), false)]);
    while let Some((node, was_stored)) = stack.pop() {
        for edge in plan.uses().edges_directed(node, Incoming) {
            let is_stored = was_stored || edge.weight().kind == EdgeKind::Stored;
            match plan.changes.get(edge.source().index()) {
                Some(change) => {
                    _ = found.insert(format!(
                        "{}{}",
                        change.address,
                        if is_stored { " (stored)" } else { "" }
                    ))
                }
                None => stack.push((edge.source(), is_stored)),
            }
        }
    }
    found.into_iter().collect()
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
