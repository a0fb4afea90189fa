//! Accepts long flags with one dash, as Terraform writes them.

use std::ffi::OsString;

/// Gives `-var=n=2` and the like their second dash. The only short flags are `-h` and `-V`, so
/// this cannot be mistaken for several short flags.
pub fn accept_single_dashes(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut flags_ended = false;
    let respell = |argument: OsString| {
        flags_ended |= argument == "--";
        match argument.as_encoded_bytes() {
            [b'-', b'a'..=b'z', b'a'..=b'z', ..] if !flags_ended => {
                OsString::from_iter(["-".into(), argument])
            }
            _ => argument,
        }
    };
    arguments.into_iter().map(respell).collect()
}
