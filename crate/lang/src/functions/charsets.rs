//! `textencodebase64` and `textdecodebase64`, which convert text to and from other character sets.
//!
//! encoding_rs does the converting. It follows the WHATWG standard for browsers, whereas Terraform
//! follows the IANA registry, so this file accounts for where the two differ.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use encoding_rs::{BIG5, EUC_JP, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1254, mem};

use super::call::text;
use super::encoding::{from_base64, to_base64};
use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;

pub(super) const FUNCTIONS: &[Function] = &[
    function("textdecodebase64", &[STRING, STRING], STRING, decode).slow(),
    function("textencodebase64", &[STRING, STRING], STRING, encode).slow(),
];

const UNSUPPORTED: &str = "does not support this character set here";

fn encode(call: &mut Call) -> CallResult {
    let Some(charset) = Charset::of(call)? else {
        return Ok(call.made_up_with_warning(UNSUPPORTED));
    };

    // encoding_rs finds a Chinese, Japanese or Korean character by searching a table.
    if matches!(charset, Charset::MultiByte(_)) {
        let searches = call
            .text(0)
            .chars()
            .filter(|character| !character.is_ascii());
        call.spend(price::SETUP * searches.count())?;
    }

    match charset.encode(call.text(0)) {
        Some(bytes) => to_base64(&bytes),
        // Terraform also writes the extensions of these two, JIS X 0212 and HKSCS, which browsers only
        // read.
        None if matches!(charset, Charset::MultiByte(encoding) if [EUC_JP, BIG5].contains(&encoding)) => {
            Ok(call.made_up_with_warning(
                "cannot write some of these characters in this character set here",
            ))
        }
        None => Err(Failure::argument(
            0,
            "it has characters that this character set lacks",
        )),
    }
}

fn decode(call: &mut Call) -> CallResult {
    let bytes = from_base64(call)?;
    let Some(charset) = Charset::of(call)? else {
        return Ok(call.made_up_with_warning(UNSUPPORTED));
    };

    // Terraform detects invalid bytes by their replacement, so it refuses a real U+FFFD too.
    match charset.decode(&bytes) {
        Some(decoded) if !decoded.contains(char::REPLACEMENT_CHARACTER) => text(decoded),
        _ => Err(Failure::argument(0, "it is not text in this character set")),
    }
}

#[derive(Clone, Copy)]
enum Charset {
    Utf8,
    /// It is written big-endian after a byte order mark, and read as that mark says.
    Utf16,
    Utf16BigEndian,
    Utf16LittleEndian,
    // Browsers take the next three for Windows code pages, which have letters where they have none.
    Ascii,
    Latin1,
    Latin5,
    SingleByte(&'static Encoding),
    MultiByte(&'static Encoding),
}

/// The control characters that follow ASCII. Browsers use them for the gaps in a single-byte
/// character set, where Terraform gives an error.
const C1_CONTROLS: RangeInclusive<char> = '\u{80}'..='\u{9f}';

impl Charset {
    /// The character set that the second argument names. It is `None` for one that Terraform has
    /// and encoding_rs lacks.
    fn of(call: &Call) -> Result<Option<Charset>, Failure> {
        let name = call.text(1).trim().to_ascii_lowercase();
        let is_listed = |names: &str| names.split(' ').any(|listed| listed == name);
        if is_listed(UNSUPPORTED_NAMES) {
            return Ok(None);
        }

        let Some(names) = NAMES.iter().find(|names| is_listed(names)) else {
            let name = call[1].describe_briefly();
            return Err(Failure::argument(
                1,
                format!("{name} is not a character set that Terraform supports"),
            ));
        };
        Ok(names.split(' ').next().and_then(Charset::named))
    }

    fn named(preferred_name: &str) -> Option<Charset> {
        Some(match preferred_name {
            "utf-8" => Charset::Utf8,
            "utf-16" => Charset::Utf16,
            "utf-16be" => Charset::Utf16BigEndian,
            "utf-16le" => Charset::Utf16LittleEndian,
            "us-ascii" => Charset::Ascii,
            "iso-8859-1" => Charset::Latin1,
            "iso-8859-9" => Charset::Latin5,
            _ => match Encoding::for_label(preferred_name.as_bytes())? {
                encoding if encoding.is_single_byte() => Charset::SingleByte(encoding),
                encoding => Charset::MultiByte(encoding),
            },
        })
    }

    /// Gives `None` if the character set lacks one of the characters.
    fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        // encoding_rs only reads UTF-16, since browsers never write it.
        let units = text.encode_utf16();
        let bytes = match self {
            Charset::Utf8 | Charset::Ascii => text.as_bytes().into(),
            Charset::Utf16 => [0xfeff]
                .into_iter()
                .chain(units)
                .flat_map(u16::to_be_bytes)
                .collect(),
            Charset::Utf16BigEndian => units.flat_map(u16::to_be_bytes).collect(),
            Charset::Utf16LittleEndian => units.flat_map(u16::to_le_bytes).collect(),
            Charset::Latin1 => mem::is_str_latin1(text).then(|| mem::encode_latin1_lossy(text))?,
            Charset::Latin5 => text.chars().map(encode_latin5).collect::<Option<_>>()?,
            Charset::SingleByte(encoding) | Charset::MultiByte(encoding) => encoding.encode(text).0,
        };

        // For a character that is lacking, browsers write a similar one or an HTML escape.
        (self.decode(&bytes)? == text).then_some(bytes)
    }

    /// Gives `None` if the bytes are not valid in the character set.
    fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        let strictly = |encoding: &'static Encoding, bytes| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes)
        };

        match self {
            Charset::Utf8 => strictly(UTF_8, bytes),
            Charset::Utf16 => match Encoding::for_bom(bytes) {
                Some((encoding, mark_length)) if encoding != UTF_8 => {
                    strictly(encoding, &bytes[mark_length..])
                }
                _ => strictly(UTF_16BE, bytes),
            },
            Charset::Utf16BigEndian => strictly(UTF_16BE, bytes),
            Charset::Utf16LittleEndian => strictly(UTF_16LE, bytes),
            Charset::Ascii => strictly(UTF_8, bytes).filter(|text| text.is_ascii()),
            Charset::Latin1 => Some(mem::decode_latin1(bytes)),
            Charset::Latin5 => {
                let as_windows = strictly(WINDOWS_1254, bytes)?;
                let characters = as_windows.chars().zip(bytes).map(|(character, &byte)| {
                    if C1_CONTROLS.contains(&byte.into()) {
                        byte.into()
                    } else {
                        character
                    }
                });
                Some(characters.collect())
            }
            Charset::SingleByte(encoding) => strictly(encoding, bytes)
                .filter(|text| !text.contains(|character| C1_CONTROLS.contains(&character))),
            Charset::MultiByte(encoding) => strictly(encoding, bytes),
        }
    }
}

/// Latin-5 is Windows-1254 with the control characters in place of that code page's extra letters.
fn encode_latin5(character: char) -> Option<u8> {
    if C1_CONTROLS.contains(&character) {
        return character.try_into().ok();
    }
    WINDOWS_1254
        .encode(character.encode_utf8(&mut [0; 4]))
        .0
        .first()
        .copied()
}

/// IANA's names for each character set, with the preferred one first. Browsers lack some of them,
/// and have others that Terraform refuses, such as `utf8` and `cp1252`.
const NAMES: &[&str] = &[
    "utf-8 csutf8",
    "utf-16 csutf16",
    "utf-16be csutf16be",
    "utf-16le csutf16le",
    "us-ascii us iso-ir-6 ansi_x3.4-1968 ansi_x3.4-1986 iso_646.irv:1991 iso646-us ibm367 cp367 \
     csascii",
    "iso-8859-1 iso_8859-1 iso_8859-1:1987 iso-ir-100 latin1 l1 ibm819 cp819 csisolatin1",
    "iso-8859-2 iso_8859-2 iso_8859-2:1987 iso-ir-101 latin2 l2 csisolatin2",
    "iso-8859-3 iso_8859-3 iso_8859-3:1988 iso-ir-109 latin3 l3 csisolatin3",
    "iso-8859-4 iso_8859-4 iso_8859-4:1988 iso-ir-110 latin4 l4 csisolatin4",
    "iso-8859-5 iso_8859-5 iso_8859-5:1988 iso-ir-144 cyrillic csisolatincyrillic",
    "iso-8859-6 iso_8859-6 iso_8859-6:1987 iso-ir-127 ecma-114 asmo-708 arabic csisolatinarabic",
    "iso-8859-6-e iso_8859-6-e csiso88596e",
    "iso-8859-6-i iso_8859-6-i csiso88596i",
    "iso-8859-7 iso_8859-7 iso_8859-7:1987 iso-ir-126 elot_928 ecma-118 greek greek8 \
     csisolatingreek",
    "iso-8859-8 iso_8859-8 iso_8859-8:1988 iso-ir-138 hebrew csisolatinhebrew",
    "iso-8859-8-e iso_8859-8-e csiso88598e",
    "iso-8859-8-i iso_8859-8-i csiso88598i",
    "iso-8859-9 iso_8859-9 iso_8859-9:1989 iso-ir-148 latin5 l5 csisolatin5",
    "iso-8859-10 iso_8859-10:1992 iso-ir-157 latin6 l6 csisolatin6",
    "iso-8859-13 csiso885913",
    "iso-8859-14 iso_8859-14 iso_8859-14:1998 iso-ir-199 latin8 l8 iso-celtic csiso885914",
    "iso-8859-15 iso_8859-15 latin-9 csiso885915",
    "iso-8859-16 iso_8859-16 iso_8859-16:2001 iso-ir-226 latin10 l10 csiso885916",
    "windows-874 cswindows874",
    "windows-1250 cswindows1250",
    "windows-1251 cswindows1251",
    "windows-1252 cswindows1252",
    "windows-1253 cswindows1253",
    "windows-1254 cswindows1254",
    "windows-1255 cswindows1255",
    "windows-1256 cswindows1256",
    "windows-1257 cswindows1257",
    "windows-1258 cswindows1258",
    "ibm866 cp866 866 csibm866",
    "koi8-r cskoi8r",
    "koi8-u cskoi8u",
    "macintosh mac csmacintosh",
    "shift_jis ms_kanji csshiftjis",
    "euc-jp extended_unix_code_packed_format_for_japanese cseucpkdfmtjapanese",
    "iso-2022-jp csiso2022jp",
    "euc-kr cseuckr",
    "big5 csbig5",
    "gbk cp936 ms936 windows-936 csgbk",
    "gb18030 csgb18030",
];

/// The character sets that Terraform has and encoding_rs lacks: IBM's code pages for DOS and for
/// mainframes, and HZ.
const UNSUPPORTED_NAMES: &str = "\
    ibm037 cp037 ebcdic-cp-us ebcdic-cp-ca ebcdic-cp-wt ebcdic-cp-nl csibm037 ibm437 cp437 437 \
    cspc8codepage437 ibm850 cp850 850 cspc850multilingual ibm852 cp852 852 cspcp852 ibm855 cp855 \
    855 csibm855 ibm00858 ccsid00858 cp00858 pc-multilingual-850+euro csibm00858 ibm860 cp860 \
    860 csibm860 ibm862 cp862 862 cspc862latinhebrew ibm863 cp863 863 csibm863 ibm865 cp865 865 \
    csibm865 ibm01140 ccsid01140 cp01140 ebcdic-us-37+euro csibm01140 ibm1047 ibm-1047 csibm1047 \
    hz-gb-2312";
