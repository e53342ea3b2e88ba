//! Gathers input sections into output sections, and puts those in order.
//!
//! The plan is a list of steps that says nothing of addresses. A script gives it directly, and the
//! sections that it does not mention (orphans) are fitted in beside their like. With no script every
//! section is an orphan, and they are ordered by class.

use std::cmp::Ordering;

use object::elf::{self, SectionFlags, SectionType};

use super::model::*;
use super::rules::{self, ORPHAN, Rule, Rules};
use crate::Error;
use crate::names::{Map, show};
use crate::options::{Orphans, SortOrder};
use crate::script::{self, Action, Command, OutputSpec, Statement};

pub struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    /// In the order of the steps.
    pub outputs: Vec<Output<'a>>,
    /// By input section.
    homes: Vec<u32>,
    by_name: Map<&'a [u8], usize>,
}

pub enum Step<'a> {
    Command(&'a Command),
    Output(usize),
    /// What follows needs other permissions, and so a page of its own.
    NextPage,
}

pub struct Output<'a> {
    pub name: &'a [u8],
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub align: u64,
    pub entry_size: u32,
    pub items: Vec<Item<'a>>,
    pub class: Class,
    pub spec: Option<&'a OutputSpec>,
    /// For an orphan, the script's section whose regions it shares.
    pub follows: Option<&'a OutputSpec>,
    /// No input has any size, and no command adds any.
    pub is_empty: bool,
}

pub enum Item<'a> {
    Sections(Vec<SectionId>),
    Command(&'a Command),
}

/// Kinds of output section, in the order of the default layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Interpreter,
    Note,
    LoaderTable,
    ReadOnly,
    Code,
    TlsData,
    TlsZeros,
    /// Written by the loader and then made read-only (RELRO).
    Relocated,
    Data,
    Zeros,
    Unloaded,
}

enum Entry<'a> {
    Command(&'a Command),
    Output(Output<'a>),
}

impl<'a> Plan<'a> {
    pub fn build(link: &mut Link<'a>, rules: &Rules<'a>) -> Result<Plan<'a>, Error> {
        let (mut taken, mut orphans) = gather(link, rules)?;
        // Each run of statements, with the `INSERT` that ends it.
        let mut runs = vec![(Vec::new(), None)];
        let mut taken = taken.drain(..);
        for statement in &link.script.statements {
            let last = runs.len() - 1;
            match statement {
                Statement::Command(command) => runs[last].0.push(Entry::Command(command)),
                Statement::Output(spec) => {
                    let output = scripted_output(link, spec, &mut taken, &mut orphans);
                    runs[last].0.extend((!spec.is_discard()).then_some(Entry::Output(output)));
                }
                Statement::Insert { after, anchor } => {
                    runs[last].1 = Some((*after, anchor));
                    runs.push((Vec::new(), None));
                }
            }
        }
        let mut orphans: Vec<Output<'a>> = orphans
            .lists
            .into_iter()
            .filter(|list| !list.1.is_empty())
            .map(|(name, sections)| orphan_output(link, name, sections))
            .collect();
        let mut entries = runs.pop().map(|run| run.0).unwrap_or_default();
        if link.script.replaces_layout {
            entries = fit_orphans(entries, orphans);
        } else {
            orphans.sort_by_cached_key(|output| default_order(link, output));
            entries.extend(orphans.into_iter().map(Entry::Output));
        }
        for (run, (after, anchor)) in runs.into_iter().filter_map(|run| Some((run.0, run.1?))) {
            let is_anchor =
                |entry: &Entry<'_>| matches!(entry, Entry::Output(output) if output.name == anchor.as_bytes());
            let at = entries
                .iter()
                .position(is_anchor)
                .ok_or_else(|| Error::new(format!("INSERT: there is no section {anchor}")))?;
            entries.splice(at + usize::from(after)..at + usize::from(after), run);
        }
        Ok(Plan::from_entries(link, entries))
    }

    fn from_entries(link: &Link<'a>, entries: Vec<Entry<'a>>) -> Plan<'a> {
        let homes = vec![u32::MAX; link.sections.len()];
        let mut plan =
            Plan { steps: Vec::new(), outputs: Vec::with_capacity(entries.len()), homes, by_name: Map::default() };
        let separates = !link.script.replaces_layout && !link.options.unaligned_segments && !link.is_raw_binary();
        let mut access = (!leads_with_code(link)).then_some((SectionFlags::default(), false));
        let mut ends_in_zeros = false;
        for entry in entries {
            let output = match entry {
                Entry::Command(command) => {
                    plan.steps.push(Step::Command(command));
                    continue;
                }
                Entry::Output(output) => output,
            };
            let needed = (output.flags & (elf::SHF_WRITE | elf::SHF_EXECINSTR), output.is_relro(link));
            if separates && output.takes_memory() && !output.is_empty {
                // Zeros take no room in the file only at the end of a segment.
                let follows_zeros =
                    std::mem::replace(&mut ends_in_zeros, !output.has_contents()) && output.has_contents();
                if access.replace(needed).is_some_and(|old| old != needed) || follows_zeros && !needed.1 {
                    plan.steps.push(Step::NextPage);
                }
            }
            let index = plan.outputs.len();
            output.sections().for_each(|id| plan.homes[id.index()] = index as u32);
            // Of several with one name, as `ONLY_IF_RO` and `ONLY_IF_RW` make, the first with contents counts.
            let known = plan.by_name.entry(output.name).or_insert(index);
            if plan.outputs.get(*known).is_some_and(|first| first.is_empty) && !output.is_empty {
                *known = index;
            }
            plan.steps.push(Step::Output(index));
            plan.outputs.push(output);
        }
        // The loader aligns the thread-local block as a whole.
        let is_tls = |output: &&mut Output<'_>| output.is_tls() && !output.is_empty;
        let tls_align = plan.outputs.iter_mut().filter(is_tls).map(|output| output.align).max();
        if let (Some(first), Some(align)) = (plan.outputs.iter_mut().find(is_tls), tls_align) {
            first.align = align;
        }
        plan
    }

    #[inline]
    pub fn output_of(&self, id: SectionId) -> Option<usize> {
        Some(self.homes[id.index()] as usize).filter(|&index| index < self.outputs.len())
    }

    pub fn find(&self, name: &[u8]) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}

/// Firmware is entered at its first byte, so there the code comes first and headers are not loaded.
pub fn leads_with_code(link: &Link<'_>) -> bool {
    link.is_raw_binary() || link.options.section_starts.iter().any(|start| start.0 == ".text")
}

/// Orphans by the name of their output section, in the order first seen.
#[derive(Default)]
struct OrphanLists<'a> {
    lists: Vec<(&'a [u8], Vec<SectionId>)>,
    numbers: Map<&'a [u8], usize>,
}

/// The sections of each rule, sorted, and the orphans.
fn gather<'a>(link: &mut Link<'a>, rules: &Rules<'a>) -> Result<(Vec<Vec<SectionId>>, OrphanLists<'a>), Error> {
    let mut taken = vec![Vec::new(); rules.0.len()];
    let mut orphans = OrphanLists::default();
    let (has_script, policy) = (link.script.replaces_layout, link.options.orphans);
    let (mut complaints, mut discarded, mut number) = (Vec::new(), Vec::new(), 0);
    for (id, section) in link.live_sections() {
        if section.rule != ORPHAN {
            taken[section.rule as usize].push(id);
            continue;
        }
        if let Some(object) = link.objects.get(section.file as usize).filter(|_| has_script && policy != Orphans::Place)
        {
            if policy == Orphans::Discard && !section.is_alloc() {
                discarded.push(id);
                continue;
            }
            complaints.extend(
                (section.size > 0)
                    .then(|| format!("{}: the script does not place section {}", object.origin, show(section.name))),
            );
        }
        let name = rules::default_output(section, has_script);
        // Runs of sections go to one output.
        if orphans.lists.get(number).is_none_or(|list| list.0 != name) {
            number = *orphans.numbers.entry(name).or_insert(orphans.lists.len());
        }
        if number == orphans.lists.len() {
            orphans.lists.push((name, Vec::new()));
        }
        orphans.lists[number].1.push(id);
    }
    discarded.into_iter().for_each(|id| link.sections[id.index()].live = false);
    if policy == Orphans::Warn {
        link.report.warnings.append(&mut complaints);
    }
    Error::from_all(complaints)?;
    rules.0.iter().zip(&mut taken).for_each(|(rule, sections)| sort_by_rule(link, rule, sections));
    Ok((taken, orphans))
}

/// Sections that a sorting pattern matched come in the pattern's order; the rest keep theirs.
fn sort_by_rule(link: &Link<'_>, rule: &Rule<'_>, sections: &mut [SectionId]) {
    let origin = |id: SectionId| link.objects.get(link.section(id).file as usize).map(|object| &object.origin);
    let fallback = link.options.sort_sections.as_slice();
    if rule.inputs.sections.iter().any(|pattern| !pattern.sort.is_empty()) || !fallback.is_empty() {
        let keyed = |&id: &SectionId| {
            let pattern = rule.pattern_for(link.section(id), origin(id));
            let orders =
                pattern.map(|pattern| &pattern.sort[..]).filter(|orders| !orders.is_empty()).unwrap_or(fallback);
            let first_alike =
                rule.inputs.sections.iter().position(|other| pattern.is_some_and(|it| it.sort == other.sort));
            (first_alike, orders, id)
        };
        let mut keyed: Vec<_> = sections.iter().map(keyed).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| compare(link, a.1, a.2, b.2)));
        sections.iter_mut().zip(keyed).for_each(|(id, entry)| *id = entry.2);
    }
    if rule.inputs.sort_files {
        sections.sort_by_key(|&id| origin(id).map(|origin| (origin.path, origin.member)));
    }
}

fn compare(link: &Link<'_>, orders: &[SortOrder], a: SectionId, b: SectionId) -> Ordering {
    let (a, b) = (link.section(a), link.section(b));
    orders.iter().fold(Ordering::Equal, |so_far, order| {
        so_far.then_with(|| match order {
            SortOrder::Name => a.name.cmp(b.name),
            SortOrder::Alignment => b.align.cmp(&a.align),
            SortOrder::InitPriority => init_priority(a.name).cmp(&init_priority(b.name)),
        })
    })
}

/// The number in `.init_array.00101`. A section with none runs last.
pub fn init_priority(name: &[u8]) -> u32 {
    let digits = name.rsplit(|&byte| byte == b'.').next().and_then(|digits| str::from_utf8(digits).ok());
    match digits.and_then(|digits| digits.parse::<u16>().ok()) {
        Some(number) if name.starts_with(b".ctors") || name.starts_with(b".dtors") => u32::from(u16::MAX - number),
        Some(number) => number.into(),
        None => 1 << 16,
    }
}

fn scripted_output<'a>(
    link: &Link<'a>,
    spec: &'a OutputSpec,
    taken: &mut impl Iterator<Item = Vec<SectionId>>,
    orphans: &mut OrphanLists<'a>,
) -> Output<'a> {
    let item = |item: &'a script::Item| match item {
        script::Item::Command(command) => Item::Command(command),
        script::Item::Inputs(_) => Item::Sections(taken.next().unwrap_or_default()),
    };
    let mut items: Vec<Item<'a>> = spec.items.iter().map(item).collect();
    if let Some(&number) = orphans.numbers.get(spec.name.as_bytes()) {
        items.push(Item::Sections(std::mem::take(&mut orphans.lists[number].1)));
    }
    Output::new(link, spec.name.as_bytes(), items, Some(spec))
}

fn orphan_output<'a>(link: &Link<'a>, name: &'a [u8], mut sections: Vec<SectionId>) -> Output<'a> {
    let sortable = matches!(name, b".text" | b".rodata" | b".data" | b".bss");
    if let Some(order) = link.options.sort_sections.filter(|_| sortable) {
        sections.sort_by(|&a, &b| compare(link, &[order], a, b));
    }
    let by_stem = |stems: &'static [&str]| {
        move |id: &SectionId| stems.iter().take_while(|stem| !has_stem(link.section(*id).name, stem)).count()
    };
    match name {
        b".init_array" | b".fini_array" => sections.sort_by_cached_key(|&id| init_priority(link.section(id).name)),
        // Code that seldom runs is kept off the pages of code that does.
        b".text" if !leads_with_code(link) => {
            sections.sort_by_cached_key(by_stem(&[".text.unlikely", ".text.exit", ".text.startup", ".text.hot"]))
        }
        b".sdata" => sections.sort_by_cached_key(by_stem(&[".srodata"])),
        _ => {}
    }
    Output::new(link, name, vec![Item::Sections(sections)], None)
}

fn default_order(link: &Link<'_>, output: &Output<'_>) -> (bool, Class, i32) {
    let rank = match output.name {
        b".text" if leads_with_code(link) => -4,
        b".hash" | b".gnu.hash" | b".init" | b".preinit_array" => -3,
        b".dynsym" | b".plt" | b".init_array" | b".got.plt" | b".sbss" => -2,
        b".dynstr" | b".rodata" | b".text" | b".fini_array" | b".data" | b".bss" => -1,
        b".rela.dyn" | b".eh_frame_hdr" | b".fini" | b".dynamic" | b".sdata" => 1,
        b".rela.plt" | b".rela.iplt" | b".eh_frame" | b".got" => 2,
        b".gcc_except_table" => 3,
        _ => 0,
    };
    // x86-64's large data goes beyond the 2 GiB that other code must reach.
    let class = if matches!(output.name, b".lbss" | b".ldata" | b".lrodata") { Class::Unloaded } else { output.class };
    (!(leads_with_code(link) && class == Class::Code), class, rank - 8 * i32::from(class != output.class))
}

/// Puts each orphan after the script's last section of the same class, or else of the nearest earlier class.
fn fit_orphans<'a>(entries: Vec<Entry<'a>>, mut orphans: Vec<Output<'a>>) -> Vec<Entry<'a>> {
    let is_output = |entry: &Entry<'_>| matches!(entry, Entry::Output(_));
    let moves_dot = |entry: &Entry<'_>| matches!(entry, Entry::Command(command) if command.moves_dot());
    let loaded: Vec<(usize, &Output<'a>)> = entries
        .iter()
        .enumerate()
        .filter_map(|(index, entry)| match entry {
            Entry::Output(output) if output.class != Class::Unloaded && !output.is_empty => Some((index, output)),
            _ => None,
        })
        .collect();
    let mut before: Vec<Vec<Output<'a>>> = std::iter::repeat_with(Vec::new).take(entries.len() + 1).collect();
    orphans.sort_by_key(|orphan| orphan.class);
    for mut orphan in orphans {
        // Notes and constants with nothing like them go after the code, which may have to be first.
        let last_within =
            |class: Class| loaded.iter().filter(|entry| entry.1.class <= class).max_by_key(|entry| entry.1.class);
        let anchor = match orphan.class {
            Class::Unloaded => None,
            class if class < Class::Code => loaded
                .iter()
                .rfind(|entry| entry.1.class == orphan.class || entry.1.class == Class::ReadOnly)
                .or(last_within(Class::Code)),
            class => last_within(class),
        };
        let at = match anchor.or(loaded.last().filter(|_| orphan.class != Class::Unloaded)) {
            Some(&(index, output)) => {
                orphan.follows = output.spec;
                // Assignments that mark the end of the previous section stay with it.
                index
                    + 1
                    + entries[index + 1..].iter().take_while(|entry| !is_output(entry) && !moves_dot(entry)).count()
            }
            None => entries.len(),
        };
        before[at].push(orphan);
    }
    let entries = entries.into_iter().map(Some).chain([None]);
    before
        .into_iter()
        .zip(entries)
        .flat_map(|(orphans, entry)| orphans.into_iter().map(Entry::Output).chain(entry))
        .collect()
}

impl<'a> Output<'a> {
    fn new(link: &Link<'a>, name: &'a [u8], items: Vec<Item<'a>>, spec: Option<&'a OutputSpec>) -> Output<'a> {
        let (kind, flags, class) = (elf::SHT_NULL, SectionFlags::default(), Class::Unloaded);
        let mut output = Output {
            name,
            kind,
            flags,
            align: 1,
            entry_size: 0,
            items: Vec::new(),
            class,
            spec,
            follows: None,
            is_empty: true,
        };
        let access = elf::SHF_ALLOC | elf::SHF_WRITE | elf::SHF_EXECINSTR | elf::SHF_TLS;
        let mergeable = elf::SHF_MERGE | elf::SHF_STRINGS;
        let (mut has_data, mut has_commands, mut empty_flags) = (false, false, None);
        for item in &items {
            match item {
                Item::Command(command) => {
                    has_commands = true;
                    has_data |= matches!(command.action, Action::Data { .. });
                    output.is_empty &= !has_data && !command.moves_dot();
                }
                Item::Sections(sections) => {
                    for section in sections.iter().map(|&id| link.section(id)) {
                        output.align = output.align.max(section.align.into());
                        // An empty section has no say, or an unused `.got` would make code writable.
                        if section.size == 0 {
                            empty_flags.get_or_insert(section.flags & access);
                            continue;
                        }
                        if output.kind == elf::SHT_NULL {
                            (output.kind, output.entry_size, output.flags) =
                                (section.kind, section.entry_size, section.flags & mergeable);
                        } else if output.kind != section.kind {
                            output.kind = elf::SHT_PROGBITS;
                        }
                        if output.entry_size != section.entry_size
                            || output.flags & mergeable != section.flags & mergeable
                        {
                            (output.entry_size, output.flags) = (0, output.flags.without(mergeable));
                        }
                        output.flags |= section.flags & access;
                        output.is_empty = false;
                    }
                }
            }
        }
        if output.kind == elf::SHT_NULL {
            let plain = if has_data { elf::SHF_ALLOC } else { elf::SHF_ALLOC | elf::SHF_WRITE };
            output.flags = empty_flags.unwrap_or(if has_commands { plain } else { flags });
            output.kind = elf::SHT_NOBITS;
        }
        if has_data && output.kind == elf::SHT_NOBITS {
            output.kind = elf::SHT_PROGBITS;
        }
        if link.options.writable_text && output.flags.contains(elf::SHF_ALLOC) {
            output.flags |= elf::SHF_WRITE;
        }
        if let Some(spec) = spec {
            output.kind = if spec.no_load { elf::SHT_NOBITS } else { output.kind };
            output.flags.remove(if spec.no_alloc {
                access
            } else if spec.read_only {
                elf::SHF_WRITE
            } else {
                flags
            });
        }
        output.class = output.classify(link);
        Output { items, ..output }
    }

    fn classify(&self, link: &Link<'_>) -> Class {
        let is_zeros = self.kind == elf::SHT_NOBITS;
        match self.name {
            _ if !self.flags.contains(elf::SHF_ALLOC) => Class::Unloaded,
            _ if self.flags.contains(elf::SHF_EXECINSTR) => Class::Code,
            _ if self.flags.contains(elf::SHF_TLS) && is_zeros => Class::TlsZeros,
            _ if self.flags.contains(elf::SHF_TLS) => Class::TlsData,
            b".interp" => Class::Interpreter,
            _ if self.kind == elf::SHT_NOTE => Class::Note,
            b".hash" | b".gnu.hash" | b".dynsym" | b".dynstr" | b".gnu.version" | b".gnu.version_d"
            | b".gnu.version_r" => Class::LoaderTable,
            b".rela.dyn" | b".rela.plt" | b".rela.iplt" => Class::LoaderTable,
            _ if !self.flags.contains(elf::SHF_WRITE) => Class::ReadOnly,
            b".data.rel.ro" | b".dynamic" | b".got" | b".preinit_array" | b".init_array" | b".fini_array" => {
                Class::Relocated
            }
            b".got.plt" if link.options.dynamic.bind_now => Class::Relocated,
            _ if is_zeros => Class::Zeros,
            _ => Class::Data,
        }
    }

    pub fn sections(&self) -> impl Iterator<Item = SectionId> {
        self.items
            .iter()
            .flat_map(|item| if let Item::Sections(sections) = item { &sections[..] } else { &[] })
            .copied()
    }

    /// Zeroed thread-locals take none: each thread gets its own block.
    pub fn takes_memory(&self) -> bool {
        !matches!(self.class, Class::Unloaded | Class::TlsZeros)
    }

    pub fn is_tls(&self) -> bool {
        matches!(self.class, Class::TlsData | Class::TlsZeros)
    }

    pub fn has_contents(&self) -> bool {
        self.kind != elf::SHT_NOBITS
    }

    pub fn is_relro(&self, link: &Link<'_>) -> bool {
        !link.options.no_relro && !link.options.unaligned_segments && (self.is_tls() || self.class == Class::Relocated)
    }
}
