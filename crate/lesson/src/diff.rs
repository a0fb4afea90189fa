//! The diffs of experiments and answers, and the files that they give.

use std::rc::Rc;

use planground_lang::{Diagnostic, Entry, Files, MemoryFiles, Span, decode_file, path};

use crate::markdown::{Node, NodeKind, plain_text};
use crate::{Change, LESSON_FILE};

/// A change to one place in a file, written in a code block that is marked `diff FILE`.
#[derive(Debug)]
pub struct Diff {
    pub file: String,
    pub span: Span,
    /// Each line starts with a space, a plus or a minus.
    pub lines: Vec<String>,
}

impl Diff {
    /// Whether the node is a code block that is marked as a diff, even one that names no file.
    pub(crate) fn is_attempted_by(node: &Node) -> bool {
        named_file(node).is_some()
    }

    /// A block that was pasted from `git diff` gives one diff for each of its `@@` parts.
    pub(crate) fn parse(node: &Node) -> Result<Vec<Diff>, Diagnostic> {
        let invalid = |detail: String| Diagnostic::error("Invalid diff", detail).at(node.span);

        let file = path::normalize(named_file(node).unwrap_or_default());
        if file == "." || file == LESSON_FILE || file.starts_with('/') {
            return Err(invalid("A diff must name a file of the scenario.".into())
                .hint("Write the file's path after the word diff, as in ```diff main.tf"));
        }

        let text = plain_text(&node.children);
        let lines: Vec<&str> = text.lines().collect();
        let mut parts: Vec<&[&str]> = lines.split(|line| line.starts_with("@@")).collect();
        if parts.len() > 1 && parts[0].iter().any(|line| line.starts_with("+++ ")) {
            parts.remove(0);
        }

        let mut diffs = Vec::new();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            let mut lines = Vec::new();
            for line in part {
                match line.chars().next() {
                    Some(' ' | '+' | '-') => lines.push((*line).to_owned()),
                    // Editors strip the space that marks an empty line as unchanged.
                    None => lines.push(" ".to_owned()),
                    // This is git's remark about a missing line break at the end of a file.
                    Some('\\') => {}
                    Some(_) => {
                        let detail = "Each line of a diff starts with a space, a + or a -.";
                        return Err(invalid(format!("{detail} This one does not: {line}")));
                    }
                }
            }
            diffs.push(Diff {
                file: file.clone(),
                span: node.span,
                lines,
            });
        }
        Ok(diffs)
    }

    /// A diff that only adds lines adds them at the end. The file keeps its kind of line break.
    fn applied_to(&self, text: &str) -> Result<String, Diagnostic> {
        let without = |sign: char| -> Vec<&str> {
            let kept = self.lines.iter().filter(|line| !line.starts_with(sign));
            kept.map(|line| &line[1..]).collect()
        };
        let (before, after) = (without('+'), without('-'));

        let mut lines: Vec<&str> = text.lines().collect();
        let start = if before.is_empty() {
            lines.len()
        } else {
            self.position_of(&before, &lines)?
        };
        lines.splice(start..start + before.len(), after);

        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(lines.iter().flat_map(|line| [line, line_break]).collect())
    }

    fn position_of(&self, wanted: &[&str], lines: &[&str]) -> Result<usize, Diagnostic> {
        let is_same = |one: &str, other: &str| one.trim_end() == other.trim_end();
        let is_match = |window: &[&str]| window.iter().zip(wanted).all(|(a, b)| is_same(a, b));
        let mut positions = (lines.windows(wanted.len()).enumerate())
            .filter(|(_, window)| is_match(window))
            .map(|(position, _)| position);

        let file = &self.file;
        let (detail, hint) = match (positions.next(), positions.next()) {
            (Some(position), None) => return Ok(position),
            (Some(first), Some(second)) => (
                format!(
                    "Its lines occur in {file} both at line {} and at line {}.",
                    first + 1,
                    second + 1
                ),
                "Add an unchanged line that tells the places apart.",
            ),
            (None, _) => {
                let is_missing = |line: &&&str| !lines.iter().any(|other| is_same(line, other));
                let detail = match wanted.iter().find(is_missing) {
                    Some(line) => format!("{file} does not have the line \"{line}\"."),
                    None => format!("{file} has its lines, but not one after the other."),
                };
                let hint = "The unchanged and the removed lines must be as they are in the file, \
                            with the same indentation after the first character.";
                (detail, hint)
            }
        };
        Err(self.misfit(detail).hint(hint))
    }

    fn misfit(&self, detail: String) -> Diagnostic {
        Diagnostic::error("The diff does not fit its file", detail).at(self.span)
    }
}

fn named_file(node: &Node) -> Option<&str> {
    let NodeKind::CodeBlock { info } = &node.kind else {
        return None;
    };
    let (language, file) = info.split_once(' ').unwrap_or((info, ""));
    (language == "diff").then_some(file.trim())
}

/// The files of a scenario after a change.
pub struct ChangedFiles {
    /// The files that the change has written.
    pub written: MemoryFiles,
    others: Rc<dyn Files>,
}

impl Change {
    pub fn applied_to(&self, files: &Rc<dyn Files>) -> Result<ChangedFiles, Diagnostic> {
        let mut changed = ChangedFiles {
            written: MemoryFiles::new(),
            others: files.clone(),
        };
        for diff in &self.diffs {
            let only_adds = diff.lines.iter().all(|line| line.starts_with('+'));
            let text = match changed.read(&diff.file) {
                Some(bytes) => decode_file(&diff.file, &bytes).map_err(|it| it.at(diff.span))?,
                None if only_adds => String::new(),
                None => return Err(diff.misfit(format!("There is no file {}.", diff.file))),
            };
            changed.written.insert(&diff.file, diff.applied_to(&text)?);
        }
        Ok(changed)
    }
}

impl Files for ChangedFiles {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.written.read(path).or_else(|| self.others.read(path))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let mut entries = self.others.list(folder);
        entries.extend(self.written.list(folder));
        entries.sort();
        entries.dedup();
        entries
    }
}
