//! From a path or a link on the command line to an open scenario.

use std::fs::File;
use std::io;
use std::path::Path;
use std::rc::Rc;

use planground_lang::{self as lang, Diagnostic, Entry, Files, MemoryFiles};
pub use planground_link::OUTSIDE;
use planground_link::{self as link, Shared, portable_files};
use planground_report::{Styled, diagnostics_text};
use planground_scenario::{Comparison, Engine, Overrides, Refused, Scenario, Unreadable, Variant};

use crate::disk::{Disk, cannot, read_limited};
use crate::failure::Failure;
use crate::terminal::Terminal;

/// A scenario's files, and those that flags name.
pub struct Source {
    place: Place,
    included: MemoryFiles,
}

enum Place {
    Folder(Disk),
    /// A link sees no file but its own.
    Link(Shared),
}

impl Source {
    /// With `is_isolated`, a folder is read without what Terraform would pick up in and around it.
    pub fn locate(path: &Path, is_isolated: bool) -> Result<Self, Diagnostic> {
        let place = if path.is_dir() {
            Place::Folder(
                Disk::new(path, is_isolated).map_err(|error| cannot("open", path, &error))?,
            )
        } else {
            Place::Link(read_link(path)?)
        };
        Ok(Self {
            place,
            included: MemoryFiles::new(),
        })
    }

    pub fn link(&self) -> Option<&Shared> {
        if let Place::Link(shared) = &self.place {
            Some(shared)
        } else {
            None
        }
    }

    /// Takes in a file that a flag names, from the working folder or else the scenario's. Gives the
    /// engine's name for it.
    pub fn include(&mut self, path: &Path) -> Result<String, Diagnostic> {
        let bytes = match File::open(path).and_then(read_limited) {
            Ok(bytes) => bytes,
            Err(error) => {
                let own = path.to_str().filter(|name| {
                    error.kind() == io::ErrorKind::NotFound && self.read(name).is_some()
                });
                return own
                    .map(str::to_owned)
                    .ok_or_else(|| cannot("read", path, &error));
            }
        };
        let nearby = if let Place::Folder(disk) = &self.place {
            disk.name_of(path)
        } else {
            None
        };
        let name = nearby.unwrap_or_else(|| {
            let number = self.included.iter().count() + 1;
            format!(
                "{OUTSIDE}{number})/{}",
                path.file_name().unwrap_or_default().to_string_lossy()
            )
        });
        self.included.insert(&name, bytes);
        Ok(name)
    }

    /// The scenario is never freed: the process ends with the command, and freeing a large plan
    /// would only delay that.
    pub fn open(self, overrides: Overrides) -> Result<&'static Opened, Failure> {
        let overrides = match &self.place {
            Place::Folder(disk) => Overrides {
                environment: disk.environment(),
                ..overrides
            },
            Place::Link(shared) => Overrides {
                profiles: Some(shared.profiles),
                ..overrides
            },
        };
        let source = Rc::new(self);
        match Engine::new().open(source.clone(), &overrides) {
            Ok(scenario) => Ok(Box::leak(Box::new(Opened {
                scenario,
                source,
                overrides,
            }))),
            Err(Unreadable {
                sources,
                diagnostics,
            }) => Err(Failure {
                diagnostics,
                sources,
            }),
        }
    }

    fn own_files(&self) -> &dyn Files {
        match &self.place {
            Place::Folder(disk) => disk,
            Place::Link(shared) => &shared.files,
        }
    }
}

impl Files for Source {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.included
            .read(path)
            .or_else(|| self.own_files().read(path))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.own_files().list(folder)
    }
}

/// Reads a link that is given as such, in a file, or as `-` for standard input.
pub fn read_link(argument: &Path) -> Result<Shared, Diagnostic> {
    let written = argument.to_string_lossy();
    let bytes = if written == "-" {
        read_limited(io::stdin())
    } else if !argument.exists() && (link::is_link(&written) || written.contains("://")) {
        return link::decode(&written);
    } else {
        File::open(argument).and_then(read_limited)
    };
    let text = lang::decode(&bytes.map_err(|error| cannot("open", argument, &error))?);
    if link::is_link(&text) || written == "-" {
        return link::decode(&text);
    }
    let detail = format!(
        "A scenario is a folder, a link or a .{} file.",
        link::FILE_EXTENSION
    );
    Err(
        Diagnostic::error(format!("{written} is not a scenario"), detail)
            .hint("For a configuration, name the folder that holds it."),
    )
}

/// A scenario that has been read.
pub struct Opened {
    pub scenario: Scenario,
    pub source: Rc<Source>,
    pub overrides: Overrides,
}

impl Opened {
    /// The variant of this name, or else the first.
    pub fn variant(&self, name: Option<&str>) -> Result<&Variant, Failure> {
        self.scenario
            .variant(name)
            .map_err(|error| self.fail(vec![error]))
    }

    /// The result of a stage, unless it was refused or rests on a file that could not be read.
    pub fn accept<T>(&self, stage: Result<T, Refused>) -> Result<T, Failure> {
        match (&self.source.place, stage) {
            (Place::Folder(disk), _) if !disk.faults().is_empty() => Err(self.fail(disk.faults())),
            (_, stage) => stage.map_err(|refused| self.fail(refused.diagnostics)),
        }
    }

    /// Runs the variants of these names, or else all. A refused one is a result, unless none could
    /// even be read.
    pub fn compare(&self, names: &[String]) -> Result<Comparison, Failure> {
        let comparison = if names.is_empty() {
            self.scenario.compare()
        } else {
            let variants: Vec<_> = names
                .iter()
                .map(|name| self.variant(Some(name)))
                .collect::<Result<_, _>>()?;
            self.scenario.compare_these(&variants, &mut |_, _| {})
        };
        self.accept(comparison.unreadable().cloned().map_or(Ok(()), Err))?;
        Ok(comparison)
    }

    /// The files that the run reads, made to give the same run with no flags and no environment.
    pub fn portable_files(&self) -> Result<MemoryFiles, Failure> {
        let files = portable_files(&self.scenario, &*self.source, &self.overrides);
        self.accept(Ok(()))?;
        files.map_err(|diagnostics| self.fail(diagnostics))
    }

    pub fn fail(&self, diagnostics: Vec<Diagnostic>) -> Failure {
        Failure {
            diagnostics,
            sources: self.scenario.sources.clone(),
        }
    }

    /// Shows diagnostics that do not stop the command, each once.
    pub fn remark<'a>(
        &self,
        terminal: &Terminal,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) {
        let mut seen = std::collections::HashSet::new();
        let distinct: Vec<Diagnostic> = diagnostics
            .into_iter()
            .filter(|it| seen.insert(*it))
            .cloned()
            .collect();
        if !distinct.is_empty() {
            let text = diagnostics_text(&distinct, &self.scenario.sources);
            terminal.remark(Styled::default().plain('\n').append(&text));
        }
    }
}
