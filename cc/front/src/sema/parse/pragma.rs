//! The pragmas that the preprocessor passes on: `pack`, `weak`, `redefine_extname`, `GCC visibility` and `GCC optimize`.

use crate::messages;
use crate::name::Name;
use crate::sema::Parser;
use crate::source::Loc;
use crate::token::{Tk, Token};

messages! {
    Warning(Pragmas) MALFORMED = "malformed '#pragma {}' is ignored";
}

#[derive(Default)]
pub(in crate::sema) struct Pragmas {
    /// The greatest alignment that a member may have.
    pub pack: Option<u32>,
    /// What `pack(push)` has saved, each perhaps with a name.
    pushed_packs: Vec<(Option<Name>, Option<u32>)>,
    /// `GCC optimize` has relaxed the semantics. That is always safe, so it lasts to the end of the unit.
    pub is_lenient: bool,
    pub visibilities: Vec<Name>,
    /// A name, and what it is an alias of.
    pub weak: Vec<(Name, Option<Name>, Loc)>,
    pub renames: Vec<(Name, Name)>,
}

impl Parser<'_> {
    pub(super) fn pragma(&mut self) {
        let (loc, mut tokens) = (self.bump(), Vec::new());
        while !matches!(self.tok.kind, Tk::PragmaEnd | Tk::Eof) {
            tokens.push(self.tok);
            self.bump();
        }
        self.eat(Tk::PragmaEnd);
        let spellings: Vec<_> = tokens.iter().map(|&token| self.cx.spelling(token)).collect();
        let words: Vec<&str> = spellings.iter().map(|word| &**word).collect();
        let name = |index: usize| Some(tokens[index]).filter(|token| token.kind.is_word()).map(Token::name);
        let done = match words[..] {
            ["pack", "(", .., ")"] => self.pack_pragma(&tokens[2..tokens.len() - 1], &words[2..words.len() - 1]),
            ["GCC", "optimize", ..] => {
                self.pragmas.is_lenient |= words.iter().any(|word| super::attributes::relaxes_semantics(word));
                Some(())
            }
            ["weak", _] => name(1).map(|weak| self.pragmas.weak.push((weak, None, loc))),
            ["weak", _, "=", _] => {
                name(1).zip(name(3)).map(|(weak, target)| self.pragmas.weak.push((weak, Some(target), loc)))
            }
            ["redefine_extname", _, _] => name(1).zip(name(2)).map(|rename| self.pragmas.renames.push(rename)),
            ["GCC", "visibility", "push", "(", "default" | "hidden" | "protected" | "internal", ")"] => {
                name(4).map(|name| self.pragmas.visibilities.push(name))
            }
            ["GCC", "visibility", "pop"] => self.pragmas.visibilities.pop().map(drop),
            _ => None,
        };
        if done.is_none() {
            self.report(&MALFORMED, loc).arg(words.first().copied().unwrap_or_default());
        }
    }

    /// `N`, nothing, `push[, name][, N]` or `pop[, name]`.
    fn pack_pragma(&mut self, tokens: &[Token], words: &[&str]) -> Option<()> {
        let name = tokens.iter().skip(1).find(|token| token.kind == Tk::Ident).map(|token| token.name());
        let align = tokens.iter().find(|token| token.kind == Tk::Decimal).map(|token| token.decimal());
        let align = match align {
            Some(1 | 2 | 4 | 8 | 16) => Some(align),
            Some(0) => Some(None),
            Some(_) => return None,
            None => words.contains(&"0").then_some(None),
        };
        let pragmas = &mut self.pragmas;
        match words {
            [] => pragmas.pack = None,
            ["push", ..] => {
                pragmas.pushed_packs.push((name, pragmas.pack));
                pragmas.pack = align.unwrap_or(pragmas.pack);
            }
            ["pop", ..] => {
                let index = pragmas.pushed_packs.iter().rposition(|pushed| name.is_none() || pushed.0 == name)?;
                pragmas.pack = pragmas.pushed_packs[index].1;
                pragmas.pushed_packs.truncate(index);
            }
            [_] => pragmas.pack = align?,
            _ => return None,
        }
        Some(())
    }
}
