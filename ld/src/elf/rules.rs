//! Says where each input section goes: by the first rule of a script that matches it, or by its name.

use super::model::*;
use crate::files::Origin;
use crate::script::{FilePattern, InputSpec, Item, OutputSpec, Script, SectionPattern};

/// `Section::rule` for a section that no rule takes.
pub const ORPHAN: u32 = u32::MAX;

/// The input-section descriptions of the scripts, in order.
pub struct Rules<'a>(pub Vec<Rule<'a>>);

pub struct Rule<'a> {
    pub output: &'a OutputSpec,
    pub inputs: &'a InputSpec,
}

impl<'a> Rules<'a> {
    pub fn new(script: &'a Script) -> Rules<'a> {
        let of_output = |output: &'a OutputSpec| {
            output.items.iter().filter_map(move |item| match item {
                Item::Inputs(inputs) => Some(Rule { output, inputs }),
                Item::Command(_) => None,
            })
        };
        Rules(script.outputs().flat_map(of_output).collect())
    }

    /// Matches the sections from `first` on, and applies `/DISCARD/`. Returns where to go on from.
    pub fn match_sections(&self, link: &mut Link<'a>, first: usize) -> usize {
        for section in link.sections[first..].iter_mut().take_while(|_| !self.0.is_empty()) {
            let origin = link.objects.get(section.file as usize).map(|object| &object.origin);
            let found = self.0.iter().position(|rule| rule.pattern_for(section, origin).is_some());
            section.rule = found.map_or(ORPHAN, |index| index as u32);
            // The output cannot work without the linker's own tables.
            if found.is_some_and(|index| self.0[index].output.is_discard()) {
                section.rule = ORPHAN;
                section.live = !matches!(section.content, Content::Input | Content::FrameIndex);
            }
        }
        link.sections.len()
    }

    pub fn get(&self, section: &Section<'_>) -> Option<&Rule<'a>> {
        self.0.get(section.rule as usize)
    }
}

impl<'a> Rule<'a> {
    pub fn pattern_for(&self, section: &Section<'_>, origin: Option<&Origin<'_>>) -> Option<&'a SectionPattern> {
        let inputs = self.inputs;
        let is_among = |patterns: &[FilePattern]| patterns.iter().any(|pattern| matches_file(pattern, origin));
        let pattern = inputs
            .sections
            .iter()
            .find(|pattern| pattern.name.matches(section.name) && !is_among(&pattern.excluded))?;
        let (set, clear) = inputs.flags;
        let is_writable = section.flags.contains(object::elf::SHF_WRITE);
        let fits = section.flags.0 & (set | clear) == set
            && self.output.only_if_writable.is_none_or(|wanted| wanted == is_writable);
        (fits && matches_file(&inputs.files, origin) && !is_among(&inputs.excluded)).then_some(pattern)
    }
}

fn matches_file(pattern: &FilePattern, origin: Option<&Origin<'_>>) -> bool {
    let Some(origin) = origin else { return pattern.archive.is_none() && pattern.file.matches_everything() };
    // A plain name also finds a file that the command line gave with its folder.
    let matches_path = |glob: &crate::glob::Glob| {
        glob.matches(origin.path.as_os_str().as_encoded_bytes())
            || glob.exact().is_some_and(|name| name == origin.file_name().as_bytes())
    };
    match (&pattern.archive, origin.member) {
        (None, Some(member)) => pattern.file.matches(member) || matches_path(&pattern.file),
        (None, None) => matches_path(&pattern.file),
        (Some(archive), Some(member)) => matches_path(archive) && pattern.file.matches(member),
        (Some(archive), None) => archive.exact() == Some(b"") && matches_path(&pattern.file),
    }
}

/// The output section that gathers an orphan, as `.text` gathers `.text.main`.
pub fn default_output<'a>(section: &Section<'a>, has_script: bool) -> &'a [u8] {
    const STEMS: [&str; 16] = [
        ".rodata",
        ".data.rel.ro",
        ".data",
        ".bss.rel.ro",
        ".bss",
        ".gcc_except_table",
        ".tdata",
        ".tbss",
        ".sdata",
        ".sbss",
        ".init_array",
        ".fini_array",
        ".preinit_array",
        ".lrodata",
        ".ldata",
        ".lbss",
    ];
    match section.name {
        b"COMMON" | b".dynbss" => b".bss",
        name if has_script || !section.is_alloc() => name,
        name if has_stem(name, ".text") => b".text",
        name => match STEMS.iter().find(|stem| name.get(1) == Some(&stem.as_bytes()[1]) && has_stem(name, stem)) {
            Some(&".bss.rel.ro") => b".data.rel.ro",
            Some(stem) => stem.as_bytes(),
            // Small constants join small data, within reach of RISC-V's global pointer.
            None if has_stem(name, ".srodata") => b".sdata",
            None => name,
        },
    }
}
