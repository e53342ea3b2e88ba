//! Shell patterns (`*`, `?` and `[a-z]`), as scripts use them for files, sections and symbols.

#[derive(Clone, Debug)]
pub struct Glob {
    pattern: Vec<u8>,
    /// How many leading bytes are plain. Most names are rejected on these.
    plain: usize,
}

impl Glob {
    pub fn new(pattern: &str) -> Glob {
        Glob { pattern: pattern.into(), plain: pattern.find(['*', '?', '[', '\\']).unwrap_or(pattern.len()) }
    }

    pub fn literal(text: &str) -> Glob {
        Glob { pattern: text.into(), plain: text.len() }
    }

    /// The one name that matches, if the pattern has no wildcard.
    pub fn exact(&self) -> Option<&[u8]> {
        (self.plain == self.pattern.len()).then_some(&self.pattern)
    }

    pub fn matches_everything(&self) -> bool {
        self.plain == 0 && self.pattern == b"*"
    }

    #[inline]
    pub fn matches(&self, name: &[u8]) -> bool {
        let (prefix, rest) = self.pattern.split_at(self.plain);
        name.strip_prefix(prefix).is_some_and(|name| rest == b"*" || matches(rest, name))
    }
}

/// On a mismatch only the latest `*` takes another byte, which is enough and never exponential.
fn matches(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut retry: Option<(&[u8], &[u8])> = None;
    loop {
        if let [b'*', rest @ ..] = pattern {
            (pattern, retry) = (rest, Some((rest, name)));
            continue;
        }
        let Some((&byte, tail)) = name.split_first() else { return pattern.is_empty() };
        (pattern, name) = match (match_one(pattern, byte), retry) {
            (Some(rest), _) => (rest, tail),
            (None, Some((after_star, [_, later @ ..]))) => *retry.insert((after_star, later)),
            (None, _) => return false,
        };
    }
}

/// The pattern after its first element, if that element matches `byte`.
fn match_one(pattern: &[u8], byte: u8) -> Option<&[u8]> {
    match pattern {
        [b'?', rest @ ..] => Some(rest),
        [b'[', class @ ..] if class.iter().skip(1).any(|&end| end == b']') => {
            let negated = matches!(class[0], b'!' | b'^');
            let class = &class[usize::from(negated)..];
            let (mut members, rest) = class.split_at(1 + class.iter().skip(1).position(|&end| end == b']')?);
            let mut found = false;
            while let [low, b'-', high, tail @ ..] | [low @ high, tail @ ..] = members {
                found |= (*low..=*high).contains(&byte);
                members = tail;
            }
            (found != negated).then_some(&rest[1..])
        }
        [b'\\', expected, rest @ ..] | [expected, rest @ ..] => (*expected == byte).then_some(rest),
        [] => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn wildcards_and_classes() {
        for (pattern, name, expected) in [
            (".text.*", ".text.main", true),
            (".text.*", ".text", false),
            ("*crtbegin?.o", "/lib/crtbeginS.o", true),
            ("*a*b", "aXbXb", true),
            ("*a*b", "aXbXc", false),
            (".data.[a-z0]*", ".data.0x", true),
            (".data.[!a-z]*", ".data.rel", false),
            ("a\\*", "a*", true),
            ("a[", "a[", true),
        ] {
            assert_eq!(Glob::new(pattern).matches(name.as_bytes()), expected, "{pattern} on {name}");
        }
    }
}
