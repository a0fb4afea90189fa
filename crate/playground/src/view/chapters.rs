//! Chooses the apply of a story that the lanes show, and lists all of them as chapters.

use planground_scenario::edit::past::has_unfrozen_before;
use planground_scenario::{Lane, Variant};

use super::lane::{status, verdict};
use crate::wire::{Chapter, ChapterName, Story, VariantStory};

/// The last apply of every variant, and the position of the chapter that is shown.
pub struct Chapters {
    pub stories: Vec<Lane>,
    pub position: usize,
}

impl Chapters {
    /// Unless `wanted` names an apply, it is the first that is not frozen. That is the start of a
    /// story which someone has written, and the end of one that the loop has made.
    pub fn new(stories: Vec<Lane>, wanted: Option<&ChapterName>) -> Chapters {
        let named = wanted.and_then(|ChapterName { variant, apply }| {
            let position_in = |story: &Lane| {
                let applies = story.variant.applies();
                applies.iter().position(|it| it.apply_name() == Some(apply))
            };
            let own = stories
                .iter()
                .filter(|it| variant.as_deref() == Some(&it.variant.name));
            own.chain(&stories).find_map(position_in)
        });
        let first_unfrozen = stories.iter().filter_map(|story| {
            let applies = story.variant.applies();
            applies.iter().position(|it| it.frozen.is_none())
        });

        Chapters {
            position: named.or(first_unfrozen.min()).unwrap_or(0),
            stories,
        }
    }

    /// Just the apply that a lane stands for.
    pub fn only(lane: Lane) -> Chapters {
        Chapters {
            position: lane.applies().len() - 1,
            stories: vec![lane],
        }
    }

    /// The apply of each variant in this chapter. If all run the same frozen apply, it is shown only
    /// once, for the variant that it was frozen from.
    pub fn lanes(&self) -> Vec<Lane> {
        let at_position = |story: &Lane| {
            let applies = story.applies();
            applies[self.position.min(applies.len() - 1)].clone()
        };
        let mut lanes: Vec<Lane> = self.stories.iter().map(at_position).collect();

        let is_same_past = |lane: &Lane| {
            lane.variant.frozen.is_some() && lane.variant.change == lanes[0].variant.change
        };
        if lanes.iter().all(is_same_past) {
            let is_origin = |it: &Lane| it.variant.name == it.variant.settings.header.label;
            let origin = lanes.iter().position(is_origin).unwrap_or(0);
            lanes = vec![lanes.swap_remove(origin)];
        }
        lanes
    }

    pub fn describe(&self) -> Story {
        let any = |holds: fn(&Variant) -> bool| self.stories.iter().any(|it| holds(&it.variant));
        let of_variant = |story: &Lane| VariantStory {
            variant: story.variant.name.to_string(),
            chapters: story.applies().into_iter().map(chapter).collect(),
        };

        Story {
            position: self.position as u32,
            variants: self.stories.iter().map(of_variant).collect(),
            has_past: any(|last| last.earlier().is_some() || last.before.is_some()),
            can_take_back: any(|last| last.earlier().is_some_and(|it| it.frozen.is_some())),
            destroys: any(|last| last.change.destroy.value),
            has_unfrozen_before: any(has_unfrozen_before),
            is_imported: any(Variant::is_imported),
        }
    }
}

fn chapter(lane: &Lane) -> Chapter {
    Chapter {
        name: lane.variant.apply_name().map(str::to_owned),
        status: status(lane),
        verdict: verdict(lane),
        starts_at_ms: lane.starts_at() as f64,
        duration_ms: lane.summary.figures.duration as f64,
        is_frozen: lane.variant.frozen.is_some(),
    }
}
