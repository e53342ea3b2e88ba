//! Version scripts, and dynamic lists, which have the same form.

use super::lexer::{Lexer, text_of};
use crate::Error;
use crate::glob::Glob;

#[derive(Default)]
pub struct VersionNode {
    /// Empty if the node only chooses what to export.
    pub name: String,
    pub patterns: Vec<SymbolPattern>,
    pub parents: Vec<String>,
}

pub struct SymbolPattern {
    pub glob: Glob,
    pub is_local: bool,
    /// It is inside `extern "C++"`, and so matches demangled names.
    pub is_demangled: bool,
}

pub fn parse_version_script(file: &str, text: &[u8]) -> Result<Vec<VersionNode>, Error> {
    let text = text_of(file, text)?;
    let mut lexer = Lexer::new(file, &text);
    std::iter::from_fn(|| (!lexer.at_end()).then(|| node(&mut lexer))).collect()
}

/// [ name ] "{" patterns "}" { parent } ";"
pub(super) fn node(lexer: &mut Lexer<'_>) -> Result<VersionNode, Error> {
    let mut node = VersionNode::default();
    if !lexer.at("{") {
        node.name = lexer.name()?;
    }
    patterns(lexer, &mut node, false, false)?;
    while !lexer.eat(";") {
        node.parents.push(lexer.name().map_err(|_| lexer.expected("';'"))?);
    }
    Ok(node)
}

/// "{" { "global:" | "local:" | "extern" language patterns | pattern ";" } "}"
fn patterns(
    lexer: &mut Lexer<'_>,
    node: &mut VersionNode,
    mut is_local: bool,
    is_demangled: bool,
) -> Result<(), Error> {
    lexer.expect("{")?;
    lexer.descend()?;
    while !lexer.eat("}") {
        let mut ahead = lexer.clone();
        match ahead.symbol().as_deref() {
            Ok(scope @ ("global" | "local")) if !ahead.at("::") && ahead.eat(":") => {
                is_local = scope == "local";
                *lexer = ahead;
                continue;
            }
            Ok("extern") if ahead.at("\"") => {
                *lexer = ahead;
                match lexer.pattern()?.as_str() {
                    language @ ("C" | "C++") => patterns(lexer, node, is_local, language == "C++")?,
                    language => return Err(lexer.error(format!("extern \"{language}\" is not supported"))),
                }
            }
            _ => {
                let glob = if lexer.at("\"") { Glob::literal(&lexer.pattern()?) } else { Glob::new(&lexer.pattern()?) };
                node.patterns.push(SymbolPattern { glob, is_local, is_demangled });
            }
        }
        if !lexer.at("}") {
            lexer.expect(";")?;
        }
    }
    lexer.depth -= 1;
    Ok(())
}
