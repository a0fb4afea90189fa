//! The text of the catalog's files. The command line has them all compiled in. In WebAssembly they
//! would be most of the download, so there the host supplies those that a scenario needs.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;

use super::listed::ListedProvider;

macro_rules! catalog_files {
    ($($name:literal),*) => {
        /// The providers that the catalog has a file for. Each of their types starts with the name.
        pub const NAMES: &[&str] = &[$($name),*];

        #[cfg(not(target_family = "wasm"))]
        fn compiled_in(name: &str) -> Option<&'static str> {
            match name {
                $($name => Some(include_str!(concat!("../../catalog/", $name, ".json"))),)*
                _ => None,
            }
        }
    };
}

catalog_files!(
    "aws",
    "azuread",
    "azurerm",
    "github",
    "google",
    "helm",
    "kubernetes",
    "local",
    "random",
    "time",
    "tls"
);

#[cfg(target_family = "wasm")]
fn compiled_in(_: &str) -> Option<&'static str> {
    None
}

thread_local! {
    /// A provider keeps the types that it has decoded, so it lives as long as the program.
    static LOADED: RefCell<FxHashMap<&'static str, Rc<ListedProvider>>> = RefCell::default();
}

/// Supplies the text of a provider's file. The error is a sentence for the user.
pub fn supply(name: &str, text: String) -> Result<(), String> {
    let name = NAMES.iter().find(|known| **known == name);
    let loaded = name.and_then(|name| Some((*name, ListedProvider::new(name, text.into())?)));
    let (name, provider) = loaded.ok_or("This is not a file of planground's provider data.")?;

    LOADED.with_borrow_mut(|loaded| loaded.insert(name, Rc::new(provider)));
    Ok(())
}

pub(crate) fn provider_named(name: &str) -> Option<Rc<ListedProvider>> {
    let name = *NAMES.iter().find(|known| **known == name)?;
    LOADED.with_borrow_mut(|loaded| {
        if !loaded.contains_key(name) {
            let provider = ListedProvider::new(name, compiled_in(name)?.into())?;
            loaded.insert(name, Rc::new(provider));
        }
        loaded.get(name).cloned()
    })
}

/// The providers that are not loaded although a file mentions them.
pub fn missing_for(text: &str) -> impl Iterator<Item = &'static str> {
    let unloaded = NAMES
        .iter()
        .copied()
        .filter(|name| provider_named(name).is_none());
    unloaded.filter(|name| is_mentioned(name, text))
}

/// Whether a configuration or a state seems to have a type of this provider. This looks only at the
/// text, so that it also works for a file with errors.
pub fn is_mentioned(name: &str, text: &str) -> bool {
    let starts_type = |start: usize| {
        let before = text[..start].trim_end_matches([' ', '\t', '"', ':']);
        let follows_keyword = ["resource", "data", "ephemeral", "\"type"]
            .iter()
            .any(|keyword| before.ends_with(keyword));

        // In JSON, a type is the key of an object.
        let is_quoted = text[..start].ends_with('"');
        let name = if is_quoted { &text[start..] } else { "" };
        let after_name = name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let after_key = after_name
            .strip_prefix('"')
            .and_then(|it| it.trim_start().strip_prefix(':'));
        follows_keyword || after_key.is_some_and(|value| value.trim_start().starts_with(['{', '[']))
    };

    text.match_indices(name).any(|(start, _)| {
        let rest = &text[start + name.len()..];
        let is_built_in = name == "time" && rest.starts_with("_sleep");
        rest.starts_with('_') && !is_built_in && starts_type(start)
    })
}

#[cfg(test)]
mod tests {
    use super::is_mentioned;

    #[test]
    fn a_provider_is_mentioned_only_where_a_type_can_stand() {
        for text in [
            "resource \"aws_vpc\" \"a\"",
            "data aws_ami a",
            "{\"aws_vpc\": {",
            "\"type\": \"aws_vpc\"",
        ] {
            assert!(is_mentioned("aws", text), "{text}");
        }
        for text in [
            "variable \"aws_region\" {}",
            "name = \"aws_thing\"",
            "x = var.aws_region",
            "resource \"awscc_x\" \"a\"",
        ] {
            assert!(!is_mentioned("aws", text), "{text}");
        }
        assert!(!is_mentioned("time", "resource \"time_sleep\" \"a\""));
    }
}
