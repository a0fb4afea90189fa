//! Finds the copies of many known secrets in one pass over a text.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// A shorter secret is not looked for, because it could match by coincidence.
const MIN_SECRET_BYTES: usize = 8;

/// The same holds for a single lower-case word, such as `postgres`, that is shorter than this.
const MIN_WORD_BYTES: usize = 16;

/// Thousands of secrets can start with the same bytes, as ARNs do. Of those, only this many that
/// sort right before the text are tried.
const MAX_CANDIDATES: usize = 16;

/// A set of secrets, each with a `Tag` that a match reports.
pub(crate) struct Matcher<Tag> {
    by_prefix: FxHashMap<[u8; MIN_SECRET_BYTES], BTreeMap<Rc<str>, Tag>>,
}

impl<Tag> Matcher<Tag> {
    /// Leaves out the secrets that could match by coincidence. A repeated one keeps its first tag.
    pub fn new(secrets: impl Iterator<Item = (Rc<str>, Tag)>) -> Self {
        let mut by_prefix: FxHashMap<_, BTreeMap<Rc<str>, Tag>> = FxHashMap::default();
        for (text, tag) in secrets {
            let is_common_word =
                text.len() < MIN_WORD_BYTES && text.bytes().all(|byte| byte.is_ascii_lowercase());
            if !is_common_word && let Some(&prefix) = text.as_bytes().first_chunk() {
                let with_prefix = by_prefix.entry(prefix).or_default();
                with_prefix.entry(text).or_insert(tag);
            }
        }
        Matcher { by_prefix }
    }

    /// The matches from left to right. They do not overlap, and the longest secret wins.
    pub fn matches(&self, text: &str) -> Vec<(Range<usize>, &Tag)> {
        let mut found = Vec::new();
        if self.by_prefix.is_empty() {
            return found;
        }

        let mut offset = 0;
        while offset < text.len() {
            match self.longest_at(text, offset) {
                Some((secret, tag)) => {
                    found.push((offset..offset + secret.len(), tag));
                    offset += secret.len();
                }
                None => offset += 1,
            }
        }
        found
    }

    fn longest_at(&self, text: &str, offset: usize) -> Option<(&Rc<str>, &Tag)> {
        let prefix: &[u8; MIN_SECRET_BYTES] = text.as_bytes()[offset..].first_chunk()?;
        let candidates = self.by_prefix.get(prefix)?;

        // A secret that the text starts with sorts before the text, and a longer one sorts later.
        let rest = &text[offset..];
        candidates
            .range::<str, _>((Bound::Unbounded, Bound::Included(rest)))
            .rev()
            .take(MAX_CANDIDATES)
            .find(|(secret, _)| rest.starts_with(&***secret))
    }
}
