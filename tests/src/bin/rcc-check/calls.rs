//! Runs the call-compatibility generator over many seeds.

use crate::{Matrix, Result, verdict};
use rayon::prelude::*;
use rcc_tests::abi;
use std::fs;

const SIGNATURES_PER_SEED: usize = 100;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    matrix: Matrix,
    /// Signatures for each ISA and level
    #[arg(long, default_value_t = 10_000)]
    count: usize,
    /// The first seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Only write the first seed's caller.c and callee.c into the current folder
    #[arg(long)]
    write: bool,
}

pub fn run(options: &Options) -> Result<()> {
    if options.write {
        let program = abi::generate(options.seed, SIGNATURES_PER_SEED, false);
        fs::write("caller.c", program.caller)?;
        return Ok(fs::write("callee.c", program.callee)?);
    }
    let seeds = options.count.div_ceil(SIGNATURES_PER_SEED);
    let mut failures = 0;
    for configuration in options.matrix.configurations() {
        let check = |seed: u64| {
            abi::check(configuration.compiler, configuration.isa, &configuration.level, seed, SIGNATURES_PER_SEED)
        };
        let reports = (options.seed..options.seed + seeds as u64).into_par_iter().filter_map(|seed| check(seed).err());
        let failed = reports.inspect(|report| println!("{report}")).count();
        println!("== {configuration}: {} of {seeds} batches of {SIGNATURES_PER_SEED} signatures agree", seeds - failed);
        failures += failed;
    }
    verdict(failures)
}
