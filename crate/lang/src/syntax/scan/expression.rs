//! Scans expressions. Precedence does not matter here, since the parser builds the tree.

use super::{Lines, Scanned, Scanner};

pub(super) const PARENTHESES: &str =
    "To continue an expression on the next line, put it in parentheses.";
const INVALID_FOR: &str = "Invalid 'for' expression";

impl Scanner<'_> {
    /// Reads up to the first thing that cannot continue the expression.
    pub(super) fn expression(&mut self, lines: Lines) -> Scanned {
        loop {
            self.skip(lines)?;
            while self.take("-") || self.take("!") {
                self.skip(lines)?;
            }
            self.operand(lines)?;
            self.steps(lines)?;

            match self.rest() {
                [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
                    self.keep(2)
                }
                [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>', ..] => self.keep(1),
                [b'?', ..] => self.first_result(lines)?,
                _ => return Ok(()),
            }
        }
    }

    /// Reads the `? value :` of a conditional.
    fn first_result(&mut self, lines: Lines) -> Scanned {
        self.keep(1);
        self.nested(|scanner| scanner.expression(lines))?;
        if self.take(":") {
            return Ok(());
        }

        let error = self.unexpected(
            "Missing false expression in conditional",
            "A : and the other result should be",
        );
        Err(if self.peek() == Some(b'\n') {
            error.hint(PARENTHESES)
        } else {
            error
        })
    }

    fn operand(&mut self, lines: Lines) -> Scanned {
        match self.rest() {
            [b'"', ..] => self.quoted(),
            [b'<', b'<', ..] => self.heredoc(),
            [b'0'..=b'9', ..] => {
                self.replace(self.number_length(), b'0');
                Ok(())
            }
            [b'(', ..] => self.enclosed(")", "Unbalanced parentheses"),
            [b'[', ..] => self.nested(Self::list),
            [b'{', ..] => self.nested(Self::object),
            _ => self.name_or_call(lines),
        }
    }

    fn name_or_call(&mut self, lines: Lines) -> Scanned {
        self.name("Invalid expression", "A value should start")
            .map_err(|error| {
                let continued =
                    self.peek() == Some(b'\n') && !self.stand_in.trim_ascii_end().ends_with(b"=");
                if continued {
                    error.hint(PARENTHESES)
                } else {
                    error
                }
            })?;
        self.skip(lines)?;

        let mut namespaced = false;
        while self.take("::") {
            self.skip(lines)?;
            self.name("Missing function name", "The name of a function should be")?;
            self.skip(lines)?;
            namespaced = true;
        }

        match self.peek() {
            Some(b'(') => self.nested(|scanner| {
                let open = scanner.position();
                scanner.keep(1);
                scanner.elements(open, ")", "Missing argument separator")
            }),
            _ if namespaced => Err(self.unexpected(
                "Missing open parenthesis",
                "The function's arguments should be",
            )),
            _ => Ok(()),
        }
    }

    /// The length of the number that comes next. A dot belongs to it only if a digit follows later,
    /// and never if it is part of `...`.
    fn number_length(&self) -> usize {
        let (mut at, mut end) = (0, 0);
        loop {
            match self.rest()[at..] {
                [b'.', b'.', ..] => return end,
                [b'.', ..] => at += 1,
                [b'0'..=b'9', ..] => (at, end) = (at + 1, at + 1),
                [b'e' | b'E', b'0'..=b'9', ..] => at += 1,
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => at += 2,
                _ => return end,
            }
        }
    }

    /// Reads the attributes, indexes and splats that follow a value.
    fn steps(&mut self, lines: Lines) -> Scanned {
        loop {
            self.skip(lines)?;
            match self.rest() {
                [b'.', b'.', ..] => return Ok(()),
                [b'.', ..] => self.after_dot(lines)?,
                [b'[', ..] => self.enclosed("]", "Missing close bracket on index")?,
                _ => return Ok(()),
            }
        }
    }

    fn after_dot(&mut self, lines: Lines) -> Scanned {
        self.keep(1);
        self.skip(lines)?;
        if !self.peek().is_some_and(|next| next.is_ascii_digit()) {
            if !self.take("*") {
                self.name(
                    "Invalid attribute name",
                    "The name of an attribute should be",
                )?;
            }
            return Ok(());
        }

        let digits = &self.rest_text()[..self.number_length()];
        if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            let error = self.error(
                self.position(),
                "Invalid legacy index syntax",
                "This reads as one number.",
            );
            return Err(error.hint(format!("Write [{}].", digits.replace('.', "]["))));
        }

        // The parser refuses leading zeros in such an index, so the stand-in is a single digit.
        self.replace(digits.len() - 1, b' ');
        self.replace(1, b'0');
        Ok(())
    }

    /// Reads one expression in parentheses, or an index or `*` in square brackets.
    fn enclosed(&mut self, close: &str, summary: &str) -> Scanned {
        let open = self.position();
        self.keep(1);
        self.skip(Lines::Many)?;
        if close == "]" && self.take("*") {
            self.skip(Lines::Many)?;
        } else {
            self.nested(|scanner| scanner.expression(Lines::Many))?;
        }
        if self.take(close) {
            Ok(())
        } else {
            Err(self.not_closed(open, summary, &format!("A {close} should be")))
        }
    }

    fn list(&mut self) -> Scanned {
        let open = self.position();
        self.keep(1);
        self.skip(Lines::Many)?;
        if self.word() == "for" {
            self.for_expression(open, "]")
        } else {
            self.elements(open, "]", "Missing item separator")
        }
    }

    /// Reads the elements of a list or the arguments of a call, and the closing bracket.
    fn elements(&mut self, open: usize, close: &str, summary: &str) -> Scanned {
        loop {
            self.skip(Lines::Many)?;
            if self.take(close) {
                return Ok(());
            }
            if matches!(self.peek(), None | Some(b')' | b']' | b'}')) {
                return Err(self.unclosed(open));
            }

            let start = self.position();
            self.expression(Lines::Many)?;
            let expands = close == ")" && self.take("...");
            self.skip(Lines::Many)?;
            if self.take(close) {
                return Ok(());
            }

            if expands {
                return Err(self.unexpected(
                    "Missing closing parenthesis",
                    "After ..., the call should end",
                ));
            }
            // If the closing bracket is missing after a trailing comma, the name of the block's
            // next argument has just been read as an element.
            if self.peek() == Some(b'=') && self.starts_line(start) {
                return Err(self.unclosed(open));
            }
            if !self.take(",") {
                return Err(self.not_closed(
                    open,
                    summary,
                    &format!("A comma or {close} should be"),
                ));
            }
        }
    }

    /// The stand-in for an object is a list in which keys and values alternate.
    fn object(&mut self) -> Scanned {
        let open = self.position();
        self.replace(1, b'[');
        self.skip(Lines::Many)?;
        if self.word() == "for" {
            self.stand_in[open] = b'{';
            return self.for_expression(open, "}");
        }

        while self.peek() != Some(b'}') {
            if matches!(self.peek(), None | Some(b')' | b']')) {
                return Err(self.unclosed(self.likely_unclosed.unwrap_or(open)));
            }
            self.object_item(open)?;
            self.skip(Lines::Many)?;
        }
        self.close_brace(open, b']');
        Ok(())
    }

    fn object_item(&mut self, open: usize) -> Scanned {
        let at_margin = self.text.content[..self.position()].ends_with('\n');
        self.expression(Lines::One)?;
        match self.peek() {
            Some(b'=' | b':') => self.replace(1, b','),
            Some(b'"' | b'{') if at_margin => {
                return Err(self.unclosed(self.likely_unclosed.unwrap_or(open)));
            }
            _ => {
                return Err(
                    self.unexpected("Missing key/value separator", "An = and a value should be")
                );
            }
        }

        self.expression(Lines::One)?;
        match self.peek() {
            Some(b',' | b'\n') => self.replace(1, b','),
            Some(b'}') => {}
            _ => {
                return Err(self.not_closed(
                    open,
                    "Missing attribute separator",
                    "A comma or a line break should be",
                ));
            }
        }
        Ok(())
    }

    /// Reads `for key, value in collection`, in an expression or in a template.
    pub(super) fn for_header(&mut self) -> Scanned {
        self.keep("for".len());
        self.skip(Lines::Many)?;
        self.name(INVALID_FOR, "A name for each element should be")
            .map_err(|error| {
                if self.peek() == Some(b'=') {
                    error.hint("A first key named for needs quotes: \"for\".")
                } else {
                    error
                }
            })?;
        self.skip(Lines::Many)?;

        if self.take(",") {
            self.skip(Lines::Many)?;
            self.name(INVALID_FOR, "A name for each value should be")?;
            self.skip(Lines::Many)?;
        }

        if !self.take_word("in") {
            return Err(self.unexpected(INVALID_FOR, "The word in should be"));
        }
        self.expression(Lines::Many)
    }

    fn for_expression(&mut self, open: usize, close: &str) -> Scanned {
        self.for_header()?;
        if !self.take(":") {
            return Err(self.unexpected(INVALID_FOR, "A : should follow the collection"));
        }
        self.expression(Lines::Many)?;

        let arrow = self.position();
        match (close, self.take("=>")) {
            ("]", false) => {}
            ("]", true) => {
                let error = self.error(arrow, INVALID_FOR, "A list has no keys.");
                return Err(error.hint("To make an object, write { for … } in place of [for …]."));
            }
            (_, false) => {
                let error =
                    self.unexpected(INVALID_FOR, "An object needs key => value, so => should be");
                return Err(error.hint("To make a list, write [for …] in place of { for … }."));
            }
            (_, true) => {
                self.expression(Lines::Many)?;
                self.take("...");
                self.skip(Lines::Many)?;
            }
        }

        if self.take_word("if") {
            self.expression(Lines::Many)?;
        }
        if self.take(close) {
            Ok(())
        } else {
            Err(self.not_closed(open, INVALID_FOR, &format!("A {close} should be")))
        }
    }
}
