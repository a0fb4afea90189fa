//! Errors and warnings for people, with their source lines, and for programs, in Terraform's JSON
//! form.

use planground_lang::{Diagnostic, Location, Sources, Span};
use planground_secrets::{Mask, MaskedLine};
use serde::Serialize;

use crate::{Styled, Tone};

/// Diagnostics that are written out in full. JSON has them all.
const MAX_SHOWN: usize = 50;

/// Characters shown of a long line, and how many of them come before the fault.
const LINE_WIDTH: usize = 120;
const LEAD: usize = 40;

/// Each diagnostic with its source line and hints. Errors come last, where a terminal keeps them in
/// view.
pub fn diagnostics_text(diagnostics: &[Diagnostic], sources: &Sources) -> Styled {
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics
        .iter()
        .partition(|diagnostic| diagnostic.is_error());
    let (mut text, mask) = (Styled::default(), Mask::new(sources));
    for (group, tone, title) in [
        (warnings, Tone::Caution, "Warning"),
        (errors, Tone::Bad, "Error"),
    ] {
        for diagnostic in group.iter().take(MAX_SHOWN) {
            text.push(tone, format_args!("{title}: "))
                .push(Tone::Strong, &diagnostic.summary)
                .plain("\n\n");
            write_body(&mut text, &mask.messages(diagnostic), tone, &mask);
        }
        if group.len() > MAX_SHOWN {
            text.push(
                tone,
                format_args!("{title}s not shown: {}", group.len() - MAX_SHOWN),
            )
            .plain("\n\n");
        }
    }
    text
}

fn write_body(text: &mut Styled, diagnostic: &Diagnostic, tone: Tone, mask: &Mask<'_>) {
    if let Some(span) = diagnostic.span {
        write_excerpt(text, span, "", tone, mask);
    }
    if !diagnostic.detail.is_empty() {
        text.plain(&diagnostic.detail).plain("\n\n");
    }
    for (span, note) in diagnostic.related.iter().take(MAX_SHOWN) {
        write_excerpt(text, *span, note, Tone::Strong, mask);
    }
    for hint in &diagnostic.hints {
        text.push(Tone::Good, "Hint: ")
            .plain(hint.trim_end())
            .plain("\n\n");
    }
}

fn write_excerpt(text: &mut Styled, span: Span, note: &str, tone: Tone, mask: &Mask<'_>) {
    let Location { line, column } = mask.sources().locate(span);
    text.plain(format_args!(
        "  {}:{line}:{column}\n",
        mask.sources().name(span.file)
    ));
    let Some(MaskedLine {
        text: source,
        marked,
    }) = mask.line(span)
    else {
        text.plain(if note.is_empty() {
            "\n".to_owned()
        } else {
            format!("  {note}\n\n")
        });
        return;
    };

    let before = source
        .get(..marked.start)
        .unwrap_or_default()
        .chars()
        .count();
    let skipped = if before > LINE_WIDTH - LEAD {
        before - LEAD
    } else {
        0
    };
    let mut characters = source.chars().skip(skipped);
    let shown: String = characters.by_ref().take(LINE_WIDTH).collect();
    let (head, tail) = (
        if skipped > 0 { "…" } else { "" },
        if characters.next().is_some() {
            "…"
        } else {
            ""
        },
    );

    // Tabs are kept, so that the marks line up however wide a tab is.
    let indent = head.chars().chain(shown.chars().take(before - skipped));
    let indent: String = indent
        .map(|character| if character == '\t' { '\t' } else { ' ' })
        .collect();
    let marked = source.get(marked).unwrap_or_default();
    let marks = "^".repeat(
        marked
            .chars()
            .take(LINE_WIDTH - (before - skipped))
            .count()
            .max(1),
    );

    let number = format!("{line:>4}");
    text.push(Tone::Faint, format_args!("{number} | "))
        .plain(format_args!("{head}{shown}{tail}\n"));
    text.push(Tone::Faint, format_args!("{} | ", " ".repeat(number.len())))
        .plain(indent);
    text.push(tone, format!("{marks} {note}").trim_end())
        .plain("\n\n");
}

/// A diagnostic as Terraform's JSON has it, and its hints and related places.
#[derive(Clone, Debug, Serialize)]
pub struct DiagnosticJson {
    severity: &'static str,
    summary: String,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    hints: Vec<String>,
    related: Vec<Related>,
}

#[derive(Clone, Debug, Serialize)]
struct Range {
    filename: String,
    start: Position,
    end: Position,
}

#[derive(Clone, Debug, Serialize)]
struct Position {
    line: u32,
    column: u32,
}

#[derive(Clone, Debug, Serialize)]
struct Related {
    message: String,
    range: Range,
}

impl DiagnosticJson {
    pub fn new(diagnostic: &Diagnostic, mask: &Mask<'_>) -> Self {
        let (diagnostic, sources) = (mask.messages(diagnostic), mask.sources());
        let range = |span: Span| {
            let [start, end] = [span.start, span.end].map(|offset| {
                let Location { line, column } = sources.locate_offset(span.file, offset);
                Position { line, column }
            });
            Range {
                filename: sources.name(span.file).to_string(),
                start,
                end,
            }
        };
        let related = |(span, note): &(Span, String)| Related {
            message: note.clone(),
            range: range(*span),
        };
        Self {
            severity: if diagnostic.is_error() {
                "error"
            } else {
                "warning"
            },
            summary: diagnostic.summary.clone(),
            detail: diagnostic.detail.clone(),
            range: diagnostic.span.map(range),
            hints: diagnostic.hints.clone(),
            related: diagnostic.related.iter().map(related).collect(),
        }
    }

    pub fn all(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Self> {
        let mask = Mask::new(sources);
        diagnostics
            .iter()
            .map(|diagnostic| Self::new(diagnostic, &mask))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use planground_lang::MemoryFiles;

    use super::*;

    fn render(source: &str, fault: &str) -> String {
        let sources = Sources::new(Rc::new(MemoryFiles::new()));
        let start = source.rfind(fault).unwrap();
        let span = Span::new(sources.add("main.tf", source), start..start + fault.len());
        diagnostics_text(
            &[Diagnostic::error("Bad", "It is bad.")
                .at(span)
                .hint("Mend it.")],
            &sources,
        )
        .to_string()
    }

    #[test]
    fn the_marks_stand_under_the_fault() {
        assert_eq!(
            render("a {\r\n\tgröße = [size,\r\n]\r\n}", "[size,\r\n]"),
            "Error: Bad\n\n  main.tf:2:10\n   2 | \tgröße = [size,\n     | \t        ^^^^^^\n\nIt is bad.\n\nHint: Mend it.\n\n"
        );
    }

    #[test]
    fn a_long_line_is_cut_around_the_fault() {
        let text = render(
            &format!("{}fault{}", "é".repeat(5000), "b".repeat(5000)),
            "fault",
        );
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!(
            lines[3],
            format!("   1 | …{}fault{}…", "é".repeat(40), "b".repeat(75))
        );
        assert_eq!(lines[4], format!("     | {}^^^^^", " ".repeat(41)));
    }

    #[test]
    fn the_end_of_a_file_can_be_marked_and_escapes_are_not_passed_on() {
        assert!(render("a\n", "").contains("main.tf:2:1\n   2 | \n     | ^\n"));
        assert!(render("a = \u{1b}[2J", "a").contains("a = \u{fffd}[2J"));
    }
}
