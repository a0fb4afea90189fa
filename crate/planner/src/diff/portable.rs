//! Takes the traces of one machine out of the values in a real state.
//!
//! A scenario means the same on every machine: heredocs end their lines with `\n`, and absolute
//! paths start at the scenario's folder. Terraform stored the real line endings and paths, which
//! would otherwise look like changes.

use planground_lang::{Sources, Span, Value};

use crate::{
    Key,
    state::{Object, paths::with_part},
};

/// The object with one attribute as planground would have evaluated it, or `None` if that cannot
/// make a difference. `block` is where the object is configured.
pub(crate) fn with_portable_attribute(
    stored: &Object,
    name: &str,
    sources: &Sources,
    block: Span,
) -> Option<Object> {
    if !stored.is_real() || stored.address.resource.built_in_type().is_some() {
        return None;
    }
    let attribute = stored.attributes.get(name)?;

    let first_line = sources
        .text(block.file)
        .split('\n')
        .next()
        .map(|line| line.ends_with('\r'));
    let has_crlf = first_line == Some(true);
    let root = sources.absolute_root_if_used();
    if !has_crlf && root.is_none() {
        return None;
    }

    let portable = map_strings(attribute, &|text| {
        let text = if has_crlf {
            text.replace("\r\n", "\n")
        } else {
            text.to_owned()
        };
        match &root {
            Some(root) => shorten_paths(&text, root),
            None => text,
        }
    });
    let attributes = with_part(&stored.attributes, &Key::Name(name.into()), Some(portable));
    Some(Object {
        attributes,
        ..stored.clone()
    })
}

fn map_strings(value: &Value, change: &dyn Fn(&str) -> String) -> Value {
    match value.as_str() {
        Some(text) => Value::string(change(text)).inherit(value),
        None => value.map_children(&mut |child| map_strings(child, change)),
    }
}

/// If `root` is `/stack`, this turns each `/home/me/stack/file` or `C:/me/stack/file` in a text
/// into `/stack/file`.
fn shorten_paths(text: &str, root: &str) -> String {
    let words = text.split_inclusive([' ', '\t', '\n', '"', '\'', '=', ',']);
    words.map(|word| shorten_path(word, root)).collect()
}

fn shorten_path<'a>(word: &'a str, root: &str) -> &'a str {
    let is_absolute = word.starts_with('/') || word.get(1..3) == Some(":/");
    if !is_absolute {
        return word;
    }

    // The root must match a whole name, so `/stack` is not found in `/stack-old`.
    let continues_name = |next: char| next.is_alphanumeric() || "-_.".contains(next);
    let mut from_root = word.rmatch_indices(root).map(|(start, _)| &word[start..]);
    from_root
        .find(|rest| !rest[root.len()..].starts_with(continues_name))
        .unwrap_or(word)
}
