//! Collects the places that the searches report, and groups them by value.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use planground_lang::{Sources, Span, Value, decode};
use rustc_hash::FxHashMap;

use crate::{Place, Reason, Secret, Spelling, is_stand_in};

/// A shorter secret is not looked for within other text, where it would match by chance.
const SHORTEST_DISTINCTIVE: usize = 8;

/// Numbers with fewer digits are mostly counts and ports.
const SHORTEST_SECRET_NUMBER: usize = 6;

pub(super) struct Findings<'a> {
    sources: &'a Sources,
    texts: BTreeMap<Rc<str>, Rc<str>>,
    found: Vec<Finding>,
}

struct Finding {
    file: Rc<str>,
    range: Range<usize>,
    spelling: Spelling,
    text: Rc<str>,
    reason: Reason,
    /// A stretch of a template, such as `;User=`, is replaced where it stands but nowhere else.
    is_whole_value: bool,
}

impl<'a> Findings<'a> {
    /// Only findings in the files at `paths` are kept.
    pub fn new(sources: &'a Sources, paths: &[String]) -> Self {
        let text_of = |path: &str| match sources.load(path) {
            Ok(file) => Some(sources.text(file)),
            // A file that is too large to run, or is not valid text, may still hold readable
            // secrets.
            Err(_) => sources
                .files()
                .read(path)
                .map(|bytes| decode(&bytes).into()),
        };
        let texts = paths
            .iter()
            .filter_map(|path| Some((path.as_str().into(), text_of(path)?)))
            .collect();
        Findings {
            sources,
            texts,
            found: Vec::new(),
        }
    }

    /// The files that hold text. Replacing part of an archive or a picture would only break it.
    pub fn texts(&self) -> Vec<(Rc<str>, Rc<str>)> {
        let readable = self.texts.iter().filter(|(_, text)| !text.contains('\0'));
        readable
            .map(|(path, text)| (path.clone(), text.clone()))
            .collect()
    }

    pub fn text(&self, path: &str) -> Option<Rc<str>> {
        self.texts.get(path).cloned()
    }

    /// Adds a literal of HCL or JSON: a string, a number, or a stretch of a template.
    pub fn add_literal(&mut self, span: Span, value: &Value, reason: &Reason) {
        let (file, source) = (self.sources.name(span.file), self.sources.text(span.file));
        let written = &source[span.range()];
        let Some(text) = value.as_rc_str() else {
            let is_long = written.len() >= SHORTEST_SECRET_NUMBER;
            if value.as_f64().is_some() && (is_long || reason.covers_small_numbers()) {
                self.add_stretch(&file, span.range(), reason.clone());
            }
            return;
        };

        // A stretch of a template can start with the same characters as a whole string, but then
        // its value does too.
        let is_quoted =
            written.starts_with('"') && (!text.starts_with('"') || written.starts_with("\"\\"));
        let is_heredoc = written.starts_with("<<") && !text.starts_with("<<");
        if is_quoted || is_heredoc {
            let spelling = if file.ends_with(".json") {
                Spelling::Json
            } else {
                Spelling::Hcl
            };
            let range = span.start as usize..span.start as usize + written.trim_end().len();
            self.add(Finding {
                file,
                range,
                spelling,
                text: text.clone(),
                reason: reason.clone(),
                is_whole_value: true,
            });
        } else if text.contains(char::is_alphanumeric) && !is_url_scheme(text) {
            let start = span.end as usize - written.trim_start().len();
            let (range, text) = (start..start + written.trim().len(), written.trim().into());
            let reason = reason.clone();
            self.add(Finding {
                file,
                range,
                spelling: Spelling::Bare,
                text,
                reason,
                is_whole_value: false,
            });
        }
    }

    /// Adds a string or a number of a JSON document, whatever the name of its file.
    pub fn add_json_value(&mut self, span: Span, value: &Value, reason: &Reason) {
        let Some(text) = value.as_rc_str().cloned() else {
            return self.add_literal(span, value, reason);
        };
        let (file, reason) = (self.sources.name(span.file), reason.clone());
        self.add(Finding {
            file,
            range: span.range(),
            spelling: Spelling::Json,
            text,
            reason,
            is_whole_value: true,
        });
    }

    /// Adds a value that is written as it is, without quotes or escapes.
    pub fn add_stretch(&mut self, path: &str, range: Range<usize>, reason: Reason) {
        if let Some(text) = self
            .texts
            .get(path)
            .and_then(|text| text.get(range.clone()))
            .map(Rc::from)
        {
            self.add(Finding {
                file: path.into(),
                range,
                spelling: Spelling::Bare,
                text,
                reason,
                is_whole_value: true,
            });
        }
    }

    /// Adds all that a file holds, apart from a closing line break.
    pub fn add_file(&mut self, path: &str, reason: Reason) {
        if let Some(text) = self
            .texts
            .get(path)
            .map(|text| Rc::<str>::from(text.trim_end()))
        {
            let range = 0..text.len();
            self.add(Finding {
                file: path.into(),
                range,
                spelling: Spelling::File,
                text,
                reason,
                is_whole_value: true,
            });
        }
    }

    fn add(&mut self, finding: Finding) {
        let text = finding.text.trim();
        if self.texts.contains_key(&finding.file)
            && !is_stand_in(text)
            && !matches!(text, "" | "true" | "false")
        {
            self.found.push(finding);
        }
    }

    pub fn finish(mut self) -> (Vec<Secret>, BTreeMap<Rc<str>, Rc<str>>) {
        self.drop_nested();
        let originals = self.found.len();
        self.add_copies();
        let copies = self.found.split_off(originals);
        let copies: Vec<Finding> = copies
            .into_iter()
            .filter(|copy| !self.is_covered(copy))
            .collect();

        // A value that a state shares with the configuration is listed under the configuration,
        // where it is written.
        self.found.sort_by_key(|finding| {
            matches!(finding.reason, Reason::StoredIn(_) | Reason::RestOfState)
        });
        let (mut secrets, mut positions) = (Vec::<Secret>::new(), FxHashMap::default());
        let mut lines = FxHashMap::default();
        for Finding {
            file,
            range,
            spelling,
            text,
            reason,
            ..
        } in self.found.into_iter().chain(copies)
        {
            let source = &self.texts[&file];
            let starts: &Vec<usize> = lines
                .entry(file.clone())
                .or_insert_with(|| line_starts(source));
            let line = starts.partition_point(|start| *start <= range.start);
            let column = range.start - starts[line - 1] + 1;

            let position = *positions.entry(text.clone()).or_insert_with(|| {
                secrets.push(Secret {
                    text,
                    reason,
                    places: Vec::new(),
                });
                secrets.len() - 1
            });
            secrets[position].places.push(Place {
                file,
                line: line as u32,
                column: column as u32,
                range,
                spelling,
            });
        }
        (secrets, self.texts)
    }

    /// Sorts the findings, and drops each that lies within another. The first reason for a place
    /// wins.
    fn drop_nested(&mut self) {
        self.found.sort_by(|a, b| {
            (&a.file, a.range.start, b.range.end).cmp(&(&b.file, b.range.start, a.range.end))
        });

        let mut outer: Option<(Rc<str>, usize)> = None;
        self.found.retain(|finding| {
            let is_nested = outer
                .as_ref()
                .is_some_and(|(file, end)| *file == finding.file && finding.range.end <= *end);
            if !is_nested && finding.reason != Reason::RestOfState {
                outer = Some((finding.file.clone(), finding.range.end));
            }
            !is_nested
        });
    }

    /// Whether one of the sorted findings holds all of this one.
    fn is_covered(&self, inner: &Finding) -> bool {
        let before = self.found.partition_point(|outer| {
            (&outer.file, outer.range.start) <= (&inner.file, inner.range.start)
        });
        self.found[..before].last().is_some_and(|outer| {
            outer.file == inner.file
                && inner.range.end <= outer.range.end
                && outer.reason != Reason::RestOfState
        })
    }

    /// Adds every other appearance of a distinctive secret, as in a comment, a script or a
    /// connection string.
    fn add_copies(&mut self) {
        let sure = self.found.iter().filter(|finding| {
            finding.is_whole_value
                && finding.reason.covers_copies()
                && finding.reason != Reason::RestOfState
        });
        let wanted =
            Distinctive::new(sure.map(|finding| (finding.text.clone(), finding.reason.clone())));

        for (path, text) in self.texts() {
            for (range, reason) in wanted.matches(&text) {
                self.add_stretch(&path, range, reason.clone());
            }
        }
    }
}

/// Looks for many secrets in one pass over a text.
pub(super) struct Distinctive<Tag> {
    by_start: FxHashMap<[u8; SHORTEST_DISTINCTIVE], BTreeMap<Rc<str>, Tag>>,
}

impl<Tag> Distinctive<Tag> {
    /// Short secrets are left out, and so are single words such as `postgres`, which other text has
    /// by chance.
    pub fn new(secrets: impl Iterator<Item = (Rc<str>, Tag)>) -> Self {
        let mut by_start: FxHashMap<_, BTreeMap<Rc<str>, Tag>> = FxHashMap::default();
        for (text, tag) in secrets {
            let is_word = text.len() < 2 * SHORTEST_DISTINCTIVE
                && text.bytes().all(|byte| byte.is_ascii_lowercase());
            if let Some(start) = text.as_bytes().first_chunk().filter(|_| !is_word) {
                by_start
                    .entry(*start)
                    .or_default()
                    .entry(text.clone())
                    .or_insert(tag);
            }
        }
        Distinctive { by_start }
    }

    /// The matches in order. None overlaps another, and the longest secret wins.
    pub fn matches(&self, text: &str) -> Vec<(Range<usize>, &Tag)> {
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(start) = text.as_bytes()[at..]
            .first_chunk()
            .filter(|_| !self.by_start.is_empty())
        {
            let longest = self.by_start.get(start).and_then(|candidates| {
                // Secrets that start alike, such as ARNs, can be thousands, so only those that sort
                // near are tried.
                let rest = &text[at..];
                let upto = (std::ops::Bound::Unbounded, std::ops::Bound::Included(rest));
                candidates
                    .range::<str, _>(upto)
                    .rev()
                    .take(16)
                    .find(|(secret, _)| rest.starts_with(&***secret))
            });
            match longest {
                Some((secret, tag)) => {
                    found.push((at..at + secret.len(), tag));
                    at += secret.len();
                }
                None => at += 1,
            }
        }
        found
    }
}

fn is_url_scheme(text: &str) -> bool {
    text.strip_suffix("://")
        .is_some_and(|scheme| scheme.bytes().all(|byte| byte.is_ascii_lowercase()))
}

fn line_starts(text: &str) -> Vec<usize> {
    std::iter::once(0)
        .chain(text.match_indices('\n').map(|(at, _)| at + 1))
        .collect()
}
