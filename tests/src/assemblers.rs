//! Assembles a file with both `rcc-as` and GNU as, and compares the objects.

use crate::objects::summarise;
use crate::{Cmd, Isa, Scratch};
use std::collections::HashMap;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// The same bytes, relocations and symbols, and frame and line tables that decode alike.
    Same,
    /// The same instructions and relocations, but some branch or padding has another length.
    SameInstructions,
}

/// How well the two agree on `source`, or else the first difference.
pub fn compare(isa: Isa, source: &Path, flags: &[&str]) -> Result<Agreement, String> {
    let dir = Scratch::new();
    let (gnu, rcc) = (dir.path("gnu.o"), dir.path("rcc.o"));
    // Without this, GNU as starts with no compressed instructions.
    let same_default = (isa == Isa::Riscv64).then_some("-march=rv64gc");
    let folder = source.parent().unwrap_or(source);
    for (command, object) in [(Cmd::new(isa.gnu("as")), &gnu), (Cmd::new("rcc-as").arg(isa.target_flag()), &rcc)] {
        command
            .args(same_default)
            .args(flags)
            .arg("-I")
            .arg(folder)
            .arg(source)
            .arg("-o")
            .arg(object)
            .run()
            .checked()?;
    }
    let summary = |name| summarise(&dir.read(name)).map_err(|error| format!("{name}: {error}"));
    let both = |describe: fn(Isa, &Path) -> Result<Vec<String>, String>| {
        let (gnu, rcc) = (describe(isa, &gnu)?, describe(isa, &rcc)?);
        let index = gnu.iter().zip(&rcc).take_while(|(gnu, rcc)| gnu == rcc).count();
        if gnu == rcc {
            Ok(())
        } else {
            Err(format!("item {index}\n  GNU as: {:?}\n  rcc-as: {:?}", gnu.get(index), rcc.get(index)))
        }
    };
    let (gnu_summary, rcc_summary) = (summary("gnu.o")?, summary("rcc.o")?);
    match gnu_summary.first_difference(&rcc_summary) {
        None => {
            both(frames).map_err(|difference| format!("frames differ at {difference}"))?;
            both(lines).map_err(|difference| format!("lines differ at {difference}"))?;
            Ok(Agreement::Same)
        }
        Some(difference) if difference.is_in_code_bytes => {
            both(instructions).map_err(|at| format!("{}\ninstructions differ at {at}", difference.message))?;
            Ok(Agreement::SameInstructions)
        }
        Some(difference) => Err(difference.message),
    }
}

fn dump(isa: Isa, tool: &str, flags: &str, object: &Path) -> Result<String, String> {
    Ok(Cmd::new(isa.gnu(tool)).args(flags.split(' ')).arg(object).run().checked()?.text())
}

/// Each function's range, and the rows of its unwind table.
fn frames(isa: Isa, object: &Path) -> Result<Vec<String>, String> {
    let text = dump(isa, "readelf", "--debug-dump=frames-interp", object)?;
    let entries = text.split("\n\n").filter_map(|entry| entry.split_once(" FDE cie=")?.1.split_once(' '));
    // A table of one row is left out if the CIE has all of it, which is the assembler's choice.
    Ok(entries
        .flat_map(|(_, entry)| entry.lines().take(if entry.lines().count() > 3 { usize::MAX } else { 1 }))
        .map(str::to_owned)
        .collect())
}

/// The rows of the line table, in order of section. GNU as drops those for line 0, which mean "no line".
fn lines(isa: Isa, object: &Path) -> Result<Vec<String>, String> {
    let text = dump(isa, "readelf", "-W --debug-dump=decodedline", object)?;
    let mut sequences = vec![Vec::new()];
    for fields in text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        let [file, line, address, rest @ ..] = &fields[..] else { continue };
        if let (true, Some(sequence)) = (address.starts_with('0') && *line != "0", sequences.last_mut()) {
            // The view is left out: it counts differently after each way to advance the address.
            sequence.push(format!(
                "{} {line} {address} {}",
                file.rsplit('/').next().unwrap_or(file),
                rest.contains(&"x")
            ));
        }
        if *line == "-" {
            sequences.push(Vec::new());
        }
    }
    sequences.sort();
    Ok(sequences.concat())
}

/// The instructions and their relocations, without no-ops, and with each branch's target as a count of instructions.
fn instructions(isa: Isa, object: &Path) -> Result<Vec<String>, String> {
    // With the labels that debug information keeps, objdump takes minutes.
    dump(isa, "objcopy", "--strip-debug --discard-locals", object)?;
    let text = dump(isa, "objdump", "-dr --no-show-raw-insn", object)?;
    let mut items = Vec::new();
    for section in text.split("Disassembly of section").skip(1) {
        let mut lines: Vec<(&str, String)> = Vec::new();
        for (address, line) in section.lines().filter_map(|line| line.trim_start().split_once(':')) {
            let line = line.split(" # ").next().unwrap_or(line).trim();
            if !(line.is_empty() || is_riscv_branch(line)) {
                join_long_branch(&mut lines, address);
                lines.push((address, line.to_owned()));
            }
        }
        let (mut kept, mut counts) = (Vec::new(), HashMap::new());
        for (address, line) in &lines {
            counts.entry(*address).or_insert(kept.len());
            if !(line.contains("nop") || line.contains("%ax,%ax")) {
                kept.push(line);
            }
        }
        items.extend(kept.iter().enumerate().map(|(index, line)| {
            let Some((start, _)) = line.split_once(" <") else { return without_label(line) };
            let (operation, target) = start.rsplit_once([' ', '\t', ',']).unwrap_or((start, ""));
            let has_relocation = kept.get(index + 1).is_some_and(|next| next.starts_with("R_"));
            format!("{operation} {:?}", counts.get(target).filter(|_| !has_relocation))
        }));
    }
    Ok(items)
}

/// If `lines` end in a RISC-V branch over a jump, to the address `next`, makes them the one branch that they stand for.
fn join_long_branch(lines: &mut Vec<(&str, String)>, next: &str) {
    const OPPOSITES: [&str; 12] =
        ["beq", "bne", "blt", "bge", "bltu", "bgeu", "beqz", "bnez", "bltz", "bgez", "bgtz", "blez"];
    let [.., (_, branch), (_, jump)] = &mut lines[..] else { return };
    let joined = jump.strip_prefix("j\t").and_then(|target| {
        let (name, operands) = branch.split_once('\t')?;
        let (registers, _) = operands.split_once(&format!(",{next} <"))?;
        Some(format!("{}\t{registers},{target}", OPPOSITES[OPPOSITES.iter().position(|&other| other == name)? ^ 1]))
    });
    if let Some(joined) = joined {
        *branch = joined;
        lines.pop();
    }
}

fn is_riscv_branch(relocation: &str) -> bool {
    ["R_RISCV_RVC_", "R_RISCV_BRANCH", "R_RISCV_JAL"].iter().any(|name| relocation.starts_with(name))
}

/// A line without what moves with the code: an offset from `%rip`, or in a section of code.
fn without_label(line: &str) -> String {
    if let Some((before, after)) = line.split_once("(%rip)") {
        return format!("{}{after}", before.trim_end_matches(|c: char| c.is_ascii_hexdigit() || "x-".contains(c)));
    }
    // GNU as gives a relaxation mark an addend, which means nothing.
    let line = if line.starts_with("R_RISCV_RELAX") { "R_RISCV_RELAX" } else { line };
    line.split(".text").next().unwrap_or(line).to_owned()
}
