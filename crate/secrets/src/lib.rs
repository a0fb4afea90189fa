//! Finds the secrets in a scenario's files.
//!
//! The search reads the files and evaluates nothing, so it also covers branches that no variant
//! takes, and files that have errors. It works in these steps:
//!
//! 1. `program` parses the files, and `unparsed` reads the lines that have syntax errors.
//! 2. `index` lists the expressions, and notes the *sinks*: those whose values must stay secret.
//! 3. `flow` follows each sink's value backwards, to the text that it is made from.
//! 4. `state` searches the state files.
//! 5. `appearance` looks through all other text for anything that looks like a credential.
//! 6. `findings` adds the copies of what was found, and groups everything by value.

mod appearance;
mod assignments;
mod findings;
mod flow;
mod index;
mod mask;
mod matcher;
mod parsed_file;
mod program;
mod reason;
mod secret;
pub mod state;
mod unparsed;

use std::collections::BTreeMap;
use std::rc::Rc;

use index_vec::IndexVec;
use planground_lang::{Files, MemoryFiles, Sources};
use planground_lesson::LESSON_FILE;
use rustc_hash::FxHashSet;

pub use mask::{Mask, MaskedLine};
pub use reason::Reason;
pub use secret::{Occurrence, STAND_IN, STRONG_ENDING, Secret, SecretId, Spelling, is_stand_in};

use findings::Findings;
use index::Index;
use parsed_file::Role;
use program::Program;
use state::StateFile;

/// The planner gives the text of a `--var` flag or a `TF_VAR_` variable a name that starts so.
const FLAG_VALUE_PREFIX: &str = "<value for var.";

/// What the search found.
pub struct Secrets {
    /// The secrets in the order of their files and lines. Those that only a state has come last.
    pub all: IndexVec<SecretId, Secret>,
    /// The decoded text of each file that was searched. The occurrences refer to these texts.
    pub texts: BTreeMap<Rc<str>, Rc<str>>,
    pub states: Vec<StateFile>,
    /// The name of every attribute that some expression reads from a value.
    pub attribute_names: FxHashSet<Rc<str>>,
    /// The variables of root modules whose value is a secret or contains one, whatever value they
    /// are given.
    pub variables: FxHashSet<Rc<str>>,
}

impl Secrets {
    /// Searches the files at `paths`. `run` holds the sources of a run of those files, which know
    /// which file each call of a function such as `file` has read.
    pub fn find(files: Rc<dyn Files>, paths: &[String], run: &Sources) -> Secrets {
        Secrets::search(Program::load(files).with_files(paths), paths, run)
    }

    /// Searches the texts that a run has loaded.
    pub fn of_run(sources: &Sources) -> Secrets {
        // If several texts have the same name, the run uses the last one, and so does this.
        let texts = sources
            .file_ids()
            .map(|file| (sources.name(file), sources.text(file).as_bytes().to_vec()));
        let files = Rc::new(MemoryFiles::from_iter(texts));
        let paths: Vec<String> = files.iter().map(|(path, _)| path.to_owned()).collect();
        let mut program = Program::load(files.clone()).with_files(&paths);

        // `--var-file` can name any file, so every file that has no other purpose is taken to be a
        // variable file.
        let read_by_functions: FxHashSet<String> = sources
            .paths_read_by_calls()
            .into_iter()
            .map(|(_, path)| path)
            .collect();
        for (path, contents) in files.iter() {
            let has_purpose = is_generated_json(&planground_lang::decode(contents))
                || read_by_functions.contains(path)
                || path == LESSON_FILE
                || path.starts_with(FLAG_VALUE_PREFIX);
            if !has_purpose && program.role_of(path) == Role::Other {
                program.load_variable_file(path);
            }
        }

        Secrets::search(program, &paths, sources)
    }

    fn search(program: Program, paths: &[String], run: &Sources) -> Secrets {
        let program = program.with_schemas_of(run);
        let mut findings = Findings::new(&program.sources, paths);
        let attribute_names = program.attribute_names();
        let index = Index::new(&program);
        let flow = flow::search(&program, &index, &attribute_names, run, &mut findings);

        let states: Vec<StateFile> = paths
            .iter()
            .filter_map(|path| StateFile::read(&program, path, &mut findings))
            .collect();
        for state in &states {
            state.search(&flow, &mut findings);
        }

        for (path, text) in findings.text_files() {
            if states.iter().any(|state| state.path == path) {
                continue;
            }
            for (range, reason) in appearance::search(&text, program.role_of(&path)) {
                findings.add_bare(&path, range, &reason);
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

/// The files that a scenario refers to, as far as its text tells. A run that stops at an error
/// reads only some of them.
pub fn referred_paths(files: Rc<dyn Files>) -> Vec<String> {
    Program::load(files).referred_paths()
}

/// Whether some part of a text looks like a credential.
pub fn looks_secret(text: &str) -> bool {
    !appearance::search(text, Role::Other).is_empty()
}

/// Whether a text is a state, an imported plan, or Terraform's list of installed modules.
fn is_generated_json(text: &str) -> bool {
    ["\"lineage\"", "\"instances\"", "\"Modules\""]
        .iter()
        .any(|key| text.contains(key))
}
