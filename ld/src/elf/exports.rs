//! Decides which symbols the dynamic loader sees, with which versions, and which it may override.

use std::path::PathBuf;

use object::elf;

use super::describe::demangled;
use super::model::*;
use crate::Error;
use crate::files::Storage;
use crate::glob::Glob;
use crate::names::{Map, show};
use crate::options::{Symbolic, Unresolved};
use crate::script::{VersionNode, parse_version_script};
use crate::symbols::{Strength, SymbolId};

const LOCAL: u16 = elf::VER_NDX_LOCAL.0;
const UNVERSIONED: u16 = elf::VER_NDX_GLOBAL.0;

pub fn choose_exports<'a>(link: &mut Link<'a>, storage: &'a Storage) -> Result<(), Error> {
    let options = &link.options.dynamic;
    link.version_scripts = read_scripts(&options.version_scripts, storage)?;
    let lists = read_scripts(&options.dynamic_lists, storage)?;
    if !link.is_dynamic() {
        return Ok(());
    }
    assign_versions(link)?;
    if !link.has_loader() && !options.export_all {
        return Ok(());
    }
    let listed = Matcher::new(lists.iter().map(|node| (node, UNVERSIONED)));
    let patterns: Vec<Glob> = options.exported_patterns.iter().map(|pattern| Glob::new(pattern)).collect();
    let mut used_by_libraries: Map<SymbolId, ()> = Map::default();
    for library in &link.libraries {
        used_by_libraries.extend(library.references().filter_map(|(name, _)| Some((link.symbols.find(name)?, ()))));
    }
    let (is_shared, has_loader) = (link.is_shared(), link.has_loader());
    let tolerates_undefined = matches!(link.options.unresolved, Some(Unresolved::Warn | Unresolved::Ignore));
    for id in link.symbols.ids() {
        let (name, symbol) = (link.symbols.name(id), &mut link.symbols[id]);
        let global = &mut symbol.data;
        if global.is_hidden() || symbol.strength == Strength::Shared {
            continue;
        }
        if symbol.strength == Strength::Undefined {
            global.preemptible = has_loader && (is_shared || !symbol.required || tolerates_undefined);
            continue;
        }
        let is_listed = listed.find(name) == Some(UNVERSIONED) || patterns.iter().any(|pattern| pattern.matches(name));
        // A library must use the program's definition of a name that both define.
        let interposes = || link.libraries.iter().any(|library| library.needed && library.find(name).is_some());
        global.exported =
            is_shared || options.export_all || is_listed || used_by_libraries.contains_key(&id) || interposes();
        let binds_locally = match options.symbolic {
            _ if is_listed || global.unique => false,
            Symbolic::Nothing => !lists.is_empty(),
            Symbolic::Functions => !lists.is_empty() || global.definition.is_function(),
            Symbolic::All => true,
        };
        global.preemptible = is_shared && global.other.visibility() == elf::STV_DEFAULT && !binds_locally;
    }
    Ok(())
}

fn read_scripts(paths: &[PathBuf], storage: &Storage) -> Result<Vec<VersionNode>, Error> {
    let mut nodes = Vec::new();
    for path in paths {
        nodes.extend(parse_version_script(&path.to_string_lossy(), storage.read(path)?)?);
    }
    Ok(nodes)
}

impl Link<'_> {
    /// Each node of the version scripts, with the index that its symbols get.
    pub fn version_nodes(&self) -> impl Iterator<Item = (&VersionNode, u16)> {
        self.script.versions.iter().chain(&self.version_scripts).scan(UNVERSIONED, |last, node| {
            *last = last.saturating_add(u16::from(!node.name.is_empty()));
            Some((node, if node.name.is_empty() { UNVERSIONED } else { *last }))
        })
    }
}

fn assign_versions(link: &mut Link<'_>) -> Result<(), Error> {
    let matcher = Matcher::new(link.version_nodes());
    let named: Map<&[u8], u16> = link.version_nodes().map(|(node, index)| (node.name.as_bytes(), index)).collect();
    let excluded = &link.options.dynamic.excluded_libraries;
    let is_excluded = |object: &Object<'_>| {
        let name = object.origin.file_name();
        let matches =
            |library: &String| library == "ALL" || *library == name || name.strip_suffix(".a") == Some(library);
        object.origin.member.is_some() && excluded.iter().any(matches)
    };
    let mut failures = Vec::new();
    let mut choices = Vec::new();
    let may_have_versions = link.is_shared() || !named.is_empty() || !excluded.is_empty();
    for id in link.symbols.ids().filter(|&id| may_have_versions && link.symbols[id].strength > Strength::Shared) {
        let (name, global) = (link.symbols.name(id), &link.symbols[id].data);
        let explicit = match memchr::memchr(b'@', name) {
            Some(at) => Some((&name[at + 1..], elf::VERSYM_HIDDEN.0)),
            None => link.default_versions.get(&id).map(|&version| (version, 0)),
        };
        let version = match explicit.map(|(version, hidden)| (version, named.get(version), hidden)) {
            _ if global.is_hidden() => continue,
            _ if !excluded.is_empty() && link.objects.get(global.file as usize).is_some_and(is_excluded) => LOCAL,
            Some((_, Some(index), hidden)) => index | hidden,
            Some((version, None, _)) if link.is_shared() => {
                failures.push(format!(
                    "'{}' has the version '{}', which no version script defines",
                    show(name),
                    show(version)
                ));
                continue;
            }
            _ => matcher.find(name).unwrap_or(UNVERSIONED),
        };
        choices.push((id, version));
    }
    if link.options.dynamic.no_undefined_version {
        let patterns = link.version_nodes().flat_map(|(node, _)| &node.patterns);
        let names = patterns.filter(|it| !it.is_local && !it.is_demangled).filter_map(|pattern| pattern.glob.exact());
        let missing = names.map(show).filter(|name| link.find_defined(name).is_none());
        failures.extend(missing.map(|name| format!("the version script names '{name}', which is not defined")));
    }
    drop((matcher, named));
    for (id, version) in choices {
        let global = &mut link.symbols[id].data;
        (global.version, global.localized) = (version, version == LOCAL);
    }
    Error::from_all(failures)
}

/// Finds a symbol's version: an exact name wins over a pattern, and a lone `*` comes last.
struct Matcher<'s> {
    /// By name, and whether that is a demangled one.
    exact: Map<(&'s [u8], bool), u16>,
    patterns: Vec<(&'s Glob, bool, u16)>,
    needs_demangling: bool,
}

impl<'s> Matcher<'s> {
    fn new(nodes: impl Iterator<Item = (&'s VersionNode, u16)>) -> Matcher<'s> {
        let mut matcher = Matcher { exact: Map::default(), patterns: Vec::new(), needs_demangling: false };
        for (pattern, index) in
            nodes.flat_map(|(node, index)| node.patterns.iter().map(move |pattern| (pattern, index)))
        {
            let version = if pattern.is_local { LOCAL } else { index };
            matcher.needs_demangling |= pattern.is_demangled;
            match pattern.glob.exact() {
                Some(name) => _ = matcher.exact.entry((name, pattern.is_demangled)).or_insert(version),
                None => matcher.patterns.push((&pattern.glob, pattern.is_demangled, version)),
            }
        }
        // Among patterns, exporting wins over hiding, and a later version over an earlier one.
        matcher.patterns.sort_by_key(|&(glob, _, version)| (glob.matches_everything(), std::cmp::Reverse(version)));
        matcher
    }

    fn find(&self, name: &[u8]) -> Option<u16> {
        if self.exact.is_empty() && self.patterns.is_empty() {
            return None;
        }
        let readable = if self.needs_demangling { demangled(name) } else { "".into() };
        let spelling = |is_demangled: bool| if is_demangled { readable.as_bytes() } else { name };
        let exact = [false, true]
            .into_iter()
            .find_map(|is_demangled| self.exact.get(&(spelling(is_demangled), is_demangled)).copied());
        exact.or_else(|| {
            self.patterns.iter().find(|pattern| pattern.0.matches(spelling(pattern.1))).map(|pattern| pattern.2)
        })
    }
}
