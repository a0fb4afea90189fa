//! Finds the captions of the apply that is on screen.

use planground_lesson::{Lesson, plain_text};

use super::claims::{Claims, apply_of, locate};
use crate::view::CurrentRun;
use crate::wire::Caption;

/// The captions tell one story. If the run contradicts any of them, it is not the run that they
/// were written for, and none is shown.
pub fn captions(lesson: &Lesson, run: &CurrentRun) -> Vec<Caption> {
    let mut claims = Claims::default();
    let mut captions = Vec::new();

    for caption in &lesson.captions {
        let pointer = &caption.pointer;
        claims.check_text(run, &caption.text);
        let (Ok(apply), Ok(moment), []) = (
            apply_of(run, pointer),
            locate(run, pointer),
            &claims.mistakes[..],
        ) else {
            return Vec::new();
        };

        let is_shown = run
            .lanes
            .iter()
            .any(|it| *it.variant.name == moment.variant);
        if is_shown && apply.applies().len() - 1 == run.chapters.position {
            captions.push(Caption {
                text: plain_text(&caption.text).trim().to_owned(),
                at_ms: moment.at_ms,
                variant: pointer.variant.clone(),
                address: moment.address,
            });
        }
    }

    captions.sort_by(|one, other| one.at_ms.total_cmp(&other.at_ms));
    captions
}
