//! Converts spans of bytes into places as the editor counts them, which is in UTF-16 units.

use std::cell::RefCell;
use std::rc::Rc;

use planground_lang::{self as lang, FileId, Files, Sources, Span};
use rustc_hash::FxHashMap;

use crate::wire::{Diagnostic, Place, RelatedPlace, Severity};

/// Finds the places of the spans in one set of sources.
pub struct Locator {
    sources: Rc<Sources>,
    /// The files exactly as the editor has them.
    files: Rc<dyn Files>,
    /// A file is indexed when a span in it is first located.
    indices: RefCell<FxHashMap<FileId, FileIndex>>,
}

impl Locator {
    pub fn new(sources: Rc<Sources>, files: Rc<dyn Files>) -> Self {
        Self {
            sources,
            files,
            indices: RefCell::default(),
        }
    }

    pub fn place(&self, span: Span) -> Place {
        let mut indices = self.indices.borrow_mut();
        let index = indices
            .entry(span.file)
            .or_insert_with(|| FileIndex::new(&self.sources, &*self.files, span.file));

        let line_starts = &index.line_starts;
        let line = line_starts.partition_point(|start| *start <= span.start);
        let from = index.utf16_offset(span.start);
        Place {
            file: self.sources.name(span.file).to_string(),
            from,
            to: index.utf16_offset(span.end),
            line: line as u32,
            column: from - index.utf16_offset(line_starts[line - 1]) + 1,
        }
    }

    /// The place of something that may not be written in any of the user's files.
    pub fn place_of(&self, span: Option<Span>) -> Option<Place> {
        span.map(|span| self.place(span))
    }

    pub fn diagnostic(&self, diagnostic: &lang::Diagnostic) -> Diagnostic {
        let severity = if diagnostic.is_error() {
            Severity::Error
        } else {
            Severity::Warning
        };
        let related_place = |(span, message): &(Span, String)| RelatedPlace {
            message: message.clone(),
            place: self.place(*span),
        };

        Diagnostic {
            severity,
            summary: diagnostic.summary.clone(),
            detail: diagnostic.detail.clone(),
            place: self.place_of(diagnostic.span),
            hints: diagnostic.hints.clone(),
            related: diagnostic.related.iter().map(related_place).collect(),
            variants: Vec::new(),
        }
    }
}

struct FileIndex {
    /// The editor counts a byte order mark as one unit, but the decoded text does not have it.
    has_byte_order_mark: bool,
    /// The byte offset of each line.
    line_starts: Vec<u32>,
    wide_characters: Vec<WideCharacter>,
}

/// A character outside ASCII, which has more bytes than UTF-16 units.
struct WideCharacter {
    /// The byte offset after it.
    end: u32,
    /// How many more bytes than units the file has up to there.
    extra_bytes: u32,
}

impl FileIndex {
    fn new(sources: &Sources, files: &dyn Files, file: FileId) -> Self {
        let bytes = files.read(&sources.name(file)).unwrap_or_default();
        let mut index = Self {
            has_byte_order_mark: bytes.starts_with("\u{feff}".as_bytes()),
            line_starts: vec![0],
            wide_characters: Vec::new(),
        };

        let mut extra_bytes = 0;
        for (start, character) in sources.text(file).char_indices() {
            let end = (start + character.len_utf8()) as u32;
            if character == '\n' {
                index.line_starts.push(end);
            } else if !character.is_ascii() {
                extra_bytes += (character.len_utf8() - character.len_utf16()) as u32;
                index
                    .wide_characters
                    .push(WideCharacter { end, extra_bytes });
            }
        }
        index
    }

    fn utf16_offset(&self, byte_offset: u32) -> u32 {
        let wide = &self.wide_characters;
        let passed = &wide[..wide.partition_point(|character| character.end <= byte_offset)];
        let extra_bytes = passed.last().map_or(0, |character| character.extra_bytes);
        u32::from(self.has_byte_order_mark) + byte_offset - extra_bytes
    }
}

pub fn utf16_length(text: &str) -> u32 {
    text.chars()
        .map(|character| character.len_utf16() as u32)
        .sum()
}

/// The byte offset for an offset in UTF-16 units, rounded up to a whole character.
pub fn byte_offset(text: &str, utf16_offset: u32) -> usize {
    let mut units = 0;
    for (start, character) in text.char_indices() {
        if units >= utf16_offset {
            return start;
        }
        units += character.len_utf16() as u32;
    }
    text.len()
}
