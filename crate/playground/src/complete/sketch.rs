//! A rough reading of HCL that is being typed. The real parser would fail on nearly every
//! keystroke, whereas this never fails.

/// A block, which need not be complete.
#[derive(Debug, Default)]
pub struct SketchedBlock<'a> {
    pub kind: &'a str,
    /// The labels as they are written, without their quotes.
    pub labels: Vec<&'a str>,
    pub parent: Option<usize>,
    pub attributes: Vec<SketchedAttribute<'a>>,
}

#[derive(Debug)]
pub struct SketchedAttribute<'a> {
    pub name: &'a str,
    /// The rest of the line after the `=`.
    pub value: &'a str,
}

impl<'a> SketchedBlock<'a> {
    /// The first line of an attribute's value, if the block has that attribute.
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let mut attributes = self.attributes.iter();
        Some(attributes.find(|attribute| attribute.name == name)?.value)
    }
}

/// What the end of a text is in the middle of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position<'a> {
    /// The first word of a line: the name of an attribute or a block.
    Name,
    /// A quoted label of a block of this kind. Its text starts at `from`.
    Label { kind: &'a str, from: usize },
    /// The value of this attribute. `is_key` says whether an object's key belongs here.
    Expression { attribute: &'a str, is_key: bool },
    /// Quoted text in the value of this attribute. It starts at `from`.
    Quoted { attribute: &'a str, from: usize },
    /// A comment, a heredoc's text, or a place where nothing fits.
    Elsewhere,
}

/// The index of the block that stands for the file itself.
const FILE: usize = 0;

pub struct Sketch<'a> {
    pub text: &'a str,
    /// The file itself comes first, with an empty kind.
    pub blocks: Vec<SketchedBlock<'a>>,
    /// The index of the innermost block that is open at the end of the text.
    open: usize,
    pub position: Position<'a>,
}

/// What is open within a value or a label.
#[derive(Clone, Copy)]
enum Nesting<'a> {
    Bracket,
    Brace { at_key: bool },
    Quote { from: usize },
    Heredoc { delimiter: &'a str },
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    /// The byte offset of the next character.
    offset: usize,
    blocks: Vec<SketchedBlock<'a>>,
    open: usize,
    /// The words and labels that this line has started with.
    words: Vec<&'a str>,
    /// The attribute whose value is being read.
    attribute: Option<&'a str>,
    nesting: Vec<Nesting<'a>>,
    ends_in_comment: bool,
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

impl<'a> Sketch<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut reader = Reader {
            text,
            blocks: vec![SketchedBlock::default()],
            ..Reader::default()
        };
        while let Some(character) = reader.rest().chars().next() {
            match reader.nesting.last() {
                Some(Nesting::Quote { .. } | Nesting::Heredoc { .. }) => {
                    reader.read_template(character)
                }
                _ => reader.read_code(character),
            }
        }

        Self {
            text,
            position: reader.position(),
            blocks: reader.blocks,
            open: reader.open,
        }
    }

    /// The byte offset at which the word at the end of the text starts.
    pub fn word_start(&self) -> usize {
        self.text.trim_end_matches(is_word).len()
    }

    /// The byte offset of a name or a label that this sketch has found.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub fn open_block(&self) -> &SketchedBlock<'a> {
        &self.blocks[self.open]
    }

    /// The index of the outermost block that is open at the end of the text.
    pub fn open_top_level_block(&self) -> Option<usize> {
        let mut blocks = self.blocks.iter();
        let last = blocks.rposition(|block| block.parent == Some(FILE));
        last.filter(|_| self.open != FILE)
    }

    /// The open blocks from the outermost to the innermost, without the file itself.
    pub fn path(&self) -> Vec<&SketchedBlock<'a>> {
        let inner = std::iter::successors(Some(self.open), |index| self.blocks[*index].parent);
        let mut path: Vec<_> = inner.map(|index| &self.blocks[index]).collect();
        path.pop();
        path.reverse();
        path
    }

    pub fn top_level(&self) -> impl Iterator<Item = &SketchedBlock<'a>> {
        self.blocks
            .iter()
            .filter(|block| block.parent == Some(FILE))
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn position(&self) -> Position<'a> {
        let innermost = self.nesting.last().copied();
        match (innermost, self.attribute, &self.words[..]) {
            _ if self.ends_in_comment => Position::Elsewhere,
            (Some(Nesting::Heredoc { .. }), ..) => Position::Elsewhere,
            (Some(Nesting::Quote { from }), Some(attribute), _) => {
                Position::Quoted { attribute, from }
            }
            (Some(Nesting::Quote { from }), None, [kind]) => Position::Label { kind, from },
            (open, Some(attribute), _) => Position::Expression {
                attribute,
                is_key: matches!(open, Some(Nesting::Brace { at_key: true })),
            },
            (None, None, []) => Position::Name,
            (None, None, [_]) if self.text.ends_with(is_word) => Position::Name,
            _ => Position::Elsewhere,
        }
    }

    /// Reads the next character of a quoted string or a heredoc.
    fn read_template(&mut self, character: char) {
        let rest = self.rest();
        let open = self.nesting[self.nesting.len() - 1];

        // A doubled sign is an escape, and a single one starts an interpolation or a directive.
        if rest.starts_with("$${") || rest.starts_with("%%{") {
            self.offset += 3;
            return;
        }
        if rest.starts_with("${") || rest.starts_with("%{") {
            self.nesting.push(Nesting::Bracket);
            self.offset += 2;
            return;
        }

        self.offset += character.len_utf8();
        match (open, character) {
            (Nesting::Quote { .. }, '\\') => {
                self.offset += usize::from(self.rest().starts_with(['"', '\\']))
            }
            (Nesting::Quote { from }, '"') => {
                self.nesting.pop();
                if self.attribute.is_none() {
                    self.words.push(&self.text[from..self.offset - 1]);
                }
            }
            // An unclosed string ends with its line.
            (Nesting::Quote { .. }, '\n') => self.start_item(),
            (Nesting::Heredoc { delimiter }, '\n') if self.rest_of_line().trim() == delimiter => {
                self.offset += self.rest_of_line().len();
                self.nesting.pop();
            }
            _ => {}
        }
    }

    /// Reads the next comment, word or punctuation outside a string.
    fn read_code(&mut self, character: char) {
        let rest = self.rest();
        if character == '#' || rest.starts_with("//") {
            self.offset += self.rest_of_line().len();
            self.ends_in_comment = self.offset == self.text.len();
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let end = comment.find("*/");
            self.offset += end.map_or(rest.len(), |end| end + "/**/".len());
            self.ends_in_comment = end.is_none();
        } else if rest.starts_with("<<") {
            let line = self.rest_of_line();
            self.offset += line.len();
            self.nesting.push(Nesting::Heredoc {
                delimiter: line.trim_start_matches(['<', '-']).trim(),
            });
        } else if is_word(character) {
            let word = rest.split(|next| !is_word(next)).next().unwrap_or(rest);
            self.offset += word.len();
            if self.attribute.is_none() {
                self.words.push(word);
            }
        } else {
            self.offset += character.len_utf8();
            self.read_punctuation(character);
        }
    }

    fn read_punctuation(&mut self, character: char) {
        let is_before_new_block = character == '\n' && starts_top_level_block(self.rest_of_line());
        match (character, self.nesting.last_mut()) {
            // An unclosed bracket or block ends where the next block plainly starts.
            ('\n', _) if is_before_new_block => {
                self.start_item();
                self.open = FILE;
            }
            ('"', _) => self.nesting.push(Nesting::Quote { from: self.offset }),
            ('\n', None) => self.start_item(),
            ('\n' | ',', Some(Nesting::Brace { at_key })) => *at_key = true,
            ('=' | ':', Some(Nesting::Brace { at_key })) => *at_key = false,
            ('=', None) if self.attribute.is_none() => {
                let name = self.words.first().copied().unwrap_or_default();
                let value = self.rest_of_line().trim();
                let attribute = SketchedAttribute { name, value };
                self.blocks[self.open].attributes.push(attribute);
                self.attribute = Some(name);
            }
            ('{', None) if self.attribute.is_none() => {
                let mut words = self.words.drain(..);
                let kind = words.next().unwrap_or_default();
                let labels = words.collect();
                self.blocks.push(SketchedBlock {
                    kind,
                    labels,
                    parent: Some(self.open),
                    attributes: Vec::new(),
                });
                self.open = self.blocks.len() - 1;
            }
            ('{', _) => self.nesting.push(Nesting::Brace { at_key: true }),
            ('(' | '[', _) => self.nesting.push(Nesting::Bracket),
            ('}', None) => {
                self.start_item();
                self.open = self.blocks[self.open].parent.unwrap_or(FILE);
            }
            (')' | ']' | '}', Some(_)) => {
                self.nesting.pop();
            }
            _ => {}
        }
    }

    /// Forgets the attribute or block header that was being read.
    fn start_item(&mut self) {
        self.words.clear();
        self.nesting.clear();
        self.attribute = None;
    }
}

fn starts_top_level_block(line: &str) -> bool {
    let (word, rest) = line.split_once(' ').unwrap_or_default();
    matches!(
        word,
        "resource" | "data" | "variable" | "output" | "module" | "locals" | "variant" | "service"
    ) && rest.starts_with(['"', '{'])
}
