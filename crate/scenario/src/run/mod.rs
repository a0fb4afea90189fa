//! Opens scenarios and runs their variants, and keeps the results that the next edit may leave
//! alone.

mod cache;
mod comparing;
mod discovery;
mod failure;
mod lane;
mod planning;
mod scenario;
mod unmatched;
mod warnings;
mod watched;

use std::rc::Rc;

use planground_lang::{Diagnostic, FileId, Files, MemoryFiles, Sources};

pub use comparing::Comparison;
pub use discovery::{DATA_FOLDER, Discovery};
pub use lane::Lane;
pub use scenario::Scenario;

use crate::{Overrides, SCENARIO_FILE};
use cache::Cache;
use watched::Watched;

/// Every text of `scenario.hcl` stays among the sources. Past this many bytes of them, the engine
/// starts afresh.
const EDITED_BYTES: usize = 64 << 20;

/// Keep one across edits: plans, graphs and runs that an edit leaves alone are not made again.
#[derive(Default)]
pub struct Engine {
    session: Option<Session>,
}

/// What holds for as long as only `scenario.hcl` changes.
struct Session {
    files: Rc<Watched>,
    sources: Rc<Sources>,
    cache: Rc<Cache>,
    scenario_file: Option<FileId>,
    edited_bytes: usize,
}

/// A `scenario.hcl` or an override with errors.
pub struct Unreadable {
    /// What the spans refer to.
    pub sources: Rc<Sources>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Engine {
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Reads `scenario.hcl`, if there is one. Nothing is planned until it is asked for.
    pub fn open(
        &mut self,
        files: Rc<dyn Files>,
        overrides: &Overrides,
    ) -> Result<Scenario, Unreadable> {
        let kept = self
            .session
            .take()
            .filter(|session| session.edited_bytes < EDITED_BYTES && session.files.adopt(&files));
        let session = self
            .session
            .insert(kept.unwrap_or_else(|| Session::new(files.clone())));
        let sources = session.sources.clone();
        let scenario = (session
            .add_scenario_file(&*files)
            .map_err(|error| vec![error]))
        .and_then(|file| Scenario::read(sources.clone(), session.cache.clone(), file, overrides))
        .map_err(|diagnostics| Unreadable {
            sources,
            diagnostics,
        })?;
        session.cache.age();
        Ok(scenario)
    }
}

impl Session {
    fn new(files: Rc<dyn Files>) -> Session {
        let files = Rc::new(Watched::new(files));
        let sources = Rc::new(Sources::new(files.clone()));
        Session {
            files,
            sources,
            cache: Rc::default(),
            scenario_file: None,
            edited_bytes: 0,
        }
    }

    /// Reads past the watched files, since a change to this one is no reason to plan again.
    fn add_scenario_file(&mut self, files: &dyn Files) -> Result<Option<FileId>, Diagnostic> {
        let Some(bytes) = files.read(SCENARIO_FILE) else {
            return Ok(None);
        };
        let alone = Sources::new(Rc::new(MemoryFiles::from_iter([(SCENARIO_FILE, bytes)])));
        let text = alone.text(alone.load(SCENARIO_FILE)?);
        if self
            .scenario_file
            .is_none_or(|file| self.sources.text(file) != text)
        {
            self.edited_bytes += text.len();
            self.scenario_file = Some(self.sources.add(SCENARIO_FILE, text));
        }
        Ok(self.scenario_file)
    }
}
