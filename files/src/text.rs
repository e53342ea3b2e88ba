//! Text files as editors save them.

use std::borrow::Cow;
use std::io;

/// The text with no byte-order mark, and with `\n` at the end of each line. A `\r` may come before that.
///
/// Where there is a `\n`, a lone `\r` is left alone: it may be data, as in an assembler's string.
pub fn plain_text(bytes: &[u8]) -> io::Result<Cow<'_, [u8]>> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes {
        return Err(io::Error::other("the file is in UTF-16; save it as UTF-8"));
    }
    let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    Ok(match text.contains(&b'\n') || !text.contains(&b'\r') {
        true => text.into(),
        false => text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect(),
    })
}
