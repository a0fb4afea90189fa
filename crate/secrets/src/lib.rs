//! Finds the secrets in a scenario's files.
//!
//! The search reads the files and evaluates nothing, so it also covers branches that no variant
//! takes and files that have errors. It has four parts: [`meaning`] follows values back from the
//! places that need secrets, [`unparsed`] covers text with syntax errors, [`state`] reads state
//! files, and [`appearance`] looks at all text.

mod appearance;
mod findings;
mod mask;
mod meaning;
mod program;
mod reason;
mod sinks;
pub mod state;
mod unparsed;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use planground_lang::{Files, MemoryFiles, Sources};
use rustc_hash::FxHashSet;

pub use mask::{Mask, MaskedLine};
pub use reason::Reason;

use findings::Findings;
use program::{Program, Role};
use sinks::Index;
use state::StateFile;

/// How every stand-in for text starts. Such text is never a secret, so sharing a link again changes
/// nothing.
pub const STAND_IN: &str = "stand-in-";

/// How a stand-in ends that has to meet rules for passwords.
pub const STRONG_ENDING: &str = "-Ab1!Cd2!Ef3";

/// How the planner starts the name of a text that `--var` or the environment gives to a variable.
const VALUE_OF_FLAG: &str = "<value for var.";

/// One secret value, with every place that holds it.
#[derive(Clone, Debug)]
pub struct Secret {
    pub text: Rc<str>,
    pub reason: Reason,
    /// At least one. The first is where the search met the value.
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: Rc<str>,
    /// Both count from 1.
    pub line: u32,
    pub column: u32,
    /// Bytes of the file's decoded text.
    pub range: Range<usize>,
    pub spelling: Spelling,
}

/// How the value is written at a place, and so how another value must be written there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// A whole string of HCL, with its quotes, or a heredoc.
    Hcl,
    /// A whole string of JSON, with its quotes.
    Json,
    /// A number, or a stretch of some longer text.
    Bare,
    /// All of a file.
    File,
}

/// What the search found.
pub struct Secrets {
    /// In the order of their files and lines, with what only states hold last.
    pub all: Vec<Secret>,
    /// The text of each file that was searched, which the places refer to.
    pub texts: BTreeMap<Rc<str>, Rc<str>>,
    pub states: Vec<StateFile>,
    /// Every attribute name that some expression takes from a value.
    pub attribute_names: FxHashSet<Rc<str>>,
    /// The variables of root modules that hold a secret, or part of one, whatever value they are
    /// given.
    pub variables: FxHashSet<Rc<str>>,
}

impl Secrets {
    /// Searches the files at `paths`. The sources of a run of those files tell which files its
    /// functions read.
    pub fn find(files: Rc<dyn Files>, paths: &[String], run: &Sources) -> Secrets {
        Secrets::search(Program::load(files).with_files(paths), paths, run)
    }

    /// Searches the texts that a run has loaded.
    pub fn of_run(sources: &Sources) -> Secrets {
        // Of several texts with one name, the last is the one in force.
        let texts = sources
            .file_ids()
            .map(|file| (sources.name(file), sources.text(file).as_bytes().to_vec()));
        let files = Rc::new(MemoryFiles::from_iter(texts));
        let paths: Vec<String> = files.iter().map(|(path, _)| path.to_owned()).collect();
        let mut program = Program::load(files.clone()).with_files(&paths);

        // A flag can name any file as a variable file, so each that has no other purpose is taken
        // for one.
        let templates: FxHashSet<String> = sources
            .paths_read_by_calls()
            .into_iter()
            .map(|(_, path)| path)
            .collect();
        for (path, contents) in files.iter() {
            let text = planground_lang::decode(contents);
            let is_engine_data = ["\"lineage\"", "\"instances\"", "\"Modules\""]
                .iter()
                .any(|mark| text.contains(mark));
            let has_purpose =
                is_engine_data || templates.contains(path) || path.starts_with(VALUE_OF_FLAG);
            if !has_purpose && program.role_of(path) == Role::Other {
                program.load_variable_file(path);
            }
        }
        Secrets::search(program, &paths, sources)
    }

    fn search(program: Program, paths: &[String], run: &Sources) -> Secrets {
        let mut findings = Findings::new(&program.sources, paths);
        let attribute_names = program.attribute_names();
        let flow = meaning::search(
            &program,
            &Index::new(&program),
            &attribute_names,
            run,
            &mut findings,
        );

        let states = paths
            .iter()
            .filter_map(|path| StateFile::read(&program, path, &mut findings));
        let states: Vec<StateFile> = states.collect();
        for state in &states {
            state.search(&flow, &mut findings);
        }

        for (path, text) in findings.texts() {
            if !states.iter().any(|state| state.path == path) {
                let role = program.role_of(&path);
                appearance::search(&text, role, &mut |range, reason| {
                    findings.add_stretch(&path, range, reason)
                });
            }
        }

        let (all, texts) = findings.finish();
        Secrets {
            all,
            texts,
            states,
            attribute_names,
            variables: flow.root_variables,
        }
    }
}

/// The files that a scenario's root refers to, as far as its text tells. A scenario with errors
/// reads fewer.
pub fn referred_paths(files: Rc<dyn Files>) -> Vec<String> {
    Program::load(files).referred_paths()
}

/// Whether some part of a text looks like a credential.
pub fn looks_secret(text: &str) -> bool {
    let mut is_found = false;
    appearance::search(text, Role::Other, &mut |_, _| is_found = true);
    is_found
}

/// Whether a text is a stand-in from an earlier link.
pub fn is_stand_in(text: &str) -> bool {
    let rest = text
        .strip_prefix(STAND_IN)
        .map(|rest| rest.trim_end_matches(STRONG_ENDING));
    rest.is_some_and(|rest| {
        rest.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'-')
    })
}

impl Secret {
    /// Whether this is no single value, but all that a state holds and the run does not need.
    pub fn is_rest_of_state(&self) -> bool {
        self.reason == Reason::RestOfState
    }

    /// Where it is, for people: `FILE:LINE`, or only the file if it is all of that.
    pub fn location(&self) -> String {
        let Place {
            file,
            line,
            spelling,
            ..
        } = &self.places[0];
        if *spelling == Spelling::File {
            file.to_string()
        } else {
            format!("{file}:{line}")
        }
    }

    /// Where it is, as `FILE:LINE:COLUMN`. [`Secret::is_named_by`] accepts this for no other
    /// secret.
    pub fn id(&self) -> String {
        let Place {
            file, line, column, ..
        } = &self.places[0];
        format!("{file}:{line}:{column}")
    }

    /// Whether `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN` names a place that holds it.
    pub fn is_named_by(&self, name: &str) -> bool {
        let is_at =
            |Place { file, line, .. }: &Place| **file == *name || format!("{file}:{line}") == name;
        self.id() == name || self.places.iter().any(is_at)
    }
}
