//! Assigns addresses by running the plan's steps with a location counter.
//!
//! A pass only records numbers, so it can be rerun: when a script reads a value that is set later,
//! when the number of program headers changes, and after relaxation or thunks change sizes.

use object::elf;

use super::defined::{self, Anchor, ValueKind};
use super::model::*;
use super::plan::{self, Class, Item, Output, Plan, Step};
use super::segments::{self, Segment};
use super::shape::{Shape, Shapes};
use super::tables::Tables;
use crate::Error;
use crate::names::show;
use crate::script::{Action, Command, Fill};

const MAX_PASSES: usize = 32;

#[derive(Default)]
pub struct Layout {
    /// By input section.
    addresses: Vec<u64>,
    pub shapes: Shapes,
    /// By output section.
    pub outputs: Vec<Placement>,
    /// By computed symbol.
    pub values: Vec<u64>,
    pub segments: Vec<Segment>,
    pub headers_size: u64,
    /// Where the file's headers are loaded, if they are.
    pub headers_address: Option<u64>,
    pub tls: Tls,
    pub regions: Vec<Option<RegionUse>>,
    /// What scripts write into output sections.
    pub literals: Vec<Literal>,
    /// Where the output sections end in the file.
    pub file_size: u64,
    /// Only those of the last pass are real.
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Placement {
    pub address: u64,
    pub load_address: u64,
    pub size: u64,
    pub align: u64,
    pub offset: u64,
    /// Its section header's index. An empty section has no header, and gets a neighbour's index.
    pub index: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Tls {
    pub start: u64,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy)]
pub struct RegionUse {
    pub origin: u64,
    pub length: u64,
    pub next: u64,
    /// The load address less the address of its last section.
    pub load_offset: u64,
}

pub struct Literal {
    pub output: usize,
    pub address: u64,
    pub bytes: Vec<u8>,
    /// The bytes are the pattern for the gaps from `address` on.
    pub is_fill: bool,
}

impl Placement {
    pub fn end(&self) -> u64 {
        self.address.wrapping_add(self.size)
    }
}

pub fn align_up(value: u64, align: u64) -> u64 {
    if align.is_power_of_two() { value.wrapping_add(align - 1) & !(align - 1) } else { value }
}

impl Layout {
    pub fn new(link: &Link<'_>, plan: &Plan<'_>, shapes: Shapes) -> Layout {
        Layout {
            addresses: vec![0; link.sections.len()],
            shapes,
            outputs: vec![Placement::default(); plan.outputs.len()],
            values: vec![0; link.computed.len()],
            ..Layout::default()
        }
    }

    pub fn assign_addresses(&mut self, link: &Link<'_>, plan: &Plan<'_>, tables: &Tables) {
        for _ in 0..MAX_PASSES {
            let before = (!link.script.statements.is_empty()).then(|| (self.outputs.clone(), self.values.clone()));
            self.problems.clear();
            self.literals.clear();
            self.regions = vec![None; link.script.regions.len()];
            let mut pass = Pass {
                link,
                plan,
                layout: self,
                dot: 0,
                assigned: vec![false; link.computed.len()],
                place: "",
                load_offset: 0,
            };
            pass.run();
            segments::build(&mut pass);
            self.place_anchors(link, plan, tables);
            // The room for headers never shrinks, so that this ends.
            let headers_size = segments::headers_size(self.segments.len());
            if headers_size <= self.headers_size
                && before.is_none_or(|before| before.0 == self.outputs && before.1 == self.values)
            {
                return;
            }
            self.headers_size = self.headers_size.max(headers_size);
        }
        self.problems.push("the script's addresses do not settle; does a symbol depend on itself?".into());
    }

    pub fn reshape(&mut self, changes: Vec<(SectionId, Shape)>) {
        changes.into_iter().for_each(|(id, shape)| self.shapes.set(id, shape));
    }

    /// Checks the final addresses, and gives the sections their file offsets and header indexes.
    pub fn finish(&mut self, link: &Link<'_>, plan: &Plan<'_>) -> Result<(), Error> {
        for (region, used) in link.script.regions.iter().zip(&self.regions) {
            if let Some(excess) =
                used.and_then(|it| it.next.wrapping_sub(it.origin).checked_sub(it.length)).filter(|&excess| excess > 0)
            {
                self.problems.push(format!("region '{}' overflows by {excess} bytes", region.name));
            }
        }
        self.check_overlaps(plan);
        self.problems.dedup();
        Error::from_all(std::mem::take(&mut self.problems))?;
        let (mut count, mut last_loaded) = (0, 1);
        for (placement, output) in self.outputs.iter_mut().zip(&plan.outputs) {
            count += u32::from(placement.size > 0);
            if placement.size > 0 && output.class != Class::Unloaded {
                last_loaded = count;
            }
            placement.index = if placement.size > 0 { count } else { last_loaded };
        }
        segments::assign_offsets(self, link, plan)
    }

    fn check_overlaps(&mut self, plan: &Plan<'_>) {
        for is_load in [false, true] {
            let present = self
                .outputs
                .iter()
                .zip(&plan.outputs)
                .filter(|(placed, output)| placed.size > 0 && output.takes_memory());
            let present = present.filter(|(_, output)| !is_load || output.has_contents());
            let mut spans: Vec<_> = present
                .map(|(it, output)| (if is_load { it.load_address } else { it.address }, it.size, output.name))
                .collect();
            spans.sort_by_key(|span| span.0);
            if let Some(last) = spans.iter().find(|span| span.0.checked_add(span.1).is_none()) {
                self.problems.push(format!("section {} does not fit in the address space", show(last.2)));
            }
            // Overlays share one address and are loaded apart.
            for pair in
                spans.windows(2).filter(|pair| pair[1].0 - pair[0].0 < pair[0].1 && (is_load || pair[0].0 != pair[1].0))
            {
                self.problems.push(format!(
                    "sections {} and {} overlap at {:#x}",
                    show(pair[0].2),
                    show(pair[1].2),
                    pair[1].0
                ));
            }
        }
    }

    fn place_anchors(&mut self, link: &Link<'_>, plan: &Plan<'_>, tables: &Tables) {
        let present = || {
            self.outputs
                .iter()
                .zip(&plan.outputs)
                .filter(|(placed, output)| placed.size > 0 && output.class != Class::Unloaded)
        };
        let tls = || present().filter(|entry| entry.1.is_tls()).map(|entry| entry.0);
        let start = tls().next().map_or(0, |first| first.address);
        let size = tls().map(|placed| placed.end().wrapping_sub(start)).max().unwrap_or(0);
        self.tls = Tls { start, size, align: tls().map(|placed| placed.align).max().unwrap_or(1) };

        let header = self.headers_address.or(present().next().map(|first| first.0.address)).unwrap_or(0);
        let end_of = |wanted: fn(&Output<'_>) -> bool| {
            present().filter(|it| wanted(it.1)).map(|it| it.0.end()).max().unwrap_or(header)
        };
        let start_of = |wanted: fn(&Output<'_>) -> bool| present().find(|it| wanted(it.1)).map(|it| it.0.address);
        let (data_end, image_end) = (end_of(|it| it.has_contents()), end_of(|it| it.takes_memory()));
        let named = |name| plan.find(name).map(|index| self.outputs[index]);
        for (index, anchor) in
            link.computed.iter().enumerate().filter_map(|(index, computed)| Some((index, computed.anchor?)))
        {
            self.values[index] = match anchor {
                Anchor::Header => header,
                Anchor::Start(name) => named(name).map_or(header, |placed| placed.address),
                Anchor::End(name) => named(name).map_or(header, |placed| placed.end()),
                Anchor::TextEnd => end_of(|it| it.class == Class::Code),
                Anchor::DataEnd => data_end,
                Anchor::BssStart => start_of(|it| it.class == Class::Zeros).unwrap_or(data_end),
                Anchor::ImageEnd => align_up(image_end, 8),
                Anchor::Got => self.got_base(link, tables),
                // x86-64 rewrites offsets in the module to offsets from the thread pointer, which is at the end.
                Anchor::TlsStart if link.arch() == rcc_asm::Arch::X86_64 && !link.is_shared() => {
                    start.wrapping_add(align_up(size, self.tls.align))
                }
                Anchor::TlsStart => start,
                // Its 4 KiB reach covers the small data first, and as much else as it can.
                Anchor::GlobalPointer => {
                    let data = start_of(|it| it.class >= Class::Data).unwrap_or(image_end);
                    let small = start_of(|it| it.name == b".sdata" || it.class == Class::Zeros).unwrap_or(image_end);
                    small.wrapping_add(0x800).min(data.wrapping_add(0x800).max(image_end.saturating_sub(0x800)))
                }
            };
        }
    }

    pub fn got_base(&self, link: &Link<'_>, tables: &Tables) -> u64 {
        self.section_address(if link.arch() == rcc_asm::Arch::X86_64 { tables.got_plt } else { tables.got })
    }

    #[inline]
    pub fn section_address(&self, id: SectionId) -> u64 {
        self.addresses[id.index()]
    }

    #[inline]
    pub fn section_size(&self, link: &Link<'_>, id: SectionId) -> u64 {
        self.shapes.get(id).size(link.section(id).size)
    }

    /// The address of the byte that was at `offset` in an input section.
    #[inline(always)]
    pub fn offset_address(&self, id: SectionId, offset: u64) -> u64 {
        match self.shapes.get(id) {
            Shape::Plain | Shape::Extended(_) => self.section_address(id).wrapping_add(offset),
            Shape::Cut(cuts) if offset as i64 >= 0 => self.section_address(id).wrapping_add(cuts.map(offset)),
            Shape::Cut(_) => self.section_address(id).wrapping_add(offset),
            Shape::Merged(pieces) => self.section_address(pieces.leader).wrapping_add(pieces.map(offset)),
        }
    }

    #[inline(always)]
    pub fn address(&self, definition: &Definition, addend: i64) -> u64 {
        let value = definition.value;
        match definition.place {
            // With a section's own symbol, it is the addend that picks the byte.
            Place::Section(id) if definition.kind == elf::STT_SECTION => {
                return self.offset_address(id, value.wrapping_add_signed(addend));
            }
            Place::Section(id) => self.offset_address(id, value),
            Place::Absolute => value,
            Place::Computed { index, .. } => self.values[index as usize],
            Place::Undefined | Place::Dropped | Place::Common | Place::Imported => 0,
        }
        .wrapping_add_signed(addend)
    }
}

/// One run through the plan.
pub struct Pass<'p> {
    pub link: &'p Link<'p>,
    pub plan: &'p Plan<'p>,
    pub layout: &'p mut Layout,
    pub dot: u64,
    /// Which computed symbols this pass has assigned so far.
    pub assigned: Vec<bool>,
    /// The script's line that is running.
    pub place: &'p str,
    /// As `RegionUse::load_offset`, for sections in no region.
    load_offset: u64,
}

impl<'p> Pass<'p> {
    fn run(&mut self) {
        let (link, page) = (self.link, self.link.page_size());
        if !link.script.replaces_layout {
            let base = link.options.image_base.unwrap_or(if link.is_pic() { 0 } else { link.isa.image_base });
            self.dot = base.wrapping_add(if plan::leads_with_code(link) { 0 } else { self.layout.headers_size });
        }
        for step in &self.plan.steps {
            match *step {
                Step::Command(command) => self.command(command, None),
                Step::Output(index) => self.output(index),
                Step::NextPage if link.options.separate_code => self.dot = align_up(self.dot, page),
                // Keeping the offset within the page means that the file needs no padding.
                Step::NextPage => self.dot = align_up(self.dot, page).wrapping_add(self.dot % page),
            }
        }
    }

    fn output(&mut self, index: usize) {
        let output = &self.plan.outputs[index];
        let spec = output.spec;
        self.place = spec.map_or("", |spec| &spec.place);
        let outside = self.dot;
        let given = self
            .link
            .options
            .section_starts
            .iter()
            .rfind(|start| start.0.as_bytes() == output.name)
            .map(|start| start.1);
        let given = given.or_else(|| Some(self.evaluate(spec?.address.as_ref()?)));
        let input_align = spec.and_then(|spec| Some(self.evaluate(spec.input_align.as_ref()?)));
        let stated_align = spec.and_then(|spec| Some(self.evaluate(spec.align.as_ref()?))).unwrap_or(1);
        let align = input_align.unwrap_or(output.align).max(stated_align);
        if !align.is_power_of_two() || align > super::object_file::MAX_ALIGN {
            self.problem(format!("the alignment of {} is not a power of two up to 1 GiB", show(output.name)));
        }
        let is_loaded = output.class != Class::Unloaded;
        let region = if is_loaded { self.region_of(output, given.is_some()) } else { None };
        let unaligned = region.and_then(|region| self.layout.regions[region]).map_or(self.dot, |used| used.next);
        let follows_dot = is_loaded || spec.is_some_and(|spec| spec.no_alloc);
        let address = given.unwrap_or(if follows_dot { align_up(unaligned, align) } else { 0 });

        let load_region = spec.or(output.follows).and_then(|spec| self.find_region(spec.load_region.as_ref()?));
        let load_region = load_region.filter(|&load| is_loaded && Some(load) != region);
        let load_address = match (
            spec.and_then(|spec| spec.load_address.as_ref()),
            load_region.and_then(|load| self.layout.regions[load]),
        ) {
            (Some(expression), _) => self.evaluate(expression),
            (None, Some(load)) if spec.is_some_and(|spec| spec.align_with_input) => {
                load.next.wrapping_add(address.wrapping_sub(unaligned))
            }
            // Scripts count on the contents following the previous section's with no gap.
            (None, Some(load)) => align_up(load.next, stated_align),
            _ if given.is_some() || !is_loaded || spec.is_some_and(|spec| spec.load_region.is_some()) => address,
            _ => address.wrapping_add(
                region.and_then(|region| self.layout.regions[region]).map_or(self.load_offset, |used| used.load_offset),
            ),
        };
        let placement = &mut self.layout.outputs[index];
        (placement.address, placement.load_address, placement.align) = (address, load_address, align);

        self.dot = address;
        for item in &output.items {
            match item {
                Item::Command(command) => self.command(command, Some(index)),
                Item::Sections(sections) => self.sections(sections, input_align),
            }
        }
        let size = self.dot.wrapping_sub(address);
        self.layout.outputs[index].size = size;
        if !is_loaded || size == 0 && given.is_none() {
            self.dot = outside;
            return;
        }
        // Further thread-locals follow these, but other sections overlay them.
        let next_is_tls =
            || self.plan.outputs[index + 1..].iter().find(|next| !next.is_empty).is_some_and(Output::is_tls);
        if !output.takes_memory() && !next_is_tls() {
            self.dot = address;
        }
        match region.and_then(|region| self.layout.regions[region].as_mut()) {
            Some(used) => (used.next, used.load_offset) = (self.dot, load_address.wrapping_sub(address)),
            None => self.load_offset = load_address.wrapping_sub(address),
        }
        if let Some(load) =
            load_region.filter(|_| output.has_contents()).and_then(|load| self.layout.regions[load].as_mut())
        {
            load.next = load_address.wrapping_add(size);
        }
    }

    fn sections(&mut self, sections: &[SectionId], forced_align: Option<u64>) {
        for &id in sections {
            let section = self.link.section(id);
            // The linker's unused tables leave no trace.
            let is_unused = section.size == 0 && section.file == NO_FILE;
            let address =
                if is_unused { self.dot } else { align_up(self.dot, forced_align.unwrap_or(section.align.into())) };
            self.layout.addresses[id.index()] = address;
            let (end, wrapped) = address.overflowing_add(self.layout.shapes.get(id).size(section.size));
            if wrapped || address < self.dot {
                self.problem(format!("section {} does not fit in the address space", show(section.name)));
            }
            self.dot = end;
        }
    }

    fn command(&mut self, command: &'p Command, output: Option<usize>) {
        self.place = &command.place;
        let (bytes, is_fill) = match &command.action {
            Action::Assign { symbol, value, provide, .. } => return self.assign(symbol, value, *provide, output),
            Action::Assert { condition, message } => {
                if self.evaluate(condition) == 0 {
                    self.problem(message.clone());
                }
                return;
            }
            Action::Data { size, value } => (self.evaluate(value).to_le_bytes()[..usize::from(*size)].to_vec(), false),
            Action::Fill(Fill::Bytes(bytes)) => (bytes.clone(), true),
            Action::Fill(Fill::Value(value)) => ((self.evaluate(value) as u32).to_be_bytes().to_vec(), true),
        };
        let address = self.dot;
        self.dot = self.dot.wrapping_add(if is_fill { 0 } else { bytes.len() as u64 });
        self.layout.literals.extend(output.map(|output| Literal { output, address, bytes, is_fill }));
    }

    fn assign(&mut self, symbol: &str, expression: &crate::script::Expr, provide: bool, output: Option<usize>) {
        let index = match self.link.find_defined(symbol).map(|target| target.definition.place) {
            _ if symbol == "." => None,
            Some(Place::Computed { index, .. }) if !(provide && self.assigned[index as usize]) => Some(index as usize),
            _ => return,
        };
        let mut value = self.evaluate(expression);
        if let Some(output) = output.filter(|_| defined::value_kind(self.link, expression) == ValueKind::Number) {
            value = value.wrapping_add(self.layout.outputs[output].address);
        }
        match index {
            Some(index) => (self.layout.values[index], self.assigned[index]) = (value, true),
            None if output.is_some() && value < self.dot => {
                self.problem(format!("cannot move the location counter back from {:#x} to {value:#x}", self.dot));
            }
            None => self.dot = value,
        }
    }

    /// The region that a script names for the section, or else the first whose attributes suit it.
    fn region_of(&mut self, output: &Output<'p>, has_address: bool) -> Option<usize> {
        if let Some(name) = output.spec.or(output.follows).and_then(|spec| spec.region.as_ref()) {
            return self.find_region(name);
        }
        let has = |letter: char| match letter.to_ascii_lowercase() {
            'r' => !output.flags.contains(elf::SHF_WRITE),
            'w' => output.flags.contains(elf::SHF_WRITE),
            'x' => output.flags.contains(elf::SHF_EXECINSTR),
            'i' | 'l' => output.has_contents(),
            letter => letter == 'a',
        };
        let suits = |attributes: &str| {
            let (wanted, refused) = attributes.split_once('!').unwrap_or((attributes, ""));
            wanted.chars().any(has) && !refused.chars().any(has)
        };
        let region = self.link.script.regions.iter().find(|region| !has_address && suits(&region.attributes))?;
        self.find_region(&region.name)
    }

    pub fn problem(&mut self, message: String) {
        self.layout.problems.push(if self.place.is_empty() { message } else { format!("{}: {message}", self.place) });
    }
}
