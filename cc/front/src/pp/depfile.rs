//! The make rule that `-M` and its kin write.

use std::os::unix::ffi::OsStrExt;

use super::options::Dependency;

const LINE_WIDTH: usize = 76;

/// The rule that makes `targets`, already quoted, depend on `dependencies`, of which the first is the source.
/// With `phony`, each header also gets an empty rule, so that make survives its removal.
pub fn make_rule(targets: &[Vec<u8>], dependencies: &[Dependency], system_headers: bool, phony: bool) -> Vec<u8> {
    let listed = dependencies.iter().filter(|dependency| system_headers || !dependency.is_system);
    let paths: Vec<Vec<u8>> = listed.map(|dependency| quote_for_make(dependency.path.as_os_str().as_bytes())).collect();
    let mut rule = targets.join(&b' ');
    rule.push(b':');
    let mut column = rule.len();
    for path in &paths {
        if column + 1 + path.len() > LINE_WIDTH {
            rule.extend_from_slice(b" \\\n");
            column = 0;
        }
        rule.push(b' ');
        rule.extend_from_slice(path);
        column += 1 + path.len();
    }
    rule.push(b'\n');
    for path in paths.iter().skip(1).filter(|_| phony) {
        rule.extend_from_slice(path);
        rule.extend_from_slice(b":\n");
    }
    rule
}

/// A file name as make reads it back. Make has no way to spell a newline, so that becomes the wildcard `?`.
pub fn quote_for_make(name: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::with_capacity(name.len());
    for (index, &byte) in name.iter().enumerate() {
        match byte {
            b' ' | b'\t' | b'#' | b':' => {
                let backslashes = name[..index].iter().rev().take_while(|&&byte| byte == b'\\').count();
                quoted.extend(std::iter::repeat_n(b'\\', backslashes + 1));
            }
            b'$' => quoted.push(b'$'),
            _ => {}
        }
        quoted.push(if byte == b'\n' { b'?' } else { byte });
    }
    quoted
}
