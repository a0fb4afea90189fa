//! Reads a `.case` file. `tests/conformance/README.md` describes the format.

use std::fs;
use std::path::Path;

pub struct Case {
    /// The flags of each step.
    pub steps: Vec<Vec<String>>,
    files: Vec<CaseFile>,
}

struct CaseFile {
    path: String,
    /// The step before which the file is written, counted from 1.
    step: usize,
    text: String,
}

impl Case {
    pub fn parse(text: &str) -> Case {
        let mut header = Vec::new();
        let mut files: Vec<CaseFile> = Vec::new();
        for line in text.split_inclusive('\n') {
            match (CaseFile::started_by(line), files.last_mut()) {
                (Some(file), _) => files.push(file),
                (None, Some(file)) => file.text.push_str(line),
                (None, None) => header.push(line.trim_end()),
            }
        }

        let is_opentofu = header.contains(&"oracle: tofu");
        let step = |flags: &str| {
            let mut flags = shlex::split(flags).unwrap();
            flags.extend(is_opentofu.then(|| "--dialect=opentofu".to_owned()));
            flags
        };
        let steps = header
            .iter()
            .filter_map(|line| line.strip_prefix("step:"))
            .map(step)
            .collect();

        Case { steps, files }
    }

    /// Writes the files that are new or different in this step.
    pub fn write_files(&self, folder: &Path, step: usize) {
        for file in self.files.iter().filter(|file| file.step == step) {
            let path = folder.join(&file.path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &file.text).unwrap();
        }
    }
}

impl CaseFile {
    /// The file that a line such as `-- main.tf --` or `-- 2/main.tf --` starts.
    fn started_by(line: &str) -> Option<CaseFile> {
        let name = line.strip_prefix("-- ")?.strip_suffix(" --\n")?;
        let numbered = name
            .split_once('/')
            .and_then(|(step, path)| Some((step.parse().ok()?, path)));
        let (step, path) = numbered.unwrap_or((1, name));

        Some(CaseFile {
            path: path.to_owned(),
            step,
            text: String::new(),
        })
    }
}
