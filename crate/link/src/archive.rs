//! The inside of a link: the editions that it needs, then its files and its focus, compressed.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use planground_lang::{Diagnostic, MemoryFiles};
use planground_scenario::{FORMAT, PROFILES};

use crate::layout::check_paths;
use crate::migrate::with_byte_order_mark;
use crate::{Focus, MAX_FILES, MAX_UNPACKED_BYTES, Shared, damaged, needs_newer_version};

const MOMENT: u64 = 1;
const VARIANT: u64 = 2;
const SELECTION: u64 = 3;

/// Beyond this size the best compression takes seconds, for a result that no link could hold
/// anyway.
const BEST_COMPRESSION_BYTES: usize = 1 << 20;

pub fn pack(shared: &Shared) -> Result<Vec<u8>, Diagnostic> {
    let paths: Vec<&str> = shared.files.iter().map(|(path, _)| path).collect();
    if paths.len() > MAX_FILES {
        return Err(too_big());
    }
    check_paths(&paths)?;

    let mut body = Vec::new();
    write_number(&mut body, paths.len() as u64);
    for (path, contents) in shared.files.iter() {
        write_bytes(&mut body, path.as_bytes());
        write_bytes(&mut body, contents);
    }
    let Focus {
        at_ms,
        variant,
        selection,
    } = &shared.focus;
    let moment = at_ms.map(|at| at.to_string());
    for (tag, text) in [
        (MOMENT, &moment),
        (VARIANT, variant),
        (SELECTION, selection),
    ] {
        if let Some(text) = text {
            write_number(&mut body, tag);
            write_bytes(&mut body, text.as_bytes());
        }
    }
    if body.len() > MAX_UNPACKED_BYTES {
        return Err(too_big());
    }

    let mut contents = Vec::new();
    write_number(&mut contents, shared.format.into());
    write_number(&mut contents, shared.profiles.into());
    contents.extend(compress_to_vec(
        &body,
        if body.len() <= BEST_COMPRESSION_BYTES {
            10
        } else {
            4
        },
    ));
    Ok(contents)
}

pub fn unpack(contents: &[u8]) -> Result<Shared, Diagnostic> {
    let mut header = Reader(contents);
    let format = header.edition("scenario format", FORMAT)?;
    let profiles = header.edition("profile edition", PROFILES)?;
    let body = decompress_to_vec_with_limit(header.0, MAX_UNPACKED_BYTES).map_err(|error| {
        if error.status == TINFLStatus::HasMoreOutput {
            too_big()
        } else {
            damaged()
        }
    })?;

    let mut body = Reader(&body);
    let count = body.number()?;
    if count > MAX_FILES as u64 {
        return Err(too_big());
    }
    let files = (0..count)
        .map(|_| Ok((body.text()?, body.bytes()?)))
        .collect::<Result<Vec<_>, Diagnostic>>()?;
    check_paths(&files.iter().map(|(path, _)| *path).collect::<Vec<_>>())?;

    let mut focus = Focus::default();
    while !body.0.is_empty() {
        match body.number()? {
            MOMENT => focus.at_ms = Some(body.text()?.parse().map_err(|_| damaged())?),
            VARIANT => focus.variant = Some(body.text()?.to_owned()),
            SELECTION => focus.selection = Some(body.text()?.to_owned()),
            // A later release may point at more things, without changing the run.
            _ => drop(body.bytes()?),
        }
    }
    let files = files
        .into_iter()
        .map(|(path, contents)| (path, with_byte_order_mark(path, contents)));
    Ok(Shared {
        files: MemoryFiles::from_iter(files),
        focus,
        format,
        profiles,
    })
}

fn too_big() -> Diagnostic {
    let megabytes = MAX_UNPACKED_BYTES >> 20;
    let detail = format!(
        "A link or a scenario file holds at most {megabytes} MB, in at most {MAX_FILES} files."
    );
    Diagnostic::error("The scenario is too big to share", detail).hint("Send its folder instead.")
}

/// Unsigned LEB128.
pub(super) fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(super) fn write_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    write_number(out, bytes.len() as u64);
    out.extend(bytes);
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self) -> Result<u64, Diagnostic> {
        let mut number = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.0.split_off_first().ok_or_else(damaged)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Ok(number);
            }
        }
        Err(damaged())
    }

    fn edition(&mut self, what: &str, latest: u32) -> Result<u32, Diagnostic> {
        match self.number()? {
            0 => Err(damaged()),
            found if found > latest.into() => Err(needs_newer_version(what, found, latest)),
            found => Ok(found as u32),
        }
    }

    fn bytes(&mut self) -> Result<&'a [u8], Diagnostic> {
        let length = usize::try_from(self.number()?).map_err(|_| damaged())?;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    fn text(&mut self) -> Result<&'a str, Diagnostic> {
        str::from_utf8(self.bytes()?).map_err(|_| damaged())
    }
}
