//! Compares rcc-as with GNU as on folders of assembly files.

use crate::{Result, verdict};
use rayon::prelude::*;
use rcc_tests::Isa;
use rcc_tests::assemblers::{Agreement, compare};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[arg(long)]
    isa: Isa,
    /// Flags for both assemblers
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    flags: String,
    /// Files, or folders of .s files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut files = Vec::new();
    for path in &options.paths {
        if path.is_dir() {
            let entries = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
            files.extend(entries.into_iter().filter(|file| file.extension().is_some_and(|extension| extension == "s")));
        } else {
            files.push(path.clone());
        }
    }
    files.sort();
    let flags: Vec<&str> = options.flags.split_whitespace().collect();
    let check = |file: &PathBuf| {
        compare(options.isa, file, &flags).inspect_err(|report| println!("{}: {report}", file.display())).ok()
    };
    let outcomes: Vec<_> = files.par_iter().map(check).collect();
    let count = |outcome| outcomes.iter().filter(|&&other| other == outcome).count();
    let (same, equivalent) = (count(Some(Agreement::Same)), count(Some(Agreement::SameInstructions)));
    println!(
        "== {}: of {} files, {same} are the same and {equivalent} differ in lengths of branches",
        options.isa,
        files.len()
    );
    verdict(count(None))
}
