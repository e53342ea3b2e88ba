//! `@file` arguments, as GNU tools read them.
//!
//! White space separates words, single or double quotes join them, and a backslash escapes the
//! next character anywhere. A file may name further files.

use std::ffi::OsString;
use std::io;

const MAX_FILES: usize = 2000;
const MAX_TOTAL_SIZE: usize = 64 << 20;

/// Replaces each `@file` by the words in the file. If no such file exists, the argument stays.
pub fn expand_response_files(args: impl IntoIterator<Item = OsString>) -> io::Result<Vec<OsString>> {
    let mut pending: Vec<OsString> = args.into_iter().collect();
    pending.reverse();
    let mut expanded = Vec::with_capacity(pending.len());
    let (mut files_read, mut total_size) = (0, 0);
    while let Some(arg) = pending.pop() {
        let Some(name) = arg.as_encoded_bytes().strip_prefix(b"@") else {
            expanded.push(arg);
            continue;
        };
        let failure = |why: &dyn std::fmt::Display| io::Error::other(format!("cannot read {}: {why}", arg.display()));
        match crate::read(crate::os_string(name).as_ref()).inspect(|text| total_size += text.len()) {
            Ok(_) if files_read == MAX_FILES => {
                return Err(failure(&format!(
                    "too many response files (the limit is {MAX_FILES}); does one name itself?"
                )));
            }
            Ok(_) if total_size > MAX_TOTAL_SIZE => {
                return Err(failure(&format!("the response files exceed the limit of {} MiB", MAX_TOTAL_SIZE >> 20)));
            }
            Ok(text) => {
                pending.extend(split_words(&crate::plain_text(&text).map_err(|why| failure(&why))?).into_iter().rev())
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                expanded.push(arg);
                continue;
            }
            Err(error) => return Err(failure(&error)),
        }
        files_read += 1;
    }
    Ok(expanded)
}

fn split_words(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.iter().copied();
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut quote = None;
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word.get_or_insert_default().extend(bytes.next()),
            _ if quote == Some(byte) => quote = None,
            b'\'' | b'"' if quote.is_none() => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            _ if quote.is_none() && byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.iter().chain(&word).map(|word| crate::os_string(word)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_escapes_and_line_ends() {
        let words = super::split_words(b"-o 'a b'\r\n\"c'd\"e f\\ g ''");
        assert_eq!(words, ["-o", "a b", "c'de", "f g", ""]);
    }
}
