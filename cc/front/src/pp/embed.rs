//! `#embed` and `__has_embed` (C23 6.10.4). A resource becomes tokens a slice at a time.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::Preprocessor;
use super::directive::Directive;
use super::include::{HeaderName, describe};
use super::messages::*;
use crate::source::{Loc, MAX_FILE_SIZE};
use crate::token::{Tk, Token, flag};

/// The part of a resource that has yet to be read.
pub(super) struct Embedding {
    bytes: Vec<u8>,
    next: usize,
    suffix: Vec<Token>,
    loc: Loc,
}

#[derive(Default)]
struct Parameters {
    limit: Option<u64>,
    prefix: Option<Vec<Token>>,
    suffix: Option<Vec<Token>>,
    if_empty: Option<Vec<Token>>,
}

impl Preprocessor<'_> {
    pub(super) fn embed(&mut self, directive: Directive<'_>) {
        let Some((name, rest)) = self.header_name(directive) else { return };
        let Some(parameters) = self.embed_parameters(&rest) else {
            self.cx.report(&BAD_EMBED_PARAMETER, rest[0].loc);
            return;
        };
        let Some(path) = self.find_resource(&name) else {
            self.fatal(&NOT_FOUND, name.loc).arg(name.path.display());
            return;
        };
        self.headers.depend_on(&path, false);
        self.print_up_to(directive.loc);
        match read(&path, parameters.limit) {
            Ok(bytes) if bytes.is_empty() => self.expander.push(parameters.if_empty.unwrap_or_default()),
            Ok(bytes) => {
                self.expander.push(parameters.prefix.unwrap_or_default());
                let suffix = parameters.suffix.unwrap_or_default();
                self.embedding = Some(Embedding { bytes, next: 0, suffix, loc: directive.loc });
            }
            Err(error) => _ = self.fatal(&CANNOT_READ, name.loc).arg(path.display()).arg(describe(&error)),
        }
    }

    /// Pushes the next slice of the resource, or what follows it.
    pub(super) fn continue_embedding(&mut self) {
        const SLICE: usize = 1024;
        let Some(mut embedding) = self.embedding.take() else { return };
        let Some(slice) = embedding.bytes[embedding.next..].chunks(SLICE).next() else {
            return self.expander.push(embedding.suffix);
        };
        let comma = Token { flags: flag::MADE, ..Token::new(Tk::Comma, embedding.loc) };
        let mut tokens = self.expander.buffer();
        let pairs = slice.iter().flat_map(|&byte| [comma, Token { kind: Tk::Decimal, data: byte.into(), ..comma }]);
        tokens.extend(pairs.skip(usize::from(embedding.next == 0)));
        self.expander.push(tokens);
        embedding.next += slice.len();
        self.embedding = Some(embedding);
    }

    /// The value of `__has_embed`: 0 if the resource or a parameter is unknown, 2 if it is empty, else 1.
    pub(super) fn has_embed(&mut self, name: &HeaderName, parameters: &[Token]) -> u32 {
        let Some((path, parameters)) = self.find_resource(name).zip(self.embed_parameters(parameters)) else {
            return 0;
        };
        read(&path, Some(parameters.limit.unwrap_or(1).min(1))).map_or(0, |bytes| 2 - bytes.len() as u32)
    }

    fn find_resource(&self, name: &HeaderName) -> Option<PathBuf> {
        let beside = self.open_files.last().and_then(|file| file.path.parent());
        let beside = beside.filter(|_| !name.is_angled || name.path.is_absolute());
        let dirs = beside.into_iter().chain(self.options.embed_dirs.iter().map(PathBuf::as_path));
        dirs.map(|dir| dir.join(&name.path)).find(|path| path.exists() && !path.is_dir())
    }

    /// `{ name ( balanced-tokens ) }`. `None` if one is malformed, unknown or repeated.
    fn embed_parameters(&mut self, mut tokens: &[Token]) -> Option<Parameters> {
        let mut parameters = Parameters::default();
        while let [name, rest @ ..] = tokens {
            let mut depth = 0;
            let close = rest.iter().position(|token| {
                depth += i32::from(token.kind == Tk::LParen) - i32::from(token.kind == Tk::RParen);
                depth <= 0
            });
            let close = close.filter(|&close| close > 0)?;
            let (operand, word) = (rest[1..close].to_vec(), self.word(*name));
            let repeated = match word.strip_prefix(b"__").and_then(|word| word.strip_suffix(b"__")).unwrap_or(word) {
                b"prefix" => parameters.prefix.replace(operand).is_some(),
                b"suffix" => parameters.suffix.replace(operand).is_some(),
                b"if_empty" => parameters.if_empty.replace(operand).is_some(),
                b"limit" => {
                    let limit = self.evaluate(operand, rest[close].loc).unwrap_or(0);
                    let limit = u64::try_from(limit).map_err(|_| _ = self.cx.report(&NEGATIVE_LIMIT, name.loc));
                    parameters.limit.replace(limit.unwrap_or(0)).is_some()
                }
                _ => return None,
            };
            if repeated {
                return None;
            }
            tokens = &rest[close + 1..];
        }
        Some(parameters)
    }
}

fn read(path: &Path, limit: Option<u64>) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    rcc_files::open(path)?.0.take(limit.unwrap_or(u64::MAX).min(MAX_FILE_SIZE + 1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_SIZE { Err(crate::source::too_large()) } else { Ok(bytes) }
}
