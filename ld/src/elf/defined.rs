//! The symbols that the linker defines: those of scripts, the traditional ones, and common symbols.

use object::elf;
use rcc_asm::Arch;

use super::model::*;
use crate::Error;
use crate::names::Map;
use crate::script::{Action, Expr, Function, Operator};
use crate::symbols::{Strength, SymbolId};

/// A symbol whose value is known only after layout.
pub struct Computed<'a> {
    /// `None` if a script assigns it.
    pub anchor: Option<Anchor<'a>>,
    pub kind: ValueKind,
    /// An object's definition, which holds until the script's assignment runs.
    pub overridden: Option<Definition>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor<'a> {
    Header,
    /// The bounds of an output section.
    Start(&'a [u8]),
    End(&'a [u8]),
    TextEnd,
    DataEnd,
    BssStart,
    ImageEnd,
    Got,
    TlsStart,
    GlobalPointer,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueKind {
    /// Inside an output section, a plain number is an offset from the section's start.
    Number,
    AbsoluteAddress,
    /// It moves with the load address.
    RelativeAddress,
}

pub fn define_symbols(link: &mut Link<'_>) -> Result<(), Error> {
    allocate_commons(link);
    let assignments = needed_assignments(link);
    define_traditional(link, &assignments);
    define_assigned(link, &assignments);
    let missing = link.options.required.iter().filter(|name| link.find_defined(name).is_none());
    Error::from_all(missing.map(|name| format!("required symbol '{name}' is not defined")).collect())
}

/// The entry point may also be an address.
pub fn entry_number(link: &Link<'_>) -> Option<u64> {
    let name = link.entry_name();
    name.strip_prefix("0x").map_or(name.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok())
}

pub fn check_entry(link: &mut Link<'_>) {
    let name = link.entry_name();
    let needs_entry = link.options.entry.is_some() || !link.is_shared() && !link.is_raw_binary();
    if needs_entry && link.find_defined(name).is_none() && entry_number(link).is_none() {
        link.warn(format!("cannot find the entry symbol '{name}'; the program starts at its first instruction"));
    }
}

fn allocate_commons(link: &mut Link<'_>) {
    for id in link.symbols.ids() {
        let Global { definition, file, .. } = link.symbols[id].data;
        if definition.place != Place::Common {
            continue;
        }
        let (name, tls) =
            if definition.kind == elf::STT_TLS { (".tbss", elf::SHF_TLS) } else { ("COMMON", Default::default()) };
        let section =
            Section::new(name, elf::SHT_NOBITS, elf::SHF_ALLOC | elf::SHF_WRITE | tls, definition.value.max(1) as u32);
        let place = Place::Section(link.add_section(Section { size: definition.size, file, ..section }));
        let kind = if definition.kind == elf::STT_TLS { elf::STT_TLS } else { elf::STT_OBJECT };
        link.symbols[id].data.definition = Definition { place, value: 0, kind, ..definition };
    }
}

/// The symbols that scripts assign, each with whether any assignment is unconditional.
/// A `PROVIDE` counts only if something uses its symbol and nothing else defines it.
fn needed_assignments<'a>(link: &mut Link<'a>) -> Map<SymbolId, bool> {
    let mut assigned = Map::default();
    let mut provided: Map<&str, Vec<&Expr>> = Map::default();
    let mut used: Vec<&'a str> = Vec::new();
    let mut note_uses = |value: &'a Expr| value.symbols(&mut |name| used.push(name));
    for (command, _) in link.script.commands() {
        match &command.action {
            Action::Assign { symbol, value, provide: true, .. } => provided.entry(symbol).or_default().push(value),
            Action::Assign { symbol, value, .. } => {
                assigned.extend((symbol != ".").then(|| (link.symbols.intern(symbol.as_bytes()), true)));
                note_uses(value);
            }
            Action::Assert { condition: value, .. } | Action::Data { value, .. } => note_uses(value),
            Action::Fill(_) => {}
        }
    }
    link.script.regions.iter().flat_map(|region| [&region.origin, &region.length]).for_each(&mut note_uses);
    let attributes = link.script.outputs().flat_map(|output| [&output.address, &output.load_address, &output.align]);
    attributes.flatten().for_each(note_uses);
    let names = link.script.commands().filter_map(|(command, _)| match &command.action {
        Action::Assign { symbol, provide: true, .. } => Some(symbol.as_str()),
        _ => None,
    });
    used.extend(names.filter(|name| link.symbols.find(name.as_bytes()).is_some()));
    while let Some(name) = used.pop() {
        let id = link.symbols.intern(name.as_bytes());
        if link.symbols[id].strength == Strength::Undefined
            && !assigned.contains_key(&id)
            && provided.contains_key(name)
        {
            assigned.insert(id, false);
            provided[name].iter().for_each(|value| value.symbols(&mut |name| used.push(name)));
        }
    }
    assigned
}

fn define_assigned(link: &mut Link<'_>, assigned: &Map<SymbolId, bool>) {
    for (command, is_inside) in link.script.commands() {
        let Action::Assign { symbol, value, provide, hidden } = &command.action else { continue };
        let Some(id) = link.symbols.find(symbol.as_bytes()) else { continue };
        if assigned.get(&id).is_none_or(|&is_unconditional| is_unconditional && *provide) {
            continue;
        }
        let kind = match value_kind(link, value) {
            ValueKind::Number if is_inside => ValueKind::RelativeAddress,
            kind => kind,
        };
        let index = match link.symbols[id].data.definition.place {
            Place::Computed { index, .. } => index,
            _ => add_computed(link, id, None),
        };
        // An alias keeps the type of what it names.
        let aliased = if let Expr::Symbol(name) = value { link.find_defined(name) } else { None };
        let aliased = aliased.map(|target| target.definition).unwrap_or_default();
        link.computed[index as usize].kind = kind;
        let global = &mut link.symbols[id].data;
        global.definition = Definition {
            place: Place::Computed { index, relative: kind == ValueKind::RelativeAddress },
            value: 0,
            ..aliased
        };
        global.restrict(if *hidden { elf::STV_HIDDEN } else { elf::STV_DEFAULT });
    }
}

fn add_computed<'a>(link: &mut Link<'a>, id: SymbolId, anchor: Option<Anchor<'a>>) -> u32 {
    let (index, symbol) = (link.computed.len() as u32, &mut link.symbols[id]);
    let overridden = (symbol.strength != Strength::Undefined).then_some(symbol.data.definition);
    link.computed.push(Computed { anchor, kind: ValueKind::RelativeAddress, overridden });
    (symbol.strength, symbol.data.file) = (Strength::Strong, NO_FILE);
    symbol.data.definition = Definition { place: Place::Computed { index, relative: true }, ..Definition::default() };
    index
}

pub fn value_kind(link: &Link<'_>, value: &Expr) -> ValueKind {
    use ValueKind::*;
    match value {
        Expr::Dot | Expr::Query(Function::Address, _) => RelativeAddress,
        Expr::Absolute(_) | Expr::Query(Function::Origin | Function::LoadAddress, _) => AbsoluteAddress,
        Expr::Symbol(name) => match link.find_defined(name).map(|target| target.definition.place) {
            Some(Place::Absolute) => Number,
            Some(Place::Computed { index, .. }) => link.computed[index as usize].kind,
            _ => RelativeAddress,
        },
        Expr::Conditional(parts) => value_kind(link, &parts[1]).max(value_kind(link, &parts[2])),
        Expr::Chain(first, rest) => rest.iter().fold(value_kind(link, first), |left, (operator, operand)| {
            use Operator::*;
            match (operator, value_kind(link, operand)) {
                (Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | LogicalAnd | LogicalOr, _) => {
                    Number
                }
                (Subtract, AbsoluteAddress | RelativeAddress) => Number,
                (_, right) => left.max(right),
            }
        }),
        _ => Number,
    }
}

/// Defines the well-known symbols that something refers to.
fn define_traditional(link: &mut Link<'_>, assigned: &Map<SymbolId, bool>) {
    let mut section_names: Option<Map<&[u8], ()>> = None;
    for id in link.symbols.ids() {
        if link.symbols[id].strength != Strength::Undefined || assigned.contains_key(&id) {
            continue;
        }
        let name = link.symbols.name(id);
        let bound =
            name.strip_prefix(b"__start_").map(Anchor::Start).or(name.strip_prefix(b"__stop_").map(Anchor::End));
        let (anchor, visibility) = match bound {
            Some(anchor @ (Anchor::Start(section) | Anchor::End(section))) => {
                let known = section_names.get_or_insert_with(|| {
                    let own = link.sections.iter().map(|section| section.name);
                    let all = own.chain(link.script.outputs().map(|output| output.name.as_bytes()));
                    all.filter(|name| !name.starts_with(b".")).map(|name| (name, ())).collect()
                });
                (known.contains_key(section).then_some(anchor), elf::STV_PROTECTED)
            }
            _ => traditional(link, name)
                .map_or((None, elf::STV_DEFAULT), |(anchor, visibility)| (Some(anchor), visibility)),
        };
        if anchor.is_some() {
            add_computed(link, id, anchor);
            link.symbols[id].data.restrict(visibility);
        }
    }
}

fn traditional(link: &Link<'_>, name: &[u8]) -> Option<(Anchor<'static>, elf::SymbolVisibility)> {
    let visible = match name {
        b"etext" | b"_etext" | b"__etext" => Some(Anchor::TextEnd),
        b"edata" | b"_edata" => Some(Anchor::DataEnd),
        b"__bss_start" | b"__bss_start__" => Some(Anchor::BssStart),
        b"end" | b"_end" | b"__end__" | b"__bss_end__" | b"_bss_end__" | b"__BSS_END__" => Some(Anchor::ImageEnd),
        b"__global_pointer$" if link.arch() == Arch::Riscv64 && !link.is_shared() => Some(Anchor::GlobalPointer),
        _ => None,
    };
    let hidden = match name {
        b"__ehdr_start" | b"__executable_start" | b"__dso_handle" => Some(Anchor::Header),
        b"_GLOBAL_OFFSET_TABLE_" => Some(Anchor::Got),
        b"_TLS_MODULE_BASE_" => Some(Anchor::TlsStart),
        b"_DYNAMIC" if link.is_dynamic() => Some(Anchor::Start(b".dynamic")),
        b"__GNU_EH_FRAME_HDR" if link.options.eh_frame_header => Some(Anchor::Start(b".eh_frame_hdr")),
        b"__preinit_array_start" => Some(Anchor::Start(b".preinit_array")),
        b"__preinit_array_end" => Some(Anchor::End(b".preinit_array")),
        b"__init_array_start" => Some(Anchor::Start(b".init_array")),
        b"__init_array_end" => Some(Anchor::End(b".init_array")),
        b"__fini_array_start" => Some(Anchor::Start(b".fini_array")),
        b"__fini_array_end" => Some(Anchor::End(b".fini_array")),
        // With a `.dynamic` section, start-up code finds these relocations through that instead.
        b"__rela_iplt_start" | b"__rela_iplt_end" if link.is_dynamic() => Some(Anchor::Header),
        b"__rela_iplt_start" => Some(Anchor::Start(b".rela.iplt")),
        b"__rela_iplt_end" => Some(Anchor::End(b".rela.iplt")),
        _ => None,
    };
    visible.map(|anchor| (anchor, elf::STV_DEFAULT)).or(hidden.map(|anchor| (anchor, elf::STV_HIDDEN)))
}
