//! Builds the options that the editor lists.

use super::sketch::Sketch;
use crate::wire::{Completion, CompletionKind};

pub struct Suggestions {
    /// The byte offset at which the text to be replaced starts.
    pub from: usize,
    pub options: Vec<Completion>,
}

impl Suggestions {
    /// Suggests names for the start of a line, except for the attributes that its block has
    /// already.
    pub fn of_names(sketch: &Sketch, mut options: Vec<Completion>) -> Suggestions {
        options.retain(|option| sketch.open_block().attribute(&option.label).is_none());
        Suggestions {
            from: sketch.word_start(),
            options,
        }
    }
}

pub fn option(kind: CompletionKind, label: &str, detail: &str) -> Completion {
    Completion {
        label: label.to_owned(),
        kind,
        detail: detail.replace('`', ""),
        snippet: None,
    }
}

pub fn setting(name: &str, detail: &str) -> Completion {
    Completion {
        snippet: Some(format!("{name} = ${{}}")),
        ..option(CompletionKind::Setting, name, detail)
    }
}

/// The cursor goes into the block's first label, or into its body if it has no labels.
pub fn block(name: &str, label_count: usize, detail: &str) -> Completion {
    let (labels, body) = match label_count {
        0 => ("", "${}"),
        1 => (r#" "${}""#, ""),
        _ => (r#" "${}" """#, ""),
    };
    Completion {
        snippet: Some(format!("{name}{labels} {{\n\t{body}\n}}")),
        ..option(CompletionKind::Block, name, detail)
    }
}
