//! Compresses a wasm module with LZMA, for `web/engine/unpack.js` to restore.
//!
//! Static hosts compress with gzip at best, which leaves a module about a third larger than this does. The result is
//! itself a module, with nothing in it but a custom section, so that it is served and loaded like any other.

use std::{env, error::Error, fs, io::Write};

use lzma_rust2::{LzmaOptions, LzmaWriter};

const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";
const CUSTOM_SECTION: u8 = 0;
/// After its length.
const SECTION_NAME: &[u8] = b"\x04lzma";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [input, output] = arguments.as_slice() else {
        return Err("usage: planground-pack MODULE.wasm PACKED.wasm".into());
    };
    let module = fs::read(input)?;
    // Wasm is not aligned, so a byte's position says nothing and the byte before it says much.
    let options = LzmaOptions { lc: 4, lp: 0, pb: 0, nice_len: 128, ..LzmaOptions::with_preset(6) };
    let mut section = LzmaWriter::new_use_header(SECTION_NAME.to_vec(), &options, Some(module.len() as u64))?;
    section.write_all(&module)?;
    let section = section.finish()?;
    // Seven bits a byte, with the top bit set on all but the last.
    let length =
        [0, 7, 14, 21, 28].map(|shift| (section.len() >> shift & 0x7f) as u8 | if shift < 28 { 0x80 } else { 0 });
    Ok(fs::write(output, [EMPTY_MODULE, &[CUSTOM_SECTION], &length, &section].concat())?)
}
