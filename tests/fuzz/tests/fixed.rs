//! Runs the inputs in `fixed/`, each of which once showed a bug.

use std::{fs, panic};

#[test]
fn inputs_that_once_showed_a_fault_pass() {
    let (mut count, mut failed) = (0, Vec::new());
    for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixed"))
        .unwrap()
        .flatten()
    {
        let target = planground_fuzz::target(folder.file_name().to_str().unwrap()).unwrap();
        for file in fs::read_dir(folder.path()).unwrap().flatten() {
            count += 1;
            if panic::catch_unwind(|| target(&fs::read(file.path()).unwrap())).is_err() {
                failed.push(file.path());
            }
        }
    }
    assert!(count > 0 && failed.is_empty(), "{failed:#?}");
}
