//! Collects what the searches find, adds its copies, and groups everything by value.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use index_vec::IndexVec;
use planground_lang::{Sources, Span, Value, decode};
use rustc_hash::FxHashMap;

use crate::matcher::Matcher;
use crate::{Occurrence, Reason, Secret, SecretId, Spelling, is_stand_in};

/// Numbers with fewer digits are mostly counts and ports.
const MIN_SECRET_DIGITS: usize = 6;

/// The decoded text of each file, by its path.
type Texts = BTreeMap<Rc<str>, Rc<str>>;

pub(crate) struct Findings<'a> {
    sources: &'a Sources,
    texts: Texts,
    found: Vec<Finding>,
}

struct Finding {
    /// Its line and column are filled in at the end, by [`locate`].
    occurrence: Occurrence,
    text: Rc<str>,
    reason: Reason,
    /// A piece of a template, such as `;User=`, is replaced where it is found. Its copies are not.
    is_piece_of_template: bool,
}

impl<'a> Findings<'a> {
    /// Findings in files that are not among `paths` will be ignored.
    pub fn new(sources: &'a Sources, paths: &[String]) -> Self {
        let text_of = |path: &str| match sources.load(path) {
            Ok(file) => Some(sources.text(file)),
            // A file that is too large to run, or is not valid text, may still have readable
            // secrets.
            Err(_) => Some(decode(&sources.files().read(path)?).into()),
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

    /// The path and the text of each file that is not binary. Replacing a part of an archive or a
    /// picture would only break it.
    pub fn text_files(&self) -> Texts {
        let mut texts = self.texts.clone();
        texts.retain(|_, text| !text.contains('\0'));
        texts
    }

    pub fn text(&self, path: &str) -> Option<Rc<str>> {
        self.texts.get(path).cloned()
    }

    /// Adds a literal of HCL or JSON: a string, a number, or a piece of a template.
    pub fn add_literal(&mut self, span: Span, value: &Value, reason: &Reason) {
        let path = self.sources.name(span.file);
        let source = self.sources.text(span.file);
        let written = &source[span.range()];

        let Some(text) = value.as_rc_str() else {
            let is_long = written.len() >= MIN_SECRET_DIGITS;
            if value.as_f64().is_some() && (is_long || reason.covers_small_numbers()) {
                self.add_bare(&path, span.range(), reason);
            }
            return;
        };

        let start = span.range().end - written.trim_start().len();
        let range = start..start + written.trim().len();
        if is_whole_string(written, text) {
            let spelling = if path.ends_with(".json") {
                Spelling::Json
            } else {
                Spelling::Hcl
            };
            self.add(Finding::new(path, range, spelling, text.clone(), reason));
        } else if text.contains(char::is_alphanumeric) && !is_url_scheme(text) {
            self.add(Finding {
                is_piece_of_template: true,
                ..Finding::new(path, range, Spelling::Bare, written.trim().into(), reason)
            });
        }
    }

    /// Adds a string or a number in a JSON document, whatever the name of its file.
    pub fn add_json_value(&mut self, span: Span, value: &Value, reason: &Reason) {
        let Some(text) = value.as_rc_str().cloned() else {
            self.add_literal(span, value, reason);
            return;
        };
        let (path, range) = (self.sources.name(span.file), span.range());
        self.add(Finding::new(path, range, Spelling::Json, text, reason));
    }

    /// Adds a value that is written as it is, without quotes or escapes.
    pub fn add_bare(&mut self, path: &str, range: Range<usize>, reason: &Reason) {
        if let Some(source) = self.texts.get(path)
            && let Some(text) = source.get(range.clone())
        {
            let finding = Finding::new(path.into(), range, Spelling::Bare, text.into(), reason);
            self.add(finding);
        }
    }

    /// Adds a whole file, apart from the white space at its end.
    pub fn add_file(&mut self, path: &str, reason: &Reason) {
        if let Some(source) = self.texts.get(path) {
            let text = source.trim_end();
            let range = 0..text.len();
            let finding = Finding::new(path.into(), range, Spelling::File, text.into(), reason);
            self.add(finding);
        }
    }

    fn add(&mut self, finding: Finding) {
        let text = finding.text.trim();
        let is_harmless = is_stand_in(text) || matches!(text, "" | "true" | "false");
        if !is_harmless && self.texts.contains_key(&finding.occurrence.file) {
            self.found.push(finding);
        }
    }

    /// Returns the secrets, and the texts that their occurrences refer to.
    pub fn finish(mut self) -> (IndexVec<SecretId, Secret>, Texts) {
        let mut originals = without_nested(std::mem::take(&mut self.found));

        self.add_copies_of(&originals);
        let mut copies = self.found;
        copies.retain(|copy| !is_within_any(copy, &originals));

        locate(&mut originals, &self.texts);
        locate(&mut copies, &self.texts);

        // A value that is both in the configuration and in a state is listed under the
        // configuration, because that is where the user wrote it.
        originals.sort_by_key(|finding| {
            matches!(finding.reason, Reason::StoredIn(_) | Reason::RestOfState)
        });
        originals.extend(copies);
        (group_by_value(originals), self.texts)
    }

    /// Adds every appearance of these secrets in any text, such as a comment or a script.
    fn add_copies_of(&mut self, originals: &[Finding]) {
        let wanted = originals
            .iter()
            .filter(|finding| !finding.is_piece_of_template && finding.reason.covers_copies())
            .map(|finding| (finding.text.clone(), &finding.reason));
        let matcher = Matcher::new(wanted);

        for (path, text) in self.text_files() {
            for (range, &reason) in matcher.matches(&text) {
                self.add_bare(&path, range, reason);
            }
        }
    }
}

impl Finding {
    fn new(
        file: Rc<str>,
        range: Range<usize>,
        spelling: Spelling,
        text: Rc<str>,
        reason: &Reason,
    ) -> Finding {
        Finding {
            occurrence: Occurrence {
                file,
                line: 0,
                column: 0,
                range,
                spelling,
            },
            text,
            reason: reason.clone(),
            is_piece_of_template: false,
        }
    }

    /// Findings are sorted by this.
    fn start(&self) -> (&Rc<str>, usize) {
        (&self.occurrence.file, self.occurrence.range.start)
    }

    fn end(&self) -> usize {
        self.occurrence.range.end
    }

    /// Whether replacing this finding also replaces one that starts at or after its start. The
    /// rest of a state spans the whole file, but its values are replaced one by one.
    fn covers(&self, later: &Finding) -> bool {
        self.occurrence.file == later.occurrence.file
            && later.end() <= self.end()
            && self.reason != Reason::RestOfState
    }
}

/// Sorts the findings, and drops each one that lies within another. Of two with the same range,
/// the one that was found first stays.
fn without_nested(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| a.start().cmp(&b.start()).then(b.end().cmp(&a.end())));
    findings.dedup_by(|later, earlier| earlier.covers(later));
    findings
}

fn is_within_any(finding: &Finding, sorted: &[Finding]) -> bool {
    let starting_before = sorted.partition_point(|other| other.start() <= finding.start());
    let nearest = sorted[..starting_before].last();
    nearest.is_some_and(|other| other.covers(finding))
}

/// Fills in the lines and columns of sorted findings, in one pass over each text.
///
/// `Sources::locate` would scan the line again for each finding, which takes quadratic time for a
/// state that has thousands of secrets on its only line.
fn locate(sorted: &mut [Finding], texts: &Texts) {
    for in_file in sorted.chunk_by_mut(|a, b| a.occurrence.file == b.occurrence.file) {
        let text = &texts[&in_file[0].occurrence.file];
        let (mut line, mut line_start, mut scanned) = (1, 0, 0);

        for Finding { occurrence, .. } in in_file {
            let start = occurrence.range.start;
            for (line_break, _) in text[scanned..start].match_indices('\n') {
                line += 1;
                line_start = scanned + line_break + 1;
            }
            scanned = start;

            occurrence.line = line;
            occurrence.column = (start - line_start + 1) as u32;
        }
    }
}

/// Makes one secret of all the findings with the same text. The first of them gives the reason.
fn group_by_value(findings: Vec<Finding>) -> IndexVec<SecretId, Secret> {
    let mut secrets: IndexVec<SecretId, Secret> = IndexVec::new();
    let mut by_text = FxHashMap::default();
    for finding in findings {
        let id = *by_text.entry(finding.text.clone()).or_insert_with(|| {
            secrets.push(Secret {
                text: finding.text,
                reason: finding.reason,
                occurrences: Vec::new(),
            })
        });
        secrets[id].occurrences.push(finding.occurrence);
    }
    secrets
}

/// Whether a literal is a quoted string or a heredoc. A piece of a template can also start with a
/// quote or with `<<`, but then its value starts with them too.
fn is_whole_string(written: &str, value: &str) -> bool {
    let is_quoted =
        written.starts_with('"') && (!value.starts_with('"') || written.starts_with("\"\\"));
    let is_heredoc = written.starts_with("<<") && !value.starts_with("<<");
    is_quoted || is_heredoc
}

fn is_url_scheme(text: &str) -> bool {
    text.strip_suffix("://")
        .is_some_and(|scheme| scheme.bytes().all(|byte| byte.is_ascii_lowercase()))
}
