//! Translates Terraform's regular expressions, which have RE2's syntax, into patterns that
//! regex-lite reads the same way.
//!
//! The main difference is that regex-lite has no Unicode tables. So classes such as `\p{L}`, and
//! the other cases of letters beyond ASCII, are written out as ranges.

use std::fmt::Write;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

pub(super) fn translate(pattern: &str) -> Result<String, String> {
    let mut translator = Translator {
        rest: pattern,
        out: String::new(),
        ignores_case: false,
    };

    while let Some(character) = translator.next() {
        match character {
            '\\' => translator.escape(false)?,
            '[' => translator.class()?,
            '{' => translator.repetition()?,
            '(' => translator.group()?,
            '*' | '+' | '?' => {
                translator.out.push(character);
                translator.after_repetition()?;
            }
            _ if translator.ignores_case && !character.is_ascii() => {
                translator.out.push('[');
                translator.literal_in_all_cases(character);
                translator.out.push(']');
            }
            '}' | ']' => translator.literal(character),
            _ => translator.out.push(character),
        }
    }
    Ok(translator.out)
}

struct Translator<'a> {
    /// The part of the pattern that has not been translated yet.
    rest: &'a str,
    out: String,
    /// Whether the flag `i` is on. regex-lite honours it only for ASCII.
    ignores_case: bool,
}

impl Translator<'_> {
    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn take(&mut self, wanted: &str) -> bool {
        self.rest
            .strip_prefix(wanted)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// Writes a character so that it has no special meaning.
    fn literal(&mut self, character: char) {
        if character.is_alphanumeric() {
            self.out.push(character);
        } else {
            let _ = write!(self.out, "\\x{{{:x}}}", u32::from(character));
        }
    }

    /// Within a class, writes a character and those of its cases that are beyond ASCII.
    fn literal_in_all_cases(&mut self, character: char) {
        let cases = character.to_lowercase().chain(character.to_uppercase());
        for other in cases.filter(|other| !other.is_ascii()) {
            self.literal(other);
        }
        self.literal(character);
    }

    /// Translates what follows a `(`, as far as its flags.
    fn group(&mut self) -> Result<(), String> {
        self.out.push('(');
        if self.take("?") {
            self.out.push('?');
            let flags = self
                .rest
                .split([':', ')', '<', 'P'])
                .next()
                .unwrap_or_default();
            if !flags.chars().all(|flag| "imsU-".contains(flag)) {
                return Err(
                    "lookaround and flags other than i, m, s and U are not supported".to_owned(),
                );
            }
            if let Some(index) = flags.find('i') {
                self.ignores_case = !flags[..index].contains('-');
            }
        }
        Ok(())
    }

    /// Translates what follows a `{`. A brace that does not start a count such as `{2,5}` stands
    /// for itself.
    fn repetition(&mut self) -> Result<(), String> {
        const HIGHEST_COUNT: u32 = 1000;
        let length = self
            .rest
            .bytes()
            .take_while(|byte| byte.is_ascii_digit() || *byte == b',')
            .count();

        let (counts, after) = self.rest.split_at(length);
        let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
        if least.is_empty() || most.contains(',') || !after.starts_with('}') {
            self.literal('{');
            return Ok(());
        }
        if [least, most].iter().any(|count| {
            !count.is_empty()
                && count
                    .parse()
                    .map_or(true, |count: u32| count > HIGHEST_COUNT)
        }) {
            return Err(format!("a count can be at most {HIGHEST_COUNT}"));
        }

        let _ = write!(self.out, "{{{counts}}}");
        self.rest = &after[1..];
        self.after_repetition()
    }

    /// Copies the `?` of a lazy repetition. RE2 refuses a second repetition, as in `a**`.
    fn after_repetition(&mut self) -> Result<(), String> {
        if self.take("?") {
            self.out.push('?');
        }

        let counted = self
            .rest
            .strip_prefix('{')
            .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
        if counted || self.rest.starts_with(['*', '+', '?']) {
            Err("a repetition follows another".to_owned())
        } else {
            Ok(())
        }
    }

    /// Translates what follows a `[`, up to the closing bracket.
    fn class(&mut self) -> Result<(), String> {
        let open = if self.take("^") { "[^" } else { "[" };
        self.out.push_str(open);
        loop {
            let start = self.out.len();
            if let Some((name, rest)) = self
                .rest
                .strip_prefix("[:")
                .and_then(|rest| rest.split_once(":]"))
            {
                let _ = write!(self.out, "[:{name}:]");
                self.rest = rest;
            } else if self.class_member()? && !self.rest.starts_with("-]") && self.take("-") {
                self.out.push('-');
                self.class_member()?;
                self.fold_range(start)?;
            }
            if self.take("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    /// If case is ignored, adds the other cases of the range that was written from `start` on.
    /// regex-lite does that itself for a range within ASCII.
    fn fold_range(&mut self, start: usize) -> Result<(), String> {
        let range = self
            .ignores_case
            .then(|| parse_class(&format!("[{}]", &self.out[start..])))
            .flatten();
        match range.filter(|range| !range.is_ascii()) {
            Some(range) => self.write_ranges(&with_all_cases(range)),
            None => Ok(()),
        }
    }

    fn write_ranges(&mut self, class: &ClassUnicode) -> Result<(), String> {
        const LONGEST: usize = 1 << 20;
        if self.out.len() > LONGEST {
            return Err("it is too large".to_owned());
        }

        for range in class.ranges() {
            self.literal(range.start());
            self.out.push('-');
            self.literal(range.end());
        }
        Ok(())
    }

    /// Translates one member of a class. Returns whether it is a single character, and so can start
    /// a range.
    fn class_member(&mut self) -> Result<bool, String> {
        match self.next().ok_or("a [ is never closed")? {
            '\\' => {
                let single = !self
                    .rest
                    .starts_with(['d', 'D', 's', 'S', 'w', 'W', 'p', 'P']);
                self.escape(true).map(|()| single)
            }
            character => {
                // The ends of a range get their other cases from `fold_range`.
                let is_in_range = self.rest.starts_with('-') || self.out.ends_with('-');
                if self.ignores_case && !is_in_range {
                    self.literal_in_all_cases(character);
                } else {
                    self.literal(character);
                }
                Ok(true)
            }
        }
    }

    /// Translates what follows a backslash.
    fn escape(&mut self, in_class: bool) -> Result<(), String> {
        match self.next().ok_or("it ends in a backslash")? {
            'Q' if !in_class => {
                let quoted;
                (quoted, self.rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
                quoted.chars().for_each(|character| self.literal(character));
            }
            letter @ ('p' | 'P') => self.unicode_class(letter == 'P', in_class)?,
            first @ '0'..='7'
                if first == '0' || self.rest.starts_with(|next: char| next.is_digit(8)) =>
            {
                self.octal_escape(first)
            }
            'x' => self.hex_escape()?,
            // In RE2, the vertical tab is not white space.
            's' => self.out.push_str(if in_class {
                "\\t\\n\\f\\r "
            } else {
                "[\\t\\n\\f\\r ]"
            }),
            'S' => self
                .out
                .push_str(if in_class { "\\S\\v" } else { "[\\S\\v]" }),
            letter if "aftnrvAzbBdDwW".contains(letter) => self.out.extend(['\\', letter]),
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => self.literal(other),
            other => return Err(format!("\\{other} is not an escape that it knows")),
        }
        Ok(())
    }

    /// Translates an escape of up to three octal digits.
    fn octal_escape(&mut self, first_digit: char) {
        let is_octal = |digit: &u8| matches!(digit, b'0'..=b'7');
        let length = self.rest.bytes().take(2).take_while(is_octal).count();
        let (other_digits, rest) = self.rest.split_at(length);
        self.rest = rest;

        let code = u32::from_str_radix(&format!("{first_digit}{other_digits}"), 8).unwrap_or(0);
        self.literal(char::from_u32(code).unwrap_or_default());
    }

    /// Copies the digits of `\x41` or `\x{1F600}`.
    fn hex_escape(&mut self) -> Result<(), String> {
        let length = if self.rest.starts_with('{') {
            self.rest.find('}').map(|end| end + 1)
        } else {
            Some(2)
        };
        let (digits, rest) = length
            .and_then(|length| self.rest.split_at_checked(length))
            .ok_or("\\x lacks its digits")?;

        self.rest = rest;
        let _ = write!(self.out, "\\x{digits}");
        Ok(())
    }

    /// Writes out `\p{…}` as ranges, since regex-lite has no tables of characters.
    fn unicode_class(&mut self, negated: bool, in_class: bool) -> Result<(), String> {
        let name;
        (name, self.rest) = match self.rest.strip_prefix('{') {
            Some(rest) => rest.split_once('}'),
            None => self.rest.split_at_checked(1),
        }
        .ok_or("\\p lacks the name of a class")?;

        let (name, negated) = name
            .strip_prefix('^')
            .map_or((name, negated), |name| (name, !negated));

        let is_plain_name = name
            .chars()
            .all(|character| character.is_ascii_alphabetic() || character == '_');
        let class = is_plain_name
            .then(|| parse_class(&format!("\\p{{{name}}}")))
            .flatten();
        let class =
            class.ok_or_else(|| format!("\\p{{{name}}} is no Unicode category or script"))?;
        let mut class = if self.ignores_case {
            with_all_cases(class)
        } else {
            class
        };
        if negated {
            class.negate();
        }

        self.out.push_str(if in_class { "" } else { "[" });
        self.write_ranges(&class)?;
        self.out.push_str(if in_class { "" } else { "]" });
        Ok(())
    }
}

/// The characters that a pattern of one class matches.
fn parse_class(pattern: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(pattern).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(literal) => {
            let only = str::from_utf8(&literal.0).ok()?.chars().next()?;
            Some(ClassUnicode::new([ClassUnicodeRange::new(only, only)]))
        }
        _ => None,
    }
}

fn with_all_cases(mut class: ClassUnicode) -> ClassUnicode {
    // Folding visits every character, and none beyond the first two planes has a case.
    let mut cased = ClassUnicode::new([ClassUnicodeRange::new('\0', '\u{1ffff}')]);
    cased.intersect(&class);
    cased.case_fold_simple();
    class.union(&cased);
    class
}
