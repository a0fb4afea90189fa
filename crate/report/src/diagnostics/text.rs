//! Errors and warnings for people, with the source lines that they are about.

use std::ops::Range;

use planground_lang::{Diagnostic, Location, Sources, Span};
use planground_secrets::{Mask, MaskedLine};

use crate::{Styled, Tone};

/// The most errors, and the most warnings, that are written out. The JSON form has them all.
const MAX_SHOWN: usize = 50;

/// The most characters that are shown of a source line.
const LINE_WIDTH: usize = 120;
/// When the start of a long line is cut off, this many characters are kept before the problem.
const CONTEXT_BEFORE: usize = 40;

/// Writes each diagnostic with its source line and its hints. Errors come last, where a terminal
/// keeps them in view.
pub fn diagnostics_text(diagnostics: &[Diagnostic], sources: &Sources) -> Styled {
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics
        .iter()
        .partition(|diagnostic| diagnostic.is_error());
    let mask = Mask::new(sources);

    let mut text = Styled::default();
    write_group(&mut text, &warnings, "Warning", Tone::Caution, &mask);
    write_group(&mut text, &errors, "Error", Tone::Bad, &mask);
    text
}

fn write_group(text: &mut Styled, group: &[&Diagnostic], title: &str, tone: Tone, mask: &Mask<'_>) {
    for diagnostic in group.iter().take(MAX_SHOWN) {
        text.push(tone, format_args!("{title}: "))
            .push(Tone::Strong, &diagnostic.summary)
            .plain("\n\n");
        write_body(text, &mask.messages(diagnostic), tone, mask);
    }

    if group.len() > MAX_SHOWN {
        let left_out = group.len() - MAX_SHOWN;
        text.push(tone, format_args!("{title}s not shown: {left_out}"))
            .plain("\n\n");
    }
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

/// Writes where a span is, and its first line with the span underlined.
fn write_excerpt(text: &mut Styled, span: Span, note: &str, tone: Tone, mask: &Mask<'_>) {
    let file = mask.sources().name(span.file);
    let Location { line, column } = mask.sources().locate(span);
    text.plain(format_args!("  {file}:{line}:{column}\n"));

    // The mask gives no line where it cannot be sure to have found every secret in it.
    let Some(source) = mask.line(span) else {
        if !note.is_empty() {
            text.plain(format_args!("  {note}\n"));
        }
        text.plain('\n');
        return;
    };

    let excerpt = Excerpt::new(source);
    let number = format!("{line:>4}");
    let blank = " ".repeat(number.len());
    text.push(Tone::Faint, format_args!("{number} | "))
        .plain(&excerpt.line)
        .plain('\n');
    text.push(Tone::Faint, format_args!("{blank} | "))
        .plain(&excerpt.indent)
        .push(tone, format!("{} {note}", excerpt.carets).trim_end())
        .plain("\n\n");
}

/// A source line that has been cut to fit a terminal, and what to write under it.
struct Excerpt {
    line: String,
    indent: String,
    carets: String,
}

impl Excerpt {
    fn new(MaskedLine { text, marked }: MaskedLine) -> Self {
        let length_of = |range: Range<usize>| text.get(range).unwrap_or_default().chars().count();
        let column = length_of(0..marked.start);
        let skipped = if column > LINE_WIDTH - CONTEXT_BEFORE {
            column - CONTEXT_BEFORE
        } else {
            0
        };
        let shown_before = column - skipped;

        let ellipsis = if skipped > 0 { "…" } else { "" };
        let mut characters = text.chars().skip(skipped);
        let mut line = ellipsis.to_owned();
        line.extend(characters.by_ref().take(LINE_WIDTH));
        if characters.next().is_some() {
            line.push('…');
        }

        // Tabs are kept, so that the carets line up however wide a tab is.
        let indent = line
            .chars()
            .take(ellipsis.chars().count() + shown_before)
            .map(|character| if character == '\t' { '\t' } else { ' ' })
            .collect();
        let underlined = length_of(marked).min(LINE_WIDTH - shown_before);

        Self {
            line,
            indent,
            carets: "^".repeat(underlined.max(1)),
        }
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
                .hint("Fix it.")],
            &sources,
        )
        .to_string()
    }

    #[test]
    fn the_carets_stand_under_the_fault() {
        assert_eq!(
            render("a {\r\n\tgröße = [size,\r\n]\r\n}", "[size,\r\n]"),
            "Error: Bad\n\n  main.tf:2:10\n   2 | \tgröße = [size,\n     | \t        ^^^^^^\n\n\
             It is bad.\n\nHint: Fix it.\n\n"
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
