//! A copy of one variant to experiment on.
//!
//! An experiment is an edit of `scenario.hcl`, as a control would make it, so its result can be
//! kept as it was run.

use std::cell::RefCell;
use std::rc::Rc;

use planground_lang::{Diagnostic, Entry, Files, decode};
use planground_scenario::Lane;
use planground_scenario::edit::{self, BlockName, Edit, InForce, SettingValue};
use planground_scenario::words::first_error;
use planground_scenario::{Engine, Overrides, Prepared, Refused, SCENARIO_FILE, Scenario, Variant};

use crate::script::Script;

/// One variant of a scenario, open for sweeps and advice.
pub struct Study {
    /// The variant that is studied.
    pub name: String,
    engine: RefCell<Engine>,
    files: Rc<dyn Files>,
    overrides: Overrides,
    /// `scenario.hcl` with the copy in it.
    text: String,
    scenario: Scenario,
    /// The run of the copy alone.
    pub(crate) lane: Lane,
}

/// The scenario with an edited copy of the variant, which is its last.
pub(crate) struct Trial {
    pub scenario: Scenario,
    pub text: String,
    pub name: String,
}

/// Files of which one has another text.
struct Changed {
    files: Rc<dyn Files>,
    path: Rc<str>,
    text: String,
}

impl Files for Changed {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        if *path == *self.path {
            Some(self.text.clone().into_bytes())
        } else {
            self.files.read(path)
        }
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.files.list(folder)
    }
}

impl Trial {
    fn open(
        engine: &mut Engine,
        files: &Rc<dyn Files>,
        flags: &Overrides,
        text: String,
    ) -> Result<Trial, Diagnostic> {
        let files = Rc::new(Changed {
            files: files.clone(),
            path: SCENARIO_FILE.into(),
            text: text.clone(),
        });
        let scenario = engine
            .open(files, flags)
            .map_err(|unreadable| invalid(first_error(&unreadable.diagnostics)))?;
        let name = scenario.variants[scenario.variants.len() - 1]
            .name
            .to_string();
        Ok(Trial {
            scenario,
            text,
            name,
        })
    }

    pub fn variant(&self) -> &Variant {
        &self.scenario.variants[self.scenario.variants.len() - 1]
    }

    pub fn prepared(&self) -> Result<Rc<Prepared>, Refused> {
        self.scenario.prepare(self.variant())
    }
}

impl Study {
    /// Studies the variant of this name, or else the first that is simulated. Errors have no span.
    pub fn open(
        files: Rc<dyn Files>,
        overrides: &Overrides,
        variant: Option<&str>,
    ) -> Result<Study, Diagnostic> {
        let mut engine = Engine::new();
        let text = decode(&files.read(SCENARIO_FILE).unwrap_or_default());
        let original = Trial::open(&mut engine, &files, overrides, text)?;
        let name = original
            .scenario
            .simulated_variant(variant)?
            .name
            .to_string();

        let copy = free_name(&original.scenario, "trial");
        let mut edits = vec![Edit::AddVariant {
            name: copy.clone(),
            copy: Some(name.clone()),
        }];
        // As a flag it would win over every experiment.
        edits.extend(overrides.parallelism.map(|parallelism| Edit::Set {
            path: vec![BlockName::new("variant", Some(&copy))],
            name: "parallelism".to_owned(),
            value: SettingValue::Number(parallelism.into()),
        }));
        let overrides = Overrides {
            parallelism: None,
            ..overrides.clone()
        };
        let text = edit::apply(&original.text, &edits, None)
            .map_err(invalid)?
            .text;
        let trial = Trial::open(&mut engine, &files, &overrides, text)?;
        let lane = trial.scenario.run(trial.variant());
        if lane.planned.is_none() {
            return Err(Diagnostic::error(
                "The variant has no plan",
                first_error(&lane.diagnostics),
            ));
        }
        Ok(Study {
            name,
            engine: RefCell::new(engine),
            files,
            overrides,
            text: trial.text,
            scenario: trial.scenario,
            lane,
        })
    }

    pub fn seed(&self) -> u64 {
        self.scenario().seed
    }

    /// See [`Script::despite_warnings`].
    pub fn script_despite_warnings(&self) -> Result<Script, Refused> {
        Script::despite_warnings(
            &self.scenario,
            &Variant {
                name: self.name.as_str().into(),
                ..self.variant().clone()
            },
        )
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub(crate) fn in_force(&self) -> InForce<'_> {
        InForce {
            scenario: &self.scenario,
            lanes: std::slice::from_ref(&self.lane),
        }
    }

    /// The copy, before any experiment.
    pub(crate) fn variant(&self) -> &Variant {
        &self.lane.variant
    }

    pub(super) fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    /// Sets something in the copy, or in one of its blocks.
    pub(crate) fn set(&self, block: Option<BlockName>, name: &str, value: SettingValue) -> Edit {
        let path = [BlockName::new("variant", Some(&self.variant().name))]
            .into_iter()
            .chain(block)
            .collect();
        Edit::Set {
            path,
            name: name.to_owned(),
            value,
        }
    }

    /// Edits the copy, and gives it this name or one like it.
    pub(crate) fn trial(&self, mut edits: Vec<Edit>, name: &str) -> Result<Trial, Diagnostic> {
        edits.push(Edit::RenameVariant {
            name: self.variant().name.to_string(),
            to: free_name(self.scenario(), name),
        });
        let text = edit::apply(&self.text, &edits, Some(self.in_force()))
            .map_err(invalid)?
            .text;
        Trial::open(
            &mut self.engine.borrow_mut(),
            &self.files,
            &self.overrides,
            text,
        )
    }

    /// The same trial with another text for one file of the configuration.
    pub(crate) fn with_file(
        &self,
        trial: &Trial,
        path: Rc<str>,
        text: String,
    ) -> Result<Trial, Diagnostic> {
        let files: Rc<dyn Files> = Rc::new(Changed {
            files: self.files.clone(),
            path,
            text,
        });
        Trial::open(
            &mut Engine::new(),
            &files,
            &self.overrides,
            trial.text.clone(),
        )
    }
}

fn free_name(scenario: &Scenario, wanted: &str) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while scenario
        .variants
        .iter()
        .any(|variant| *variant.name == name)
    {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name
}

fn invalid(detail: String) -> Diagnostic {
    Diagnostic::error("Invalid setting", detail)
}
