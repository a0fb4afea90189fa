//! Scans quoted strings, heredocs and template files.

use super::{Lines, Scanned, Scanner};
use crate::Diagnostic;
use crate::syntax::literal;

/// What ends a template.
#[derive(Clone, Copy)]
enum Until<'a> {
    Quote,
    Line(&'a str),
    EndOfText,
}

/// A directive that ends part of another one: `%{ else }`, `%{ endif }` or `%{ endfor }`.
struct Closer<'a> {
    at: usize,
    keyword: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn whole_template(mut self) -> Scanned<String> {
        self.template(0, Until::EndOfText)?;
        Ok(self.finish())
    }

    pub(super) fn quoted(&mut self) -> Scanned {
        let open = self.position();
        self.keep(1);
        self.template(open, Until::Quote)?;
        self.keep(1);
        Ok(())
    }

    /// The stand-in for a heredoc is a quoted string, with the quotes at its two ends.
    pub(super) fn heredoc(&mut self) -> Scanned {
        let open = self.position();
        self.replace(1, b'"');
        self.replace(if self.rest().starts_with(b"<-") { 2 } else { 1 }, b'x');

        let delimiter = self.word();
        self.replace(delimiter.len(), b'x');
        match self.rest() {
            _ if delimiter.is_empty() => {
                return Err(self.unexpected("Invalid heredoc", "A word such as EOT should be"));
            }
            [b'\n', ..] => self.replace(1, b'x'),
            [b'\r', b'\n', ..] => self.replace(2, b'x'),
            _ => return Err(self.unexpected("Invalid heredoc", "The line should end")),
        }

        self.template(open, Until::Line(delimiter))?;
        let line = self.rest_text().lines().next().unwrap_or_default();
        self.replace(line.trim_end().len() - 1, b'x');
        self.replace(1, b'"');
        Ok(())
    }

    fn template(&mut self, open: usize, until: Until<'a>) -> Scanned {
        match self.template_parts(open, until)? {
            Some(Closer { at, keyword }) => Err(self.error(
                at,
                "Unexpected directive",
                format!("This {keyword} has no if or for before it."),
            )),
            None => Ok(()),
        }
    }

    /// Reads up to the end of the template, or past a directive that closes another.
    fn template_parts(&mut self, open: usize, until: Until<'a>) -> Scanned<Option<Closer<'a>>> {
        loop {
            if let Until::Line(delimiter) = until
                && self.text.content.as_bytes()[self.position() - 1] == b'\n'
                && self
                    .rest_text()
                    .lines()
                    .next()
                    .is_some_and(|line| line.trim() == delimiter)
            {
                return Ok(None);
            }

            let special = |byte: &u8| matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n');
            self.replace(
                self.rest()
                    .iter()
                    .position(special)
                    .unwrap_or(self.rest().len()),
                b'x',
            );

            match (self.rest(), until) {
                ([b'"', ..], Until::Quote) | ([], Until::EndOfText) => return Ok(None),
                ([] | [b'\n', ..], Until::Quote) | ([], _) => {
                    return Err(self.unterminated(open, until));
                }
                ([b'\\', ..], Until::Quote) => self.escape()?,
                ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => self.replace(3, b'x'),
                ([b'$', b'{', ..], _) => self
                    .nested(|scanner| scanner.sequence(|inside| inside.expression(Lines::Many)))?,
                ([b'%', b'{', ..], _) => {
                    if let Some(closer) = self.nested(|scanner| scanner.directive(open, until))? {
                        return Ok(Some(closer));
                    }
                }
                _ => self.replace(1, b'x'),
            }
        }
    }

    fn unterminated(&self, open: usize, until: Until<'_>) -> Diagnostic {
        match until {
            Until::Line(delimiter) => self
                .error(
                    open,
                    "Unterminated template string",
                    "The heredoc that opens here never ends.",
                )
                .hint(format!("End it with {delimiter} alone on a line.")),
            _ => {
                let summary = if self.peek().is_some() {
                    "Invalid multi-line string"
                } else {
                    "Unterminated string"
                };
                self.error(
                    open,
                    summary,
                    "The string that opens here is not closed on its line.",
                )
                .hint(
                    "Add the closing \". For text of several lines, write \\n or use a heredoc \
                         (<<EOT).",
                )
            }
        }
    }

    fn escape(&mut self) -> Scanned {
        let Some((_, length)) = literal::escape(self.rest_text()) else {
            let detail = "The escapes are \\n, \\r, \\t, \\\", \\\\, \\uNNNN and \\UNNNNNNNN.";
            let error = self.error(self.position(), "Invalid escape sequence", detail);
            return Err(error.hint(
                "For a backslash itself, as in a regular expression or a path, write \\\\.",
            ));
        };
        self.replace(length, b'x');
        Ok(())
    }

    /// Reads `${` or `%{`, then whatever `inside` reads, and then the closing `}`.
    fn sequence<T>(&mut self, inside: impl FnOnce(&mut Self) -> Scanned<T>) -> Scanned<T> {
        let open = self.position();
        self.keep(2);
        self.take("~");
        self.skip(Lines::Many)?;
        let scanned = inside(self)?;
        self.skip(Lines::Many)?;
        if self.take("~}") || self.take("}") {
            return Ok(scanned);
        }

        let error = match self.peek() {
            Some(b'"') => self.unclosed(open),
            _ => self.not_closed(
                open,
                "Extra characters after interpolation expression",
                "A } should be",
            ),
        };
        Err(error
            .hint("For a ${ or %{ that is meant as text, as in a shell script, write $${ or %%{."))
    }

    /// Reads a whole `if` or `for`, or else one directive that closes another.
    fn directive(&mut self, open: usize, until: Until<'a>) -> Scanned<Option<Closer<'a>>> {
        let start = self.position();
        let keyword = self.sequence(|scanner| {
            let keyword = scanner.word();
            match keyword {
                "for" => scanner.for_header()?,
                "if" | "else" | "endif" | "endfor" => scanner.keep(keyword.len()),
                _ => {
                    let error = scanner.unexpected(
                        "Invalid template directive",
                        "One of if, else, for or end… should be",
                    );
                    return Err(error.hint("For a %{ that is meant as text, write %%{."));
                }
            }
            if keyword == "if" {
                scanner.expression(Lines::Many)?;
            }
            Ok(keyword)
        })?;
        if !matches!(keyword, "if" | "for") {
            return Ok(Some(Closer { at: start, keyword }));
        }

        let mut closer = self.template_parts(open, until)?;
        if keyword == "if"
            && matches!(
                closer,
                Some(Closer {
                    keyword: "else",
                    ..
                })
            )
        {
            closer = self.template_parts(open, until)?;
        }
        match closer {
            Some(closer) if closer.keyword.strip_prefix("end") == Some(keyword) => Ok(None),
            Some(Closer { at, keyword: found }) => Err(self.error(
                at,
                "Unexpected directive",
                format!("An end{keyword} should be here, not {found}."),
            )),
            None => Err(self.error(
                start,
                "Unexpected end of template",
                format!("This {keyword} has no end{keyword}."),
            )),
        }
    }
}
