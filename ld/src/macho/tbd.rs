//! Reads text stubs (`.tbd`, versions 2 to 4), which stand for dylibs in an SDK.
//!
//! They are YAML, but of one fixed shape: a document for each dylib, `key: value` lines, and lists in
//! brackets that may run over lines. A list of targets governs the lines after it. Reading that shape
//! directly takes a fraction of the time of a YAML parser, and every link reads libSystem's stub.

use rcc_asm::{Arch, DarwinVersion};

use super::libraries::{Identity, Interface};
use super::object_file::Result;
use crate::files::Storage;

pub fn parse<'a>(mut text: &'a [u8], arch: Arch, storage: &'a Storage) -> Result<Vec<Interface<'a>>> {
    let names: &[&[u8]] = if arch == Arch::Aarch64 { &[b"arm64", b"arm64e"] } else { &[b"x86_64"] };
    let is_ours = |target: &[u8]| names.contains(&target.strip_suffix(b"-macos").unwrap_or(target));
    let mut interfaces: Vec<Interface> = Vec::new();
    // The last key that had no indentation, and whether the last list of targets had ours.
    let (mut part, mut applies): (&[u8], bool) = (b"", false);
    while !text.is_empty() {
        let line = &text[..memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1)];
        if line.starts_with(b"---") {
            let (current_version, compatibility_version) = (DarwinVersion(1 << 16), DarwinVersion(1 << 16));
            let identity = Identity { install_name: b"", current_version, compatibility_version };
            interfaces.push(Interface { identity, ..Interface::default() });
        }
        let Some(colon) = memchr::memchr(b':', line).filter(|_| !line.trim_ascii_start().starts_with(b"#")) else {
            text = &text[line.len()..];
            continue;
        };
        let key = line[..colon].trim_ascii();
        let key = key.strip_prefix(b"- ").unwrap_or(key).trim_ascii_start();
        let end = match line[colon + 1..].trim_ascii_start() {
            [b'[', ..] => colon + memchr::memchr(b']', &text[colon..]).ok_or("a list in the text stub has no end")?,
            _ => line.len(),
        };
        let value = text[colon + 1..end].trim_ascii();
        let items = value
            .strip_prefix(b"[")
            .unwrap_or(value)
            .split(|&byte| byte == b',')
            .map(unquoted)
            .filter(|item| !item.is_empty());
        text = &text[end..];
        if line[0].is_ascii_alphabetic() {
            part = key;
        }

        let is_first = interfaces.len() == 1;
        let interface = interfaces.last_mut().ok_or("the text stub does not start with ---")?;
        let version = || str::from_utf8(unquoted(value)).ok()?.parse().ok();
        let is_export = applies && matches!(part, b"exports" | b"reexports");
        let prefixed = |prefixes: &'static [&[u8]]| {
            items.clone().flat_map(move |name| prefixes.iter().map(move |prefix| storage.keep([prefix, name].concat())))
        };
        match key {
            b"targets" | b"archs" => {
                applies = items.clone().any(is_ours);
                if !applies && is_first && part == key {
                    return Err(format!("the text stub is not for {} macOS", arch.name()).into());
                }
            }
            b"install-name" => interface.identity.install_name = unquoted(value),
            b"current-version" => interface.identity.current_version = version().unwrap_or_default(),
            b"compatibility-version" => interface.identity.compatibility_version = version().unwrap_or_default(),
            b"libraries" | b"re-exports" if applies => interface.reexports.extend(items),
            // Names that start with `$ld$` are notes about old systems.
            b"symbols" | b"weak-symbols" | b"weak-def-symbols" | b"thread-local-symbols" if is_export => {
                interface.exports.extend(items.filter(|name| name[0] != b'$'))
            }
            b"objc-classes" if is_export => {
                interface.exports.extend(prefixed(&[b"_OBJC_CLASS_$_", b"_OBJC_METACLASS_$_"]))
            }
            _ => {}
        }
    }
    if interfaces.first().is_none_or(|first| first.identity.install_name.is_empty()) {
        return Err("the text stub has no install-name".into());
    }
    Ok(interfaces)
}

fn unquoted(text: &[u8]) -> &[u8] {
    match text.trim_ascii() {
        [b'\'', inner @ .., b'\''] | [b'"', inner @ .., b'"'] => inner,
        plain => plain,
    }
}
