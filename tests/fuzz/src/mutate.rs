//! Changes whole words and lines, since nearly every change of a byte is only a syntax error.

use std::ops::Range;
use std::sync::LazyLock;

use planground_lang::function_names;

const NUMBERS: &str = "0 1 2 3 -1 0.5 7 32 64 128 255 1e-9 1e18 1e400 2147483648 4294967295 4294967296 \
                       9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551616";

const VALUES: &[&str] = &[
    "null",
    "true",
    "false",
    "[]",
    "{}",
    "[null]",
    "[[]]",
    r#""""#,
    r#""*""#,
    r#""é😀""#,
    r#""\u0000""#,
    r#""a\"\n\\$${b}""#,
    r#""0s""#,
    r#""1ms""#,
    r#""87600h""#,
    r#""module.a[0]""#,
    r#"["a", "b"]"#,
    r#"{"a": null}"#,
    r#"toset(["a", "b"])"#,
    r#"sensitive("a")"#,
    "tolist(null)",
    "timestamp()",
    "terraform_data.new.id",
    "terraform_data.new.output",
    "count.index",
    "each.value",
    "self",
];

static FUNCTIONS: LazyLock<Vec<&str>> = LazyLock::new(function_names);

/// SplitMix64, so that a mutation depends on nothing but its seed.
pub struct Chance(pub u64);

impl Chance {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound.max(1) as u64) as usize
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }
}

/// The input with one piece replaced, by something awkward or by a like piece of `donor`.
pub fn mutate(input: &[u8], donor: &[u8], chance: &mut Chance) -> Option<Vec<u8>> {
    let pieces = [words, words, strings, brackets, lines][chance.below(5)];
    let place = chance.pick(&pieces(input))?;
    let old = &input[place.clone()];
    let donated = chance
        .pick(&pieces(donor))
        .map_or(&[][..], |range| &donor[range]);
    let new = match chance.below(8) {
        _ if old.ends_with(b"\n") => {
            chance.pick(&[Vec::new(), [old, donated].concat(), donated.to_vec()])?
        }
        1.. if old[0].is_ascii_digit() => {
            chance.pick(&NUMBERS.split(' ').collect::<Vec<_>>())?.into()
        }
        1.. if old[0].is_ascii_lowercase() && input.get(place.end) == Some(&b'(') => {
            chance.pick(&FUNCTIONS)?.into()
        }
        0 | 1 => chance.pick(VALUES)?.into(),
        2 => [chance.pick(&FUNCTIONS)?.as_bytes(), b"(", old, b")"].concat(),
        _ => donated.to_vec(),
    };
    Some([&input[..place.start], &new, &input[place.end..]].concat())
}

fn ranges<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Range<usize>> {
    pieces.scan(0, |start, piece| {
        Some(std::mem::replace(start, *start + piece.len())..*start)
    })
}

fn words(text: &[u8]) -> Vec<Range<usize>> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    ranges(text.chunk_by(|a, b| is_letter(a) == is_letter(b)))
        .filter(|word| is_letter(&text[word.start]))
        .collect()
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    ranges(text.split_inclusive(|byte| *byte == b'\n')).collect()
}

fn strings(text: &[u8]) -> Vec<Range<usize>> {
    let is_quote = |at: &usize| text[*at] == b'"' && !text[..*at].ends_with(b"\\");
    let quotes: Vec<usize> = (0..text.len()).filter(is_quote).collect();
    quotes
        .chunks_exact(2)
        .map(|pair| pair[0]..pair[1] + 1)
        .collect()
}

fn brackets(text: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => found.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    found
}
