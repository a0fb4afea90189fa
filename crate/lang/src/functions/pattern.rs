//! Rewrites Terraform's regular expressions (RE2) where regex-lite would read them differently.

use std::fmt::Write;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

pub(super) fn translate(pattern: &str) -> Result<String, String> {
    let mut translator = Translator {
        rest: pattern,
        out: String::new(),
        folding: false,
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
            _ if translator.folding && !character.is_ascii() => {
                translator.out.push('[');
                translator.literal(character, true);
                translator.out.push(']');
            }
            '}' | ']' => translator.literal(character, false),
            _ => translator.out.push(character),
        }
    }
    Ok(translator.out)
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
    /// Case is ignored, which regex-lite does only for ASCII.
    folding: bool,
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

    fn literal(&mut self, character: char, all_cases: bool) {
        let cases = character.to_lowercase().chain(character.to_uppercase());
        for character in cases
            .filter(|other| all_cases && !other.is_ascii())
            .chain([character])
        {
            match character.is_alphanumeric() {
                true => self.out.push(character),
                false => drop(write!(self.out, "\\x{{{:x}}}", u32::from(character))),
            }
        }
    }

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
            if let Some(at) = flags.find('i') {
                self.folding = !flags[..at].contains('-');
            }
        }
        Ok(())
    }

    /// A brace that starts no count stands for itself.
    fn repetition(&mut self) -> Result<(), String> {
        const MOST: u32 = 1000;
        let length = self
            .rest
            .bytes()
            .take_while(|byte| byte.is_ascii_digit() || *byte == b',')
            .count();
        let (counts, after) = self.rest.split_at(length);
        let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
        if least.is_empty() || most.contains(',') || !after.starts_with('}') {
            self.literal('{', false);
            return Ok(());
        }
        if [least, most]
            .iter()
            .any(|count| !count.is_empty() && count.parse().map_or(true, |count: u32| count > MOST))
        {
            return Err(format!("a count can be at most {MOST}"));
        }
        let _ = write!(self.out, "{{{counts}}}");
        self.rest = &after[1..];
        self.after_repetition()
    }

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

    /// Adds the other cases of the range that was written from `start` on, if case is ignored and
    /// it leaves ASCII.
    fn fold_range(&mut self, start: usize) -> Result<(), String> {
        let range = self
            .folding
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
            self.literal(range.start(), false);
            self.out.push('-');
            self.literal(range.end(), false);
        }
        Ok(())
    }

    /// True if it is one character, and so can start a range.
    fn class_member(&mut self) -> Result<bool, String> {
        match self.next().ok_or("a [ is never closed")? {
            '\\' => {
                let single = !self
                    .rest
                    .starts_with(['d', 'D', 's', 'S', 'w', 'W', 'p', 'P']);
                self.escape(true).map(|()| single)
            }
            character => {
                self.literal(
                    character,
                    self.folding && !self.rest.starts_with('-') && !self.out.ends_with('-'),
                );
                Ok(true)
            }
        }
    }

    fn escape(&mut self, in_class: bool) -> Result<(), String> {
        match self.next().ok_or("it ends in a backslash")? {
            'Q' if !in_class => {
                let quoted;
                (quoted, self.rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
                quoted
                    .chars()
                    .for_each(|character| self.literal(character, false));
            }
            letter @ ('p' | 'P') => self.unicode_class(letter == 'P', in_class)?,
            first @ '0'..='7'
                if first == '0' || self.rest.starts_with(|next: char| next.is_digit(8)) =>
            {
                let more = self
                    .rest
                    .bytes()
                    .take(2)
                    .take_while(|digit| matches!(digit, b'0'..=b'7'))
                    .count();
                let code =
                    u32::from_str_radix(&format!("{first}{}", &self.rest[..more]), 8).unwrap_or(0);
                self.rest = &self.rest[more..];
                self.literal(char::from_u32(code).unwrap_or_default(), false);
            }
            'x' => {
                let length = if self.rest.starts_with('{') {
                    self.rest.find('}').map(|end| end + 1)
                } else {
                    Some(2)
                };
                let code;
                (code, self.rest) = length
                    .and_then(|at| self.rest.split_at_checked(at))
                    .ok_or("\\x lacks its digits")?;
                let _ = write!(self.out, "\\x{code}");
            }
            // Without the vertical tab.
            's' => self.out.push_str(if in_class {
                "\\t\\n\\f\\r "
            } else {
                "[\\t\\n\\f\\r ]"
            }),
            'S' => self
                .out
                .push_str(if in_class { "\\S\\v" } else { "[\\S\\v]" }),
            letter if "aftnrvAzbBdDwW".contains(letter) => self.out.extend(['\\', letter]),
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => {
                self.literal(other, false)
            }
            other => return Err(format!("\\{other} is not an escape that it knows")),
        }
        Ok(())
    }

    /// Spells out `\p{…}` as ranges, since regex-lite has no tables of characters.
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
        let mut class = if self.folding {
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
