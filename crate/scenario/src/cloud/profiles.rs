//! The built-in profiles: files of `simulate` blocks, one for each provider.
//!
//! Links name the edition that they were made with, so a released edition never changes. New
//! figures go into a new folder, with new rows in [`FILES`].

use std::cell::OnceCell;
use std::rc::Rc;

use planground_lang::{MemoryFiles, Sources};

use crate::settings::Reader;
use crate::{Block, Origin};

/// The edition, the provider and the text.
const FILES: [(u32, &str, &str); 5] = [
    (
        1,
        "aws",
        concat!(
            include_str!("../../profiles/1/aws.hcl"),
            include_str!("../../profiles/1/aws-data.hcl")
        ),
    ),
    (1, "azurerm", include_str!("../../profiles/1/azurerm.hcl")),
    (1, "github", include_str!("../../profiles/1/github.hcl")),
    (1, "google", include_str!("../../profiles/1/google.hcl")),
    (1, "vsphere", include_str!("../../profiles/1/vsphere.hcl")),
];

thread_local! {
    /// Each file is parsed when a plan first uses its provider.
    static PARSED: [OnceCell<Rc<Profile>>; FILES.len()] = Default::default();
}

/// How one provider behaves unless a scenario says otherwise.
pub struct Profile {
    pub provider: &'static str,
    /// The profile's own text, in the language of `scenario.hcl`.
    pub text: &'static str,
    /// Weakest first.
    pub blocks: Vec<Rc<Block>>,
}

impl Profile {
    /// The providers that an edition has a profile for.
    pub fn providers(edition: u32) -> impl Iterator<Item = &'static str> {
        FILES
            .iter()
            .filter(move |file| file.0 == edition)
            .map(|file| file.1)
    }

    pub fn of(provider: &str, edition: u32) -> Option<Rc<Profile>> {
        let provider = if provider == "google-beta" {
            "google"
        } else {
            provider
        };
        let position = FILES
            .iter()
            .position(|file| file.0 == edition && file.1 == provider)?;
        let (_, provider, text) = FILES[position];
        Some(PARSED.with(|parsed| {
            parsed[position]
                .get_or_init(|| Rc::new(Profile::read(provider, text)))
                .clone()
        }))
    }

    fn read(provider: &'static str, text: &'static str) -> Profile {
        let sources = Rc::new(Sources::new(Rc::new(MemoryFiles::new())));
        let mut reader = Reader::new(&sources);
        let root = reader.file(sources.add(provider, text), Origin::Profile(provider));
        debug_assert_eq!(reader.diagnostics, [], "in the {provider} profile");
        Profile {
            provider,
            text,
            blocks: super::weakest_first(root.blocks),
        }
    }
}
