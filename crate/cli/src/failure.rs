//! Why a command could not do its work.

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use planground_lang::{Diagnostic, MemoryFiles, Sources};
use planground_report::{DiagnosticJson, Styled, diagnostics_text};
use serde_json::json;

use crate::terminal::Terminal;

pub type CommandResult = Result<ExitCode, Failure>;

/// Errors in the input, and any warnings that came with them.
pub struct Failure {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Rc<Sources>,
}

/// A failure that points at no file, and so needs no source text.
impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostics: vec![diagnostic],
            sources: Rc::new(Sources::new(Rc::new(MemoryFiles::new()))),
        }
    }
}

impl Failure {
    pub fn text(&self) -> Styled {
        diagnostics_text(&self.diagnostics, &self.sources)
    }

    pub fn report(&self, terminal: &Terminal) {
        if terminal.json {
            let diagnostics = DiagnosticJson::all(&self.diagnostics, &self.sources);
            terminal.print_json(&json!({"diagnostics": diagnostics}));
        } else {
            terminal.remark(&self.text());
        }
    }
}

/// An error such as "Cannot read main.tf", with the operating system's reason as its detail.
pub fn cannot(verb: &str, path: impl AsRef<Path>, error: &io::Error) -> Diagnostic {
    let reason = error.to_string();
    let reason = reason.split(" (os error").next().unwrap_or_default();
    Diagnostic::error(
        format!("Cannot {verb} {}", path.as_ref().display()),
        format!("{reason}."),
    )
}
