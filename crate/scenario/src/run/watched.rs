//! Tells whether anything that the stages have looked at is different in another set of files.

use std::cell::RefCell;
use std::rc::Rc;

use planground_lang::{Entry, Files};
use rustc_hash::FxHashMap;

/// Files that remember what they answered.
pub(super) struct Watched {
    files: RefCell<Rc<dyn Files>>,
    contents: RefCell<FxHashMap<String, Option<Vec<u8>>>>,
    listings: RefCell<FxHashMap<String, Vec<Entry>>>,
}

impl Watched {
    pub fn new(files: Rc<dyn Files>) -> Watched {
        Watched {
            files: files.into(),
            contents: RefCell::default(),
            listings: RefCell::default(),
        }
    }

    /// Goes on with `files`, if they would have given every answer so far.
    pub fn adopt(&self, files: &Rc<dyn Files>) -> bool {
        let same = self
            .listings
            .borrow()
            .iter()
            .all(|(folder, entries)| listing(&**files, folder) == *entries)
            && self
                .contents
                .borrow()
                .iter()
                .all(|(path, contents)| files.read(path) == *contents);
        if same {
            self.files.replace(files.clone());
        }
        same
    }
}

/// The first control that is moved creates `scenario.hcl`, which must not count as a change of the
/// configuration.
fn listing(files: &dyn Files, folder: &str) -> Vec<Entry> {
    files
        .list(folder)
        .into_iter()
        .filter(|entry| entry.name != crate::SCENARIO_FILE)
        .collect()
}

impl Files for Watched {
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
