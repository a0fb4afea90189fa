//! Puts a lesson's text into the form that the page shows.

use std::rc::Rc;

use planground_lang::{Files, MemoryFiles, decode, is_source_file};
use planground_lesson::{self as lesson, Change, LESSON_FILE, Link, Node, NodeKind};

use super::goal::INVALID_CONDITION;
use crate::wire::{Lesson, LessonChange, LessonDiff, Markdown, MarkdownTag, Question, Stock};

/// The lesson that starts from these files, if they have one. Nothing is run.
pub fn describe(files: MemoryFiles) -> Option<Lesson> {
    let id = identify(&files);
    let files: Rc<dyn Files> = Rc::new(files);
    let read = lesson::read(files.clone())?;
    let lesson = &read.lesson;
    let front_matter = &lesson.front_matter;

    let describe_caption = |caption: &lesson::Caption| Markdown::Show {
        pointer: caption.written_pointer.clone(),
        children: vec![text(lesson::plain_text(&caption.text).trim())],
    };
    Some(Lesson {
        id,
        title: lesson.title.clone(),
        stock: front_matter.stock.map(|stock| match stock {
            lesson::Stock::Yes => Stock::Yes,
            lesson::Stock::Partly => Stock::Partly,
            lesson::Stock::No => Stock::No,
        }),
        variant: front_matter.variant.clone().map(|(name, _)| name),
        view: front_matter.view.clone(),
        introduction: convert(&lesson.introduction),
        predict: convert(&lesson.predict),
        question: lesson.question.as_ref().map(|question| Question {
            text: convert(&question.text),
            choices: question.choices.iter().map(|it| convert(it)).collect(),
            answer: question.answer as u32,
        }),
        explain: convert(&lesson.explain),
        experiments: (lesson.experiments.iter())
            .map(|it| describe_change(it, &files))
            .collect(),
        terraform: convert(&lesson.terraform),
        goal: convert(&lesson.goal),
        conditions: (lesson.conditions.iter().map(|it| it.text.clone()))
            .chain(
                lesson
                    .has_invalid_condition
                    .then(|| INVALID_CONDITION.to_owned()),
            )
            .collect(),
        hint: convert(&lesson.hint),
        solution: (lesson.solution.as_ref()).map(|it| describe_change(it, &files)),
        captions: lesson.captions.iter().map(describe_caption).collect(),
    })
}

/// Files in subfolders do not count, because a link or a draft leaves out those that are not used.
fn identify(files: &MemoryFiles) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for (path, contents) in files.iter() {
        if path == LESSON_FILE || (is_source_file(path) && !path.contains('/')) {
            hasher.update(contents);
        }
    }
    format!("{:08x}", hasher.finalize())
}

fn describe_change(change: &Change, files: &Rc<dyn Files>) -> LessonChange {
    let describe_diff = |diff: &lesson::Diff| LessonDiff {
        file: diff.file.clone(),
        lines: diff.lines.clone(),
    };
    let written = change.applied_to(files).ok().map(|changed| {
        let written = changed.written.iter();
        let texts = written.map(|(path, contents)| (path.to_owned(), decode(contents)));
        texts.collect()
    });

    LessonChange {
        title: change.title.clone(),
        text: convert(&change.text),
        diffs: change.diffs.iter().map(describe_diff).collect(),
        written,
    }
}

fn convert(nodes: &[Node]) -> Vec<Markdown> {
    nodes.iter().flat_map(convert_node).collect()
}

fn convert_node(node: &Node) -> Vec<Markdown> {
    let element = |tag, children| Markdown::Element { tag, children };
    if node.kind == NodeKind::TableHead {
        let cells = node.children.iter();
        let cells = cells.map(|cell| element(MarkdownTag::Th, convert(&cell.children)));
        return vec![element(MarkdownTag::Tr, cells.collect())];
    }

    let children = convert(&node.children);
    vec![match &node.kind {
        NodeKind::Text(content) => text(content),
        NodeKind::Code(content) => element(MarkdownTag::Code, vec![text(content)]),
        NodeKind::CodeBlock { .. } => element(MarkdownTag::Pre, children),
        // The panel's own headings take the levels above this one.
        NodeKind::Heading { .. } => element(MarkdownTag::H4, children),
        NodeKind::Paragraph => element(MarkdownTag::P, children),
        NodeKind::Emphasis => element(MarkdownTag::Em, children),
        NodeKind::Strong => element(MarkdownTag::Strong, children),
        NodeKind::Quote => element(MarkdownTag::Blockquote, children),
        NodeKind::List { start: None } => element(MarkdownTag::Ul, children),
        NodeKind::List { start: Some(start) } => Markdown::Numbered {
            start: *start as u32,
            children,
        },
        NodeKind::Item { .. } => element(MarkdownTag::Li, children),
        NodeKind::Table => element(MarkdownTag::Table, children),
        NodeKind::TableHead | NodeKind::TableRow => element(MarkdownTag::Tr, children),
        NodeKind::TableCell => element(MarkdownTag::Td, children),
        NodeKind::LineBreak => element(MarkdownTag::Br, children),
        NodeKind::Rule => element(MarkdownTag::Hr, children),
        NodeKind::Link { target } => match Link::parse(target) {
            Ok(Link::Web(address)) => Markdown::Web {
                address: address.to_owned(),
                children,
            },
            Ok(Link::Case(name)) => Markdown::Case {
                name: name.to_owned(),
                children,
            },
            Ok(Link::Show(_, pointer)) => Markdown::Show {
                pointer: pointer.to_owned(),
                children,
            },
            Ok(Link::Figure(_)) | Err(_) => return children,
        },
    }]
}

fn text(content: &str) -> Markdown {
    Markdown::Text {
        text: content.to_owned(),
    }
}
