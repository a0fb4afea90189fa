//! A text with the record of how it was changed.

use std::ops::Range;

/// The result of edits.
pub struct Edited {
    /// In ascending order, and apart from each other.
    pub changes: Vec<TextChange>,
    /// The whole new text.
    pub text: String,
}

pub struct TextChange {
    /// The bytes of the original text that are replaced.
    pub range: Range<usize>,
    pub insert: String,
}

/// A stretch of the original text, and the number of bytes that stand in its place now.
struct Replaced {
    original: Range<usize>,
    length: usize,
}

pub struct ChangedText<'a> {
    original: &'a str,
    text: String,
    /// Ascending, and apart from each other.
    replaced: Vec<Replaced>,
}

impl<'a> ChangedText<'a> {
    pub fn new(original: &'a str) -> Self {
        Self {
            original,
            text: original.to_owned(),
            replaced: Vec::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces a range of the current text.
    pub fn splice(&mut self, range: Range<usize>, insert: &str) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let mut merged = range.clone();
        // How much the text has grown ahead of the merged stretch, and within it.
        let (mut ahead, mut within) = (0, 0);
        for replaced in self.replaced.drain(..) {
            let start = replaced
                .original
                .start
                .saturating_add_signed(ahead + within);
            let growth = replaced.length as isize - replaced.original.len() as isize;
            if start + replaced.length < range.start {
                ahead += growth;
                before.push(replaced);
            } else if start > range.end || !after.is_empty() {
                after.push(replaced);
            } else {
                merged = merged.start.min(start)..merged.end.max(start + replaced.length);
                within += growth;
            }
        }
        let original = merged.start.saturating_add_signed(-ahead)
            ..merged.end.saturating_add_signed(-ahead - within);
        before.push(Replaced {
            original,
            length: merged.len() - range.len() + insert.len(),
        });
        before.append(&mut after);
        self.replaced = before;
        self.text.replace_range(range, insert);
    }

    pub fn finish(self) -> Edited {
        let mut changes = Vec::new();
        let (mut original_at, mut current_at) = (0, 0);
        for Replaced { original, length } in &self.replaced {
            let start = current_at + original.start - original_at;
            let (removed, insert) = (
                &self.original[original.clone()],
                &self.text[start..start + length],
            );
            (original_at, current_at) = (original.end, start + length);
            if removed != insert {
                changes.push(TextChange {
                    range: original.clone(),
                    insert: insert.to_owned(),
                });
            }
        }
        Edited {
            changes,
            text: self.text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_changes_turn_the_original_into_the_result() {
        let original = "añb😀c def é ghi jkl";
        let mut random = 1_u64;
        let mut below = |bound: usize| {
            random = random
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            (random >> 33) as usize % bound
        };
        for _ in 0..2000 {
            let mut changed = ChangedText::new(original);
            for _ in 0..5 {
                let stops: Vec<_> = changed
                    .text()
                    .char_indices()
                    .map(|(at, _)| at)
                    .chain([changed.text().len()])
                    .collect();
                let start = below(stops.len());
                let end = (start + below(4)).min(stops.len() - 1);
                changed.splice(
                    stops[start]..stops[end],
                    ["", "x", "😀ü", "longer"][below(4)],
                );
            }
            let edited = changed.finish();
            assert!(
                edited
                    .changes
                    .windows(2)
                    .all(|pair| pair[0].range.end < pair[1].range.start)
            );
            let mut text = original.to_owned();
            for change in edited.changes.iter().rev() {
                text.replace_range(change.range.clone(), &change.insert);
            }
            assert_eq!(text, edited.text);
        }
    }
}
