//! The make rules that `rcc -M` and `rcc-ld --dependency-file` write.

use std::path::Path;

const LINE_WIDTH: usize = 76;

/// The rule that makes `targets`, already quoted, depend on `inputs`. Those from the index `first_phony` on also get an
/// empty rule, so that make survives their removal.
pub fn make_rule<'a>(targets: &[Vec<u8>], inputs: impl Iterator<Item = &'a Path>, first_phony: usize) -> Vec<u8> {
    let paths: Vec<Vec<u8>> = inputs.map(|path| quote_for_make(path.as_os_str().as_encoded_bytes())).collect();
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
    for path in paths.iter().skip(first_phony) {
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

#[test]
fn names_are_quoted() {
    let inputs = ["a b.c", "$#:\n.h"].map(Path::new).into_iter();
    assert_eq!(make_rule(&[b"a.o".to_vec()], inputs, 1), b"a.o: a\\ b.c $$\\#\\:?.h\n$$\\#\\:?.h:\n");
}
