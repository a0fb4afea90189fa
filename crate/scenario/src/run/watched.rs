//! Remembers which files a run has looked at, in order to tell whether its cached results still
//! hold for another set of files.

use std::cell::RefCell;
use std::rc::Rc;

use planground_lang::{Entry, Files};
use rustc_hash::FxHashMap;

/// Files that remember the result of every read and every listing.
pub(super) struct WatchedFiles {
    files: RefCell<Rc<dyn Files>>,
    contents: RefCell<FxHashMap<String, Option<Vec<u8>>>>,
    listings: RefCell<FxHashMap<String, Vec<Entry>>>,
}

impl WatchedFiles {
    pub fn new(files: Rc<dyn Files>) -> WatchedFiles {
        WatchedFiles {
            files: files.into(),
            contents: RefCell::default(),
            listings: RefCell::default(),
        }
    }

    /// Switches to `files` if they would have given the same result for everything that was asked
    /// so far, and tells whether it did.
    pub fn adopt(&self, files: &Rc<dyn Files>) -> bool {
        let (listings, contents) = (self.listings.borrow(), self.contents.borrow());
        let are_same = listings
            .iter()
            .all(|(folder, entries)| listing(&**files, folder) == *entries)
            && contents
                .iter()
                .all(|(path, bytes)| files.read(path) == *bytes);

        if are_same {
            self.files.replace(files.clone());
        }
        are_same
    }
}

/// Lists a folder without `scenario.hcl`. Moving a control for the first time creates that file,
/// which must not count as a change to the configuration.
fn listing(files: &dyn Files, folder: &str) -> Vec<Entry> {
    files
        .list(folder)
        .into_iter()
        .filter(|entry| entry.name != crate::SCENARIO_FILE)
        .collect()
}

impl Files for WatchedFiles {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.contents
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(|| self.files.borrow().read(path))
            .clone()
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let mut listings = self.listings.borrow_mut();
        listings
            .entry(folder.to_owned())
            .or_insert_with(|| listing(&**self.files.borrow(), folder))
            .clone()
    }
}
