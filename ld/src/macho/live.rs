//! Decides which atoms and dylibs the output has, and reports the symbols that those atoms lack.

use super::command_line::{Kind as OutputKind, Loading};
use super::model::*;
use crate::Error;
use crate::gc::Marker;
use crate::names::show;
use crate::symbols::SymbolId;

const SYSTEM: &[u8] = b"/usr/lib/libSystem.B.dylib";
/// The ordinals above this stand for special look-ups.
const MAX_DYLIBS: u32 = 253;

pub fn mark(link: &mut Link) -> Result<(), Error> {
    let options = link.options;
    let mut marker = Marker::new(link.atoms.len());
    for (id, atom) in (0..).zip(&link.atoms) {
        if atom.keep == Keep::Always || (atom.keep == Keep::UnlessStripped && !options.dead_strip) {
            marker.mark(id);
        }
    }
    let keeps_exports = options.kind != OutputKind::Executable || options.keeps_exports || options.exported.is_some();
    for symbol in link.symbols.ids().map(|id| link.symbols[id].data) {
        if let Def::Atom(atom, _) = symbol.def
            && (symbol.is_used || !options.dead_strip || (keeps_exports && !symbol.is_hidden))
        {
            marker.mark(atom);
        }
    }
    let mut first_users = vec![None; link.symbols.count()];
    let reached = marker.finish(|id, marker| {
        let mut visit = |target: Target| {
            if let Target::Symbol(symbol) = target {
                first_users[symbol.0 as usize].get_or_insert(id);
            }
            if let Def::Atom(atom, _) = link.def(target) {
                marker.mark(atom);
            }
        };
        for relocation in link.relocations_of(link.atom(id)) {
            visit(relocation.target);
            if let Kind::Difference { minus, .. } = relocation.kind {
                visit(minus);
            }
        }
        if link.section_of(id).is_code() {
            let parts =
                |entry: &Unwind| [entry.personality, entry.lsda.map(|lsda| lsda.0), entry.fde.map(Target::Atom)];
            link.unwind_of(id).iter().flat_map(parts).flatten().for_each(visit);
        }
    });
    link.atoms.iter_mut().zip(reached).for_each(|(atom, is_live)| atom.is_live = is_live);

    let (mut undefined, mut is_used) = (Vec::new(), vec![false; link.dylibs.len()]);
    for (id, user) in link.symbols.ids().zip(first_users) {
        let symbol = &mut link.symbols[id].data;
        symbol.is_used |= user.is_some();
        match symbol.def {
            Def::None if symbol.is_used && symbol.is_needed => undefined.push((id, user)),
            Def::Import(Some(dylib)) => is_used[dylib as usize] |= symbol.is_used,
            _ => {}
        }
    }
    Error::from_all(
        undefined.iter().enumerate().map(|(index, &(id, user))| undefined_message(link, index, id, user)).collect(),
    )?;

    let mut count = 0;
    for (dylib, is_used) in link.dylibs.iter_mut().zip(is_used) {
        if is_used
            || !options.dead_strip_dylibs
            || dylib.loading == Loading::Needed
            || dylib.identity.install_name == SYSTEM
        {
            count += 1;
            dylib.ordinal = count;
        }
    }
    match count {
        0 if options.kind == OutputKind::Executable => {
            Err(Error::new("macOS runs no program without a dylib; add -lSystem"))
        }
        0..=MAX_DYLIBS => Ok(()),
        _ => Err(Error::new(format!("more than {MAX_DYLIBS} dylibs are not supported"))),
    }
}

fn undefined_message(link: &Link, index: usize, symbol: SymbolId, user: Option<AtomId>) -> String {
    if index >= crate::error::MAX_MESSAGES {
        return String::new();
    }
    let user = user.map_or_else(|| "the command line".to_owned(), |atom| link.describe(atom));
    format!("undefined symbol: {}\n  referenced by {user}", show(link.symbols.name(symbol)))
}
