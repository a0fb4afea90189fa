//! Suggests what could be typed at the editor's cursor.

mod catalog;
mod configuration;
mod module;
mod options;
mod scenario;
mod sketch;

use planground_lang::{Files, path};
use planground_scenario::SCENARIO_FILE;

use crate::view::{byte_offset, utf16_length};
use crate::wire::{Completions, Picture};
use options::Suggestions;
use sketch::{Position, Sketch};

pub use catalog::replacement_marks;

/// `picture` is that of the last good run, which knows the resources of every module. `offset`
/// counts UTF-16 units.
pub fn complete(
    files: &dyn Files,
    picture: Option<&Picture>,
    file: &str,
    text: &str,
    offset: u32,
) -> Completions {
    let file = path::normalize(file);
    let before_cursor = &text[..byte_offset(text, offset)];
    let sketch = Sketch::of(before_cursor);

    let suggestions = if file == SCENARIO_FILE {
        scenario::suggest(files, picture, &sketch)
    } else if module::is_configuration_file(&file) {
        configuration::suggest(files, &file, text, &sketch)
    } else if file.ends_with(".tfvars") && sketch.position == Position::Name {
        Some(Suggestions {
            from: sketch.word_start(),
            options: module::variables(files, &path::parent(&file)),
        })
    } else {
        None
    };

    match suggestions.filter(|suggestions| !suggestions.options.is_empty()) {
        Some(Suggestions { from, options }) => Completions {
            from: utf16_length(&text[..from]),
            options,
        },
        None => Completions {
            from: utf16_length(before_cursor),
            options: Vec::new(),
        },
    }
}
