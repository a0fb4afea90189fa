//! Keeps track of which parts of a text were replaced. An editor can then apply just those changes,
//! and keep its cursor and its scroll position.

use std::ops::Range;

/// The result of edits.
pub struct Edited {
    /// The changes are in ascending order, and no two of them touch.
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

/// A text that remembers how it differs from its original.
pub struct ChangedText<'a> {
    original: &'a str,
    text: String,
    /// These are in ascending order, and no two of them touch.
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

    /// Replaces a range of the current text. Any earlier replacements that the range touches are
    /// merged with it into one.
    pub fn splice(&mut self, range: Range<usize>, insert: &str) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let mut merged = range.clone();

        // How much the text has grown in front of the merged stretch, and within it. These turn
        // positions in the original into positions in the current text, and back.
        let (mut growth_before, mut growth_within) = (0, 0);
        for replaced in self.replaced.drain(..) {
            let growth = replaced.length as isize - replaced.original.len() as isize;
            let shift = growth_before + growth_within;
            let start = replaced.original.start.saturating_add_signed(shift);
            let end = start + replaced.length;

            if end < range.start {
                growth_before += growth;
                before.push(replaced);
            } else if start > range.end || !after.is_empty() {
                after.push(replaced);
            } else {
                growth_within += growth;
                merged = merged.start.min(start)..merged.end.max(end);
            }
        }

        let original_start = merged.start.saturating_add_signed(-growth_before);
        let original_end = merged
            .end
            .saturating_add_signed(-growth_before - growth_within);

        self.replaced = before;
        self.replaced.push(Replaced {
            original: original_start..original_end,
            length: merged.len() - range.len() + insert.len(),
        });
        self.replaced.append(&mut after);
        self.text.replace_range(range, insert);
    }

    /// A replacement that ended up restoring the original is left out.
    pub fn finish(self) -> Edited {
        let mut changes = Vec::new();

        // Where the previous replacement ended, in the original and in the current text.
        let (mut original_end, mut current_end) = (0, 0);
        for Replaced { original, length } in self.replaced {
            let current_start = current_end + (original.start - original_end);
            original_end = original.end;
            current_end = current_start + length;

            let insert = &self.text[current_start..current_end];
            if self.original[original.clone()] != *insert {
                changes.push(TextChange {
                    range: original,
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
