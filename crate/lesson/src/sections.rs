//! Divides a lesson's Markdown into its sections, and reads the parts that have a special form.

use planground_lang::{Diagnostic, FileId, Sources, Span, nearest};

use crate::condition::Condition;
use crate::diff::Diff;
use crate::link::{Pointer, check_links};
use crate::markdown::{self, Node, NodeKind, plain_text};
use crate::{Caption, Change, Lesson, MAX_LESSON_CHANGES, Question, front_matter};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Predict,
    Explain,
    Terraform,
    Goal,
    Hint,
    Solution,
    RightAnswers,
    WrongAnswers,
    Captions,
}

const HEADINGS: [(&str, Section); 9] = [
    ("Predict", Section::Predict),
    ("Explain", Section::Explain),
    ("In Terraform", Section::Terraform),
    ("Goal", Section::Goal),
    ("Hint", Section::Hint),
    ("Solution", Section::Solution),
    ("Right answers", Section::RightAnswers),
    ("Wrong answers", Section::WrongAnswers),
    ("Captions", Section::Captions),
];

/// A heading and the blocks under it.
struct Part {
    heading: Node,
    blocks: Vec<Node>,
}

struct Reader<'a> {
    text: &'a str,
    lesson: Lesson,
    diagnostics: Vec<Diagnostic>,
}

pub fn read_lesson(sources: &Sources, file: FileId) -> (Lesson, Vec<Diagnostic>) {
    // The parser misreads a code block whose lines end with a carriage return alone. This keeps every
    // offset as it is.
    let text = match sources.text(file) {
        text if text.contains('\n') => text,
        text => text.replace('\r', "\n").into(),
    };
    let mut reader = Reader {
        text: &text,
        lesson: Lesson::default(),
        diagnostics: Vec::new(),
    };

    let (front_matter, start) = front_matter::read(file, &text, &mut reader.diagnostics);
    let mut blocks = markdown::parse(file, &text, start..text.len());
    reader.lesson.title = front_matter.title.clone();
    reader.lesson.front_matter = front_matter;

    let is_title = |block: &Node| block.heading_level() == Some(1) && section_of(block).is_none();
    if blocks.first().is_some_and(is_title) {
        reader.lesson.title = Some(plain_text(&blocks.remove(0).children));
    }

    reader.read_sections(blocks);
    reader.check_whole();
    (reader.lesson, reader.diagnostics)
}

/// The section that a heading starts. People write headings at the first level as well as the second.
fn section_of(block: &Node) -> Option<Section> {
    block.heading_level().filter(|level| *level <= 2)?;
    let title = plain_text(&block.children);
    let is_its = |(heading, _): &&(&str, Section)| heading.eq_ignore_ascii_case(title.trim());
    HEADINGS.iter().find(is_its).map(|(_, section)| *section)
}

/// Gives the blocks before the first heading of some kind, and a part for each such heading.
fn divide(blocks: Vec<Node>, starts_part: impl Fn(&Node) -> bool) -> (Vec<Node>, Vec<Part>) {
    let (mut leading, mut parts) = (Vec::new(), Vec::<Part>::new());
    for block in blocks {
        if starts_part(&block) {
            parts.push(Part {
                heading: block,
                blocks: Vec::new(),
            });
        } else {
            let siblings = parts.last_mut().map_or(&mut leading, |it| &mut it.blocks);
            siblings.push(block);
        }
    }
    (leading, parts)
}

fn is_subheading(block: &Node) -> bool {
    block.heading_level().is_some_and(|level| level <= 3)
}

impl Reader<'_> {
    fn read_sections(&mut self, blocks: Vec<Node>) {
        blocks.iter().for_each(|block| self.check_heading(block));
        let (introduction, parts) = divide(blocks, |block| section_of(block).is_some());
        self.lesson.introduction = introduction;

        let mut seen: Vec<(Section, Span)> = Vec::new();
        for part in parts {
            let Some(section) = section_of(&part.heading) else {
                continue;
            };
            if let Some((_, first)) = seen.iter().find(|(other, _)| *other == section) {
                let detail = "A lesson has each section once, so this one is left out.";
                let error = Diagnostic::error("Duplicate section", detail)
                    .related(*first, "The first is here.")
                    .hint("Join the two sections.");
                self.report(error, part.heading.span);
                continue;
            }
            seen.push((section, part.heading.span));

            match section {
                Section::Predict => self.read_predict(part.blocks),
                Section::Explain => self.read_explain(part.blocks),
                Section::Terraform => self.lesson.terraform = part.blocks,
                Section::Goal => self.read_goal(part.blocks),
                Section::Hint => self.lesson.hint = part.blocks,
                Section::Solution => self.lesson.solution = Some(self.read_change(part)),
                Section::RightAnswers => self.lesson.right_answers = self.read_answers(part),
                Section::WrongAnswers => self.lesson.wrong_answers = self.read_answers(part),
                Section::Captions => self.read_captions(part.blocks),
            }
        }
    }

    /// Any other heading is part of the text around it, which would give away a misspelt solution.
    fn check_heading(&mut self, block: &Node) {
        let title = plain_text(&block.children);
        let titles = HEADINGS.map(|(title, _)| title);
        if block.heading_level() == Some(2)
            && section_of(block).is_none()
            && nearest(&title, titles).is_some()
        {
            let detail = format!("\"{title}\" starts no section, so it is shown as ordinary text.");
            let warning = Diagnostic::warning("Unknown section", detail).suggest(&title, titles);
            self.report(warning, block.span);
        }
    }

    /// The question is the paragraph before the list of choices.
    fn read_predict(&mut self, mut blocks: Vec<Node>) {
        let tick_of = |item: &Node| match item.kind {
            NodeKind::Item { is_ticked } => is_ticked,
            _ => None,
        };
        let is_choices = |block: &Node| block.children.iter().any(|item| tick_of(item).is_some());

        if let Some(position) = blocks.iter().position(is_choices) {
            let list = blocks.remove(position);
            let ticks: Vec<Option<bool>> = list.children.iter().map(tick_of).collect();
            let right: Vec<usize> = (0..ticks.len())
                .filter(|at| ticks[*at] == Some(true))
                .collect();

            if let [answer] = right[..] {
                let asking = position.checked_sub(1);
                let asking = asking.filter(|at| blocks[*at].kind == NodeKind::Paragraph);
                self.lesson.question = Some(Question {
                    text: asking.map_or_else(Vec::new, |at| blocks.remove(at).children),
                    choices: list.children.into_iter().map(Node::into_line).collect(),
                    answer,
                });
            } else {
                let detail = format!("{} of these choices are marked as right.", right.len());
                let error = Diagnostic::error("A question needs one right answer", detail)
                    .hint("Start the right choice with \"- [x]\", and the others with \"- [ ]\".");
                self.report(error, list.span);
            }
        }
        self.lesson.predict = blocks;
    }

    /// A subsection is an experiment if it has a diff.
    fn read_explain(&mut self, blocks: Vec<Node>) {
        let (mut text, parts) = divide(blocks, is_subheading);
        for part in parts {
            if part.blocks.iter().any(Diff::is_attempted_by) {
                let experiment = self.read_change(part);
                self.lesson.experiments.push(experiment);
            } else {
                text.push(part.heading);
                text.extend(part.blocks);
            }
        }
        self.lesson.explain = text;
    }

    fn read_goal(&mut self, blocks: Vec<Node>) {
        for block in blocks {
            let is_condition = |it: &Node| Condition::is_attempted_by(&self.text[it.span.range()]);
            if !block.is_list() || !block.children.iter().any(is_condition) {
                self.lesson.goal.push(block);
                continue;
            }

            for item in &block.children {
                let length = self.text[item.span.range()].trim_end().len();
                let start = item.span.range().start;
                let span = Span::new(item.span.file, start..start + length);
                match Condition::parse(self.text, span) {
                    Ok(condition) => self.lesson.conditions.push(condition),
                    Err(error) => {
                        self.lesson.has_invalid_condition = true;
                        self.report(error, span);
                    }
                }
            }
        }
    }

    fn read_change(&mut self, Part { heading, blocks }: Part) -> Change {
        let (diff_blocks, text): (Vec<_>, _) = blocks.into_iter().partition(Diff::is_attempted_by);
        let diffs: Result<Vec<_>, _> = diff_blocks.iter().map(Diff::parse).collect();
        Change {
            title: plain_text(&heading.children),
            span: heading.span,
            text,
            // Half of a change would be another change.
            diffs: match diffs {
                Ok(diffs) => diffs.into_iter().flatten().collect(),
                Err(error) => {
                    self.diagnostics.push(error);
                    Vec::new()
                }
            },
        }
    }

    /// A single answer needs no heading of its own.
    fn read_answers(&mut self, Part { heading, blocks }: Part) -> Vec<Change> {
        let (blocks, mut parts) = divide(blocks, is_subheading);
        if blocks.iter().any(Diff::is_attempted_by) {
            parts.insert(0, Part { heading, blocks });
        }

        for part in &parts {
            if !part.blocks.iter().any(Diff::is_attempted_by) {
                let error = Diagnostic::error("Empty answer", "This answer changes no file.")
                    .hint("Add a code block that is marked with diff and the name of a file.");
                self.report(error, part.heading.span);
            }
        }
        parts.into_iter().map(|it| self.read_change(it)).collect()
    }

    /// Text around the list is the author's own note, and is not shown.
    fn read_captions(&mut self, blocks: Vec<Node>) {
        let lists = blocks.into_iter().filter(Node::is_list);
        for item in lists.flat_map(|list| list.children) {
            let span = item.span;
            match read_caption(item) {
                Ok(caption) => self.lesson.captions.push(caption),
                Err(error) => self.report(error, span),
            }
        }
    }

    fn check_whole(&mut self) {
        let lesson = &mut self.lesson;
        let of_changes = lesson.changes().map(|change| &change.text[..]);
        for nodes in lesson.text_about_start().into_iter().chain(of_changes) {
            check_links(nodes, &mut self.diagnostics);
        }

        let first_too_many = lesson.changes().nth(MAX_LESSON_CHANGES).map(|it| it.span);
        if let Some(span) = first_too_many {
            lesson.experiments.clear();
            lesson.right_answers.clear();
            lesson.wrong_answers.clear();
            let detail = format!("A lesson may have {MAX_LESSON_CHANGES} experiments and answers.");
            let error = Diagnostic::error("The lesson has too many changes", detail);
            self.report(error.hint("Divide it into lessons."), span);
        }
    }

    fn report(&mut self, diagnostic: Diagnostic, span: Span) {
        self.diagnostics.push(diagnostic.at(span));
    }
}

fn read_caption(item: Node) -> Result<Caption, Diagnostic> {
    let line = item.into_line();
    match line.split_first() {
        Some((first, text)) if !plain_text(text).trim().is_empty() => {
            let NodeKind::Code(pointer) = &first.kind else {
                return Err(invalid_caption());
            };
            Ok(Caption {
                pointer: Pointer::parse(pointer)?,
                written_pointer: pointer.clone(),
                span: first.span,
                text: text.to_vec(),
            })
        }
        _ => Err(invalid_caption()),
    }
}

fn invalid_caption() -> Diagnostic {
    let detail = "A caption is a moment in backticks, followed by a sentence.";
    Diagnostic::error("Invalid caption", detail)
        .hint("Write it like this: - `today/acme_vm.web@45s` The first machine is ready.")
}
