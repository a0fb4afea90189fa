//! Finds the plan, the log and the configuration among files that come together.

use std::rc::Rc;

use planground_lang::{Entry, Files, MemoryFiles, path};

use crate::recognize::{Kind, recognize};
use crate::{Input, log};

/// What an import would use of files that were dropped together.
#[derive(Default)]
pub struct Selection<'a> {
    /// Failing a JSON plan and a configuration, a binary plan, so that the import can say how to
    /// convert it.
    pub plan: Option<Input<'a>>,
    pub log: Option<Input<'a>>,
    /// The shallowest folder with `.tf` files.
    pub folder: Option<&'a str>,
}

impl<'a> Selection<'a> {
    pub fn of(files: &'a MemoryFiles) -> Selection<'a> {
        let is_configuration = |name: &str| {
            [".tf", ".tofu", ".tf.json", ".tofu.json"]
                .iter()
                .any(|end| name.ends_with(end))
        };
        let mut all: Vec<Input<'a>> = files
            .iter()
            .map(|(name, bytes)| Input { name, bytes })
            .collect();
        // Installed modules bring fixtures of their own.
        all.retain(|file| !file.name.split('/').any(|part| part == ".terraform"));
        all.sort_by_key(|file| file.name.matches('/').count());
        let folder = all
            .iter()
            .find(|file| is_configuration(file.name))
            .map(|file| file.name.rsplit_once('/').map_or(".", |it| it.0));
        all.retain(|file| !is_configuration(file.name));
        let kinds: Vec<(Kind, Input<'a>)> = all
            .into_iter()
            .map(|file| (recognize(file.bytes), file))
            .collect();
        let each = |wanted: Kind| {
            kinds
                .iter()
                .filter(move |(kind, _)| *kind == wanted)
                .map(|(_, file)| *file)
        };
        let mistaken = || each(Kind::BinaryPlan).next().filter(|_| folder.is_none());
        Selection {
            plan: each(Kind::Plan).next().or_else(mistaken),
            // Of two logs of one apply, the one with timestamps says more.
            log: each(Kind::Log).max_by_key(|file| {
                let logged = log::read(file.bytes);
                (
                    logged
                        .iter()
                        .filter(|logged| logged.interval().is_some())
                        .count(),
                    logged.len(),
                )
            }),
            folder,
        }
    }
}

/// The files as one of their folders sees them. Modules may lie outside it.
pub fn within(files: MemoryFiles, folder: &str) -> Rc<dyn Files> {
    Rc::new(Within {
        folder: folder.to_owned(),
        files,
    })
}

struct Within {
    folder: String,
    files: MemoryFiles,
}

impl Files for Within {
    fn read(&self, name: &str) -> Option<Vec<u8>> {
        self.files.read(&path::join(&self.folder, name))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        self.files.list(&path::join(&self.folder, folder))
    }
}
