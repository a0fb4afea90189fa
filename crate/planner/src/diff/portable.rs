//! Takes the traces of one machine out of the values in a real state.
//!
//! A scenario means the same on every machine: heredocs end their lines with `\n`, and absolute
//! paths start at the scenario's folder. Terraform stored the real line endings and paths, which
//! would otherwise look like changes.

use planground_lang::{Sources, Span, Value};

use crate::Key;
use crate::state::{Object, marks::with_part};

/// The object with one attribute as this engine would have evaluated it, if that is any different.
/// `block` is where the object is configured.
pub(crate) fn without_machine(
    object: &Object,
    name: &str,
    sources: &Sources,
    block: Span,
) -> Option<Object> {
    let is_real = object.computed.is_none();
    let stored = object.attributes.get(name).filter(|_| is_real)?;
    let has_crlf = sources
        .text(block.file)
        .split('\n')
        .next()
        .is_some_and(|line| line.ends_with('\r'));
    let root = sources.absolute_root_if_used();
    if !has_crlf && root.is_none() {
        return None;
    }

    let portable = map_strings(stored, &|text| {
        let text = if has_crlf {
            text.replace("\r\n", "\n")
        } else {
            text.to_owned()
        };
        root.as_ref()
            .map_or_else(|| text.clone(), |root| from_root(&text, root))
    });
    Some(Object {
        attributes: with_part(&object.attributes, &Key::Name(name.into()), Some(portable)),
        ..object.clone()
    })
}

fn map_strings(value: &Value, change: &dyn Fn(&str) -> String) -> Value {
    match value.as_str() {
        Some(text) => Value::string(change(text)).inherit(value),
        None => value.map_children(&mut |child| map_strings(child, change)),
    }
}

/// Turns each `/home/me/stack/file` or `C:/me/stack/file` in a text into `/stack/file`, where
/// `root` is `/stack`.
fn from_root(text: &str, root: &str) -> String {
    let words = text.split_inclusive([' ', '\t', '\n', '"', '\'', '=', ',']);
    let shorten = |word: &'_ str| {
        let is_absolute = word.starts_with('/') || word.get(1..3) == Some(":/");
        let ends_name = |rest: &str| {
            !rest.starts_with(|next: char| next.is_alphanumeric() || "-_.".contains(next))
        };
        let mut starts = word
            .rmatch_indices(root)
            .map(|(at, _)| at)
            .filter(|_| is_absolute);
        word[starts
            .find(|at| ends_name(&word[at + root.len()..]))
            .unwrap_or(0)..]
            .to_owned()
    };
    words.map(shorten).collect()
}
