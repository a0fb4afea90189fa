//! Spans of bytes as an editor counts them: in UTF-16 units.

use std::cell::RefCell;
use std::rc::Rc;

use planground_lang::{self as lang, FileId, Files, Sources, Span};
use rustc_hash::FxHashMap;

use crate::wire::{Diagnostic, Place, RelatedPlace, Severity};

pub fn utf16_length(text: &str) -> u32 {
    text.chars()
        .map(|character| character.len_utf16() as u32)
        .sum()
}

/// The byte at which a count of UTF-16 units ends, rounded up to a whole character.
pub fn byte_offset(text: &str, units: u32) -> usize {
    let mut passed = 0;
    for (at, character) in text.char_indices() {
        if passed >= units {
            return at;
        }
        passed += character.len_utf16() as u32;
    }
    text.len()
}

struct FileIndex {
    /// 1 if the file starts with a byte order mark, which its decoded text lacks.
    mark: u32,
    line_starts: Vec<u32>,
    /// After each character outside ASCII: the byte offset, and by how much it exceeds the count of
    /// units.
    excess: Vec<(u32, u32)>,
}

impl FileIndex {
    fn new(sources: &Sources, given: &dyn Files, file: FileId) -> Self {
        let has_mark = given
            .read(&sources.name(file))
            .is_some_and(|b| b.starts_with("\u{feff}".as_bytes()));
        let mut index = Self {
            mark: has_mark.into(),
            line_starts: vec![0],
            excess: Vec::new(),
        };
        let mut excess = 0;
        for (at, character) in sources.text(file).char_indices() {
            let end = (at + character.len_utf8()) as u32;
            if character == '\n' {
                index.line_starts.push(end);
            } else if !character.is_ascii() {
                excess += (character.len_utf8() - character.len_utf16()) as u32;
                index.excess.push((end, excess));
            }
        }
        index
    }

    fn units(&self, offset: u32) -> u32 {
        let passed = &self.excess[..self.excess.partition_point(|(end, _)| *end <= offset)];
        self.mark + offset - passed.last().map_or(0, |(_, excess)| *excess)
    }
}

/// Turns the spans of one set of sources into places.
pub struct Places {
    sources: Rc<Sources>,
    given: Rc<dyn Files>,
    files: RefCell<FxHashMap<FileId, FileIndex>>,
}

impl Places {
    pub fn new(sources: Rc<Sources>, given: Rc<dyn Files>) -> Self {
        Self {
            sources,
            given,
            files: RefCell::default(),
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn of(&self, span: Span) -> Place {
        let mut files = self.files.borrow_mut();
        let index = files
            .entry(span.file)
            .or_insert_with(|| FileIndex::new(&self.sources, &*self.given, span.file));
        let line = index
            .line_starts
            .partition_point(|start| *start <= span.start);
        let from = index.units(span.start);
        Place {
            file: self.sources.name(span.file).to_string(),
            from,
            to: index.units(span.end),
            line: line as u32,
            column: from - index.units(index.line_starts[line - 1]) + 1,
        }
    }

    pub fn diagnostic(&self, diagnostic: &lang::Diagnostic) -> Diagnostic {
        let related = |(span, message): &(Span, String)| RelatedPlace {
            message: message.clone(),
            place: self.of(*span),
        };
        Diagnostic {
            severity: if diagnostic.is_error() {
                Severity::Error
            } else {
                Severity::Warning
            },
            summary: diagnostic.summary.clone(),
            detail: diagnostic.detail.clone(),
            place: diagnostic.span.map(|span| self.of(span)),
            hints: diagnostic.hints.clone(),
            related: diagnostic.related.iter().map(related).collect(),
            variants: Vec::new(),
        }
    }
}
