//! Parses Markdown into a small tree, with pulldown-cmark.
//!
//! A lesson may come from anyone, so the tree has no way to hold HTML, an image or an attribute.

use std::ops::Range;

use planground_lang::{FileId, Span};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

/// Deeper formatting is dropped and its text is kept, so that code which walks the tree cannot
/// overflow the stack.
const MAX_DEPTH: usize = 30;

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    pub children: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Text(String),
    Code(String),
    /// `info` is what follows the opening fence, such as `diff main.tf`. The child is its text.
    CodeBlock {
        info: String,
    },
    Heading {
        level: u8,
    },
    Paragraph,
    Emphasis,
    Strong,
    Quote,
    /// A numbered list has the number of its first item.
    List {
        start: Option<u64>,
    },
    /// An item that starts with `[x]` or `[ ]` is ticked or not.
    Item {
        is_ticked: Option<bool>,
    },
    Table,
    TableHead,
    TableRow,
    TableCell,
    LineBreak,
    Rule,
    /// The target is exactly as the author wrote it. See [`crate::Link`].
    Link {
        target: String,
    },
}

/// Parses this part of a file's text.
pub fn parse(file: FileId, text: &str, part: Range<usize>) -> Vec<Node> {
    let options = Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES;
    let mut tree = Tree::default();

    for (event, range) in Parser::new_ext(&text[part.clone()], options).into_offset_iter() {
        let span = Span::new(file, part.start + range.start..part.start + range.end);
        match event {
            Event::Start(tag) => tree.open(container_for(tag), span),
            Event::End(_) => tree.close(),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                tree.add_text(&text, span);
            }
            Event::SoftBreak => tree.add_text(" ", span),
            Event::Code(code) => tree.add_leaf(NodeKind::Code(code.to_string()), span),
            Event::HardBreak => tree.add_leaf(NodeKind::LineBreak, span),
            Event::Rule => tree.add_leaf(NodeKind::Rule, span),
            Event::TaskListMarker(is_ticked) => tree.tick(is_ticked),
            // These belong to extensions that are turned off.
            Event::InlineMath(_) | Event::DisplayMath(_) | Event::FootnoteReference(_) => {}
        }
    }
    tree.top
}

/// Of any other container, such as an image, only the text remains.
fn container_for(tag: Tag<'_>) -> Option<NodeKind> {
    Some(match tag {
        Tag::Paragraph | Tag::HtmlBlock => NodeKind::Paragraph,
        Tag::Heading { level, .. } => NodeKind::Heading { level: level as u8 },
        Tag::BlockQuote(_) => NodeKind::Quote,
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => NodeKind::CodeBlock {
            info: info.to_string(),
        },
        Tag::CodeBlock(CodeBlockKind::Indented) => NodeKind::CodeBlock {
            info: String::new(),
        },
        Tag::List(start) => NodeKind::List { start },
        Tag::Item => NodeKind::Item { is_ticked: None },
        Tag::Table(_) => NodeKind::Table,
        Tag::TableHead => NodeKind::TableHead,
        Tag::TableRow => NodeKind::TableRow,
        Tag::TableCell => NodeKind::TableCell,
        Tag::Emphasis => NodeKind::Emphasis,
        Tag::Strong => NodeKind::Strong,
        Tag::Link { dest_url, .. } => NodeKind::Link {
            target: dest_url.to_string(),
        },
        _ => return None,
    })
}

#[derive(Default)]
struct Tree {
    top: Vec<Node>,
    /// The containers that are being filled, from the outermost to the innermost.
    open: Vec<Node>,
    /// For each tag that has started and not ended, whether it became a container.
    is_kept: Vec<bool>,
}

impl Tree {
    fn open(&mut self, kind: Option<NodeKind>, span: Span) {
        let kind = kind.filter(|_| self.open.len() < MAX_DEPTH);
        self.is_kept.push(kind.is_some());
        self.open.extend(kind.map(|kind| Node::new(kind, span)));
    }

    fn close(&mut self) {
        if self.is_kept.pop() == Some(true)
            && let Some(node) = self.open.pop()
        {
            self.siblings().push(node);
        }
    }

    fn add_leaf(&mut self, kind: NodeKind, span: Span) {
        self.siblings().push(Node::new(kind, span));
    }

    /// The parser gives a text in pieces, which are joined here.
    fn add_text(&mut self, text: &str, span: Span) {
        if let Some(last) = self.siblings().last_mut()
            && let NodeKind::Text(earlier) = &mut last.kind
        {
            earlier.push_str(text);
            last.span = last.span.to(span);
        } else {
            self.add_leaf(NodeKind::Text(text.to_owned()), span);
        }
    }

    fn tick(&mut self, value: bool) {
        for node in self.open.iter_mut().rev() {
            if let NodeKind::Item { is_ticked } = &mut node.kind {
                *is_ticked = Some(value);
                return;
            }
        }
    }

    fn siblings(&mut self) -> &mut Vec<Node> {
        match self.open.last_mut() {
            Some(parent) => &mut parent.children,
            None => &mut self.top,
        }
    }
}

impl Node {
    fn new(kind: NodeKind, span: Span) -> Node {
        Node {
            kind,
            span,
            children: Vec::new(),
        }
    }

    pub(crate) fn heading_level(&self) -> Option<u8> {
        match self.kind {
            NodeKind::Heading { level } => Some(level),
            _ => None,
        }
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.kind, NodeKind::List { .. })
    }

    /// The contents of a list item, to be shown within a line. If there are blank lines between the
    /// items, the parser has wrapped each in a paragraph.
    pub(crate) fn into_line(self) -> Vec<Node> {
        let mut line = Vec::new();
        for child in self.children {
            match child.kind {
                NodeKind::Paragraph => {
                    if !line.is_empty() {
                        line.push(Node::new(NodeKind::LineBreak, child.span));
                    }
                    line.extend(child.children);
                }
                _ => line.push(child),
            }
        }
        line
    }
}

/// The text of some nodes, without their formatting.
pub fn plain_text(nodes: &[Node]) -> String {
    let text_of = |node: &Node| match &node.kind {
        NodeKind::Text(text) | NodeKind::Code(text) => text.clone(),
        NodeKind::LineBreak => " ".to_owned(),
        _ => plain_text(&node.children),
    };
    nodes.iter().map(text_of).collect()
}
