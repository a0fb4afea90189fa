//! Writes the difference between two values, in the notation of a printed plan.

use std::rc::Rc;

use planground_lang::{Value, is_identifier, quote};

use planground_provider::is_equivalent;

use crate::diff::attribute_names;

/// Longer lists are cut short, so that n instances that each hold n ids print in linear space.
const SHOWN_ELEMENTS: usize = 40;

/// Names are padded so that their equals signs line up, but not beyond this width.
const WIDEST_ALIGNED_NAME: usize = 60;

/// The indentation level of a resource's own attributes. Outputs are at level 0.
pub(super) const ATTRIBUTE_DEPTH: usize = 1;

/// A value before and after a change. Either side may be absent.
#[derive(Clone, Copy)]
pub(super) struct ValueChange<'a> {
    pub before: Option<&'a Value>,
    pub after: Option<&'a Value>,
}

pub(super) type NamedChanges<'a> = Vec<(&'a Rc<str>, ValueChange<'a>)>;

impl<'a> ValueChange<'a> {
    pub fn sides(self) -> impl Iterator<Item = &'a Value> {
        self.before.into_iter().chain(self.after)
    }

    /// The change of each attribute of two objects, in the order of their names. A null counts as
    /// absent.
    pub fn attributes(self) -> NamedChanges<'a> {
        let mut names: Vec<&Rc<str>> = self.sides().flat_map(attribute_names).collect();
        names.sort();
        names.dedup();

        let attribute = |object: Option<&'a Value>, name: &str| {
            object?.get(name).filter(|value| !value.is_null())
        };
        names
            .into_iter()
            .map(|name| {
                (
                    name,
                    ValueChange {
                        before: attribute(self.before, name),
                        after: attribute(self.after, name),
                    },
                )
            })
            .filter(|(_, change)| change.sides().next().is_some())
            .collect()
    }

    fn is_unchanged(self) -> bool {
        match (self.before, self.after) {
            (Some(before), Some(after)) => {
                before.is_sensitive() == after.is_sensitive() && is_equivalent(before, after)
            }
            _ => false,
        }
    }

    fn sign(self) -> char {
        match (self.before, self.after) {
            (None, _) => '+',
            (_, None) => '-',
            _ if self.is_unchanged() => ' ',
            _ => '~',
        }
    }

    /// Whether both sides are the kind of collection that `length` measures, and are worth showing
    /// part by part.
    fn is_expandable(self, length: fn(&Value) -> Option<usize>) -> bool {
        self.sides()
            .all(|side| !side.is_sensitive() && length(side).is_some())
            && self.sides().any(|side| length(side) > Some(0))
    }
}

/// A planned object does not store the attributes that its provider will compute. This adds those
/// that the old object has, since they would otherwise look as if they were removed.
pub(super) fn with_unknown_successors(before: &Value, after: &Value) -> Value {
    if let (Some(old), Some(new)) = (before.elements(), after.elements())
        && new.iter().any(|element| element.rest().is_some())
    {
        let elements = new
            .iter()
            .enumerate()
            .map(|(index, new)| match old.get(index) {
                Some(old) => with_unknown_successors(old, new),
                None => new.clone(),
            });
        return Value::tuple(elements.collect()).inherit(after);
    }

    let (Some(old), Some(rest)) = (before.entries(), after.rest()) else {
        return after.clone();
    };
    let successors = old.iter().filter_map(|(name, old)| {
        let successor = match after.get(name) {
            Some(new) => with_unknown_successors(old, new),
            None if rest.shape.is_some() => {
                Some(rest.attribute(name)).filter(|it| !it.is_known())?
            }
            None => return None,
        };
        Some((name.clone(), successor))
    });
    let stored = after.entries().unwrap_or_default().iter().cloned();
    Value::open_object(stored.chain(successors), rest.clone()).inherit(after)
}

/// What a value stands in.
#[derive(Clone, Copy)]
enum Position<'a> {
    /// `label` is the padded name with its equals sign, and `note` is a comment for the end of the
    /// line.
    Attribute {
        label: &'a str,
        note: &'a str,
    },
    Element,
}

/// Writes each attribute that differs on a line of its own, with the comment that `note` gives for
/// its name.
pub(super) fn write_attributes(
    lines: &mut Vec<String>,
    depth: usize,
    mut attributes: NamedChanges<'_>,
    note: &dyn Fn(&str) -> &'static str,
) {
    // As in Terraform, a resource's id is shown even if it does not change.
    let total = attributes.len();
    attributes.retain(|(name, change)| {
        !change.is_unchanged() || (depth == ATTRIBUTE_DEPTH && &***name == "id")
    });

    let written = |name: &str| {
        if is_identifier(name) {
            name.to_owned()
        } else {
            quote(name)
        }
    };
    let widths = attributes
        .iter()
        .map(|(name, _)| written(name).chars().count());
    let width = widths.max().unwrap_or(0).min(WIDEST_ALIGNED_NAME);

    for (name, change) in &attributes {
        let label = format!("{:width$} = ", written(name));
        write_value(
            lines,
            depth,
            *change,
            Position::Attribute {
                label: &label,
                note: note(name),
            },
        );
    }
    write_hidden_count(
        lines,
        depth,
        total - attributes.len(),
        "unchanged attribute",
    );
}

fn write_elements(lines: &mut Vec<String>, depth: usize, change: ValueChange<'_>) {
    let before = change.before.and_then(Value::elements).unwrap_or_default();
    let after = change.after.and_then(Value::elements).unwrap_or_default();
    let length = before.len().max(after.len());

    let shown: Vec<ValueChange<'_>> = (0..length)
        .map(|index| ValueChange {
            before: before.get(index),
            after: after.get(index),
        })
        .filter(|element| !element.is_unchanged())
        .take(SHOWN_ELEMENTS)
        .collect();
    for element in &shown {
        write_value(lines, depth, *element, Position::Element);
    }

    let noun = if shown.len() < SHOWN_ELEMENTS {
        "unchanged element"
    } else {
        "more element"
    };
    write_hidden_count(lines, depth, length - shown.len(), noun);
}

fn write_value(
    lines: &mut Vec<String>,
    depth: usize,
    change: ValueChange<'_>,
    position: Position<'_>,
) {
    let (label, note, comma) = match position {
        Position::Attribute { label, note } => (label, note, ""),
        Position::Element => ("", "", ","),
    };
    let indent = "    ".repeat(depth);
    let sign = change.sign();

    if change.is_expandable(|side| side.entries().map(<[_]>::len)) {
        lines.push(format!("{indent}  {sign} {label}{{{note}"));
        write_attributes(lines, depth + 1, change.attributes(), &|_| "");
        lines.push(format!("{indent}    }}{comma}"));
        return;
    }
    if change.is_expandable(|side| side.elements().map(<[_]>::len)) {
        lines.push(format!("{indent}  {sign} {label}[{note}"));
        write_elements(lines, depth + 1, change);
        lines.push(format!("{indent}    ]{comma}"));
        return;
    }

    let text = match (change.before, change.after, position) {
        // If only one side is sensitive, the other may be the same secret or its predecessor.
        (Some(before), Some(after), _)
            if after.contains_sensitive() != before.contains_sensitive() =>
        {
            let hidden = |value: &Value| super::sensitive_if(value.is_known(), value);
            format!("{} -> {}", hidden(before), hidden(after))
        }
        (Some(before), Some(after), _) if sign == '~' => {
            format!("{} -> {}", one_line(before), one_line(after))
        }
        (Some(before), None, Position::Attribute { .. }) => format!("{} -> null", one_line(before)),
        (before, after, _) => after.or(before).map(one_line).unwrap_or_default(),
    };
    lines.push(format!("{indent}  {sign} {label}{text}{comma}{note}"));
}

fn write_hidden_count(lines: &mut Vec<String>, depth: usize, count: usize, noun: &str) {
    if count > 0 {
        let indent = "    ".repeat(depth);
        let plural = if count == 1 { "" } else { "s" };
        lines.push(format!("{indent}    # ({count} {noun}{plural} hidden)"));
    }
}

fn one_line(value: &Value) -> String {
    match value.elements() {
        Some(elements) if elements.len() > SHOWN_ELEMENTS && !value.is_sensitive() => {
            format!("[{} elements]", elements.len())
        }
        _ => value.to_string(),
    }
}
