//! Real plans and logs. Whatever is imported must then run.

use std::rc::Rc;

use planground_import::{self as import, Input, Request, Selection};
use planground_lang::{Files, MemoryFiles};
use planground_scenario::{Engine, Overrides};

const PLANS: [&[u8]; 3] = [
    include_bytes!("../../conformance/imports/failed-apply/plan.json"),
    include_bytes!("../../conformance/imports/replacements/plan.json"),
    include_bytes!("../../conformance/imports/tofu-modules/plan.json"),
];

/// `plan.json`, and perhaps its configuration. Or an imported scenario, whose files people can
/// edit.
pub fn plan(input: &[u8]) {
    let files = crate::files_in(input);
    Selection::of(&files);
    let Some(plan) = files.read("plan.json") else {
        return crate::everything(files);
    };
    let has_configuration = files.read("main.tf").is_some_and(|text| !text.is_empty());
    run(
        &plan,
        None,
        has_configuration.then_some(files),
        input.len().is_multiple_of(2),
    );
}

/// A digit that picks the plan, then the log.
pub fn log(input: &[u8]) {
    let [digit, log @ ..] = input else { return };
    run(
        PLANS[usize::from(*digit) % PLANS.len()],
        Some(log),
        None,
        false,
    );
}

fn run(plan: &[u8], log: Option<&[u8]>, configuration: Option<MemoryFiles>, anonymize: bool) {
    let Ok(imported) = import::import(&Request {
        plan: Input {
            name: "plan.json",
            bytes: plan,
        },
        log: log.map(|bytes| Input {
            name: "apply.log",
            bytes,
        }),
        configuration: configuration.map(|files| Rc::new(files) as Rc<dyn Files>),
        anonymize,
        keep: &[],
    }) else {
        return;
    };
    let scenario = (Engine::new().open(Rc::new(imported.files.clone()), &Overrides::default()))
        .unwrap_or_else(|unreadable| {
            panic!("an import cannot be opened: {}", unreadable.diagnostics[0])
        });
    if let Err(refused) = scenario.plan(&scenario.variants[0]) {
        panic!("an import cannot be planned: {}", refused.diagnostics[0]);
    }
    crate::everything(imported.files);
}
