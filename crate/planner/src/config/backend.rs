//! Reads the `backend` or `cloud` block, which says where a root module keeps its state.

use std::rc::Rc;

use planground_lang::{Block, Sources, Value, budget::Budget, path};
use planground_provider::Catalog;

use super::folder;
use crate::{Configuration, DEFAULT_WORKSPACE, Dialect, problems::Problems};

/// What a `backend` or `cloud` block says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Backend {
    Local(LocalBackend),
    /// `kind` is the backend's type, such as `s3`, or `cloud`. A `cloud` block can name the one
    /// `workspace` to use.
    Remote {
        kind: Rc<str>,
        workspace: Option<Rc<str>>,
    },
}

/// The settings of the `local` backend. Those that are not set have Terraform's defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LocalBackend {
    path: Option<Rc<str>>,
    workspace_dir: Option<Rc<str>>,
}

impl LocalBackend {
    pub(crate) const SETTINGS: [&str; 2] = ["path", "workspace_dir"];

    /// Takes the settings from an object that holds them by name.
    pub fn new(settings: &Value) -> LocalBackend {
        let text = |name: &str| {
            settings
                .get(name)?
                .as_rc_str()
                .filter(|text| !text.is_empty())
                .cloned()
        };
        LocalBackend {
            path: text("path"),
            workspace_dir: text("workspace_dir"),
        }
    }

    /// The state file of a workspace, as seen from the root module's folder.
    pub fn state_file(&self, workspace: &str) -> String {
        let file = if workspace == DEFAULT_WORKSPACE {
            self.path
                .as_deref()
                .unwrap_or("terraform.tfstate")
                .to_owned()
        } else {
            format!(
                "{}/{workspace}/terraform.tfstate",
                self.workspace_dir
                    .as_deref()
                    .unwrap_or("terraform.tfstate.d")
            )
        };
        path::normalize(&file.replace('\\', "/"))
    }
}

impl Backend {
    /// The backend of a folder whose configuration has errors, as far as its files can be parsed.
    pub fn read(sources: &Sources, folder: &str, dialect: Dialect) -> Option<Backend> {
        let blocks = folder::read(
            sources,
            folder,
            dialect,
            &Catalog::default(),
            &Budget::default(),
            &mut Problems::default(),
        )?;
        Backend::among(&blocks)
    }

    /// Finds the backend in a folder's blocks. The last one wins, since the blocks of override
    /// files come last.
    pub(super) fn among(blocks: &[Block]) -> Option<Backend> {
        let settings = blocks.iter().filter(|block| &*block.kind == "terraform");
        settings
            .flat_map(|block| &block.body.blocks)
            .filter_map(Backend::of_block)
            .next_back()
    }

    fn of_block(block: &Block) -> Option<Backend> {
        match (&*block.kind, block.labels.first()) {
            ("backend", Some(label)) if &*label.text == "local" => {
                Some(Backend::Local(LocalBackend::new(&literal_arguments(block))))
            }
            ("backend", Some(label)) => Some(Backend::Remote {
                kind: label.text.clone(),
                workspace: None,
            }),
            ("cloud", _) => {
                let workspaces = block
                    .body
                    .blocks
                    .iter()
                    .find(|nested| &*nested.kind == "workspaces");
                let workspace =
                    workspaces.and_then(|nested| nested.body.attribute("name")?.value.as_string());
                Some(Backend::Remote {
                    kind: block.kind.clone(),
                    workspace: workspace.map(Rc::from),
                })
            }
            _ => None,
        }
    }
}

fn literal_arguments(block: &Block) -> Value {
    let arguments = block.body.attributes.iter();
    Value::object(
        arguments.filter_map(|argument| {
            Some((argument.name.clone(), argument.value.as_literal()?.clone()))
        }),
    )
}

impl Configuration {
    /// The backend that the root module names, if it names one.
    pub fn backend(&self) -> Option<&Backend> {
        self.root().contents.backend.as_ref()
    }
}
