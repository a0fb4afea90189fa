//! Why a command could not do its work.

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

/// For a diagnostic that has no place in a file.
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
            terminal.print_json(
                &json!({"diagnostics": DiagnosticJson::all(&self.diagnostics, &self.sources)}),
            );
        } else {
            terminal.remark(&self.text());
        }
    }
}
