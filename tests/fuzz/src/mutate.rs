//! Mutates inputs by whole words, strings and lines. Changing single bytes, as libFuzzer does,
//! gives almost nothing but syntax errors.

use std::ops::Range;
use std::sync::LazyLock;

use planground_lang::function_names;

/// Numbers at and around the limits of the usual integer and floating-point types.
const NUMBERS: &str = "0 1 2 3 -1 0.5 7 32 64 128 255 1e-9 1e18 1e400 2147483648 4294967295 \
                       4294967296 9007199254740993 9223372036854775807 -9223372036854775808 \
                       18446744073709551616";

/// Expressions that are empty, null, unknown, sensitive or otherwise easy to mishandle.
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

/// The SplitMix64 generator. libFuzzer requires that a mutation depends on nothing but its seed.
pub struct Random(pub u64);

impl Random {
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

/// Replaces one piece of the input, with an awkward value or with a similar piece of `donor`.
pub fn mutate(input: &[u8], donor: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    // Words are listed twice, so that they are chosen most often.
    let find_pieces = [words, words, strings, bracketed, lines][random.below(5)];
    let range = random.pick(&find_pieces(input))?;
    let old = &input[range.clone()];
    let donated = match random.pick(&find_pieces(donor)) {
        Some(range) => &donor[range],
        None => &[],
    };

    let is_line = old.ends_with(b"\n");
    let is_number = old[0].is_ascii_digit();
    let is_function_name = old[0].is_ascii_lowercase() && input.get(range.end) == Some(&b'(');

    // Seven times out of eight, a number stays a number and a function stays a function.
    let new = match random.below(8) {
        _ if is_line => random.pick(&[Vec::new(), [old, donated].concat(), donated.to_vec()])?,
        1.. if is_number => random.pick(&Vec::from_iter(NUMBERS.split(' ')))?.into(),
        1.. if is_function_name => random.pick(&FUNCTIONS)?.into(),
        0 | 1 => random.pick(VALUES)?.into(),
        2 => [random.pick(&FUNCTIONS)?.as_bytes(), b"(", old, b")"].concat(),
        _ => donated.to_vec(),
    };
    Some([&input[..range.start], &new, &input[range.end..]].concat())
}

/// The ranges of consecutive pieces that together make up a text.
fn ranges<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    pieces.map(move |piece| {
        let start = end;
        end += piece.len();
        start..end
    })
}

fn words(text: &[u8]) -> Vec<Range<usize>> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    ranges(text.chunk_by(|a, b| is_in_word(a) == is_in_word(b)))
        .filter(|piece| is_in_word(&text[piece.start]))
        .collect()
}

fn lines(text: &[u8]) -> Vec<Range<usize>> {
    ranges(text.split_inclusive(|byte| *byte == b'\n')).collect()
}

fn strings(text: &[u8]) -> Vec<Range<usize>> {
    let is_quote = |&offset: &usize| text[offset] == b'"' && !text[..offset].ends_with(b"\\");
    let quotes: Vec<usize> = (0..text.len()).filter(is_quote).collect();
    quotes
        .chunks_exact(2)
        .map(|pair| pair[0]..pair[1] + 1)
        .collect()
}

/// Each pair of brackets of any kind, with everything between them.
fn bracketed(text: &[u8]) -> Vec<Range<usize>> {
    let mut open_brackets = Vec::new();
    let mut found = Vec::new();
    for (offset, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open_brackets.push(offset),
            b')' | b']' | b'}' => found.extend(open_brackets.pop().map(|start| start..offset + 1)),
            _ => {}
        }
    }
    found
}
