//! Runs work on threads when the link is large enough to repay starting them.
//!
//! Results always come back in order, so the output never depends on the number of threads.

use rayon::prelude::*;

/// Bytes of objects below which one thread is faster.
const PARALLEL_THRESHOLD: usize = 3 << 20;

#[derive(Default)]
pub enum Workers {
    #[default]
    Serial,
    Global,
    Own(rayon::ThreadPool),
}

impl Workers {
    pub fn new(threads: Option<usize>, input_size: usize) -> Workers {
        const MAX_THREADS: usize = 256;
        match threads {
            _ if input_size < PARALLEL_THRESHOLD => Workers::Serial,
            Some(1) => Workers::Serial,
            None => Workers::Global,
            Some(count) => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(count.min(MAX_THREADS)).build();
                pool.map_or(Workers::Serial, Workers::Own)
            }
        }
    }

    pub fn map<'t, T: Sync, R: Send>(&self, items: &'t [T], work: impl Fn(&'t T) -> R + Sync + Send) -> Vec<R> {
        match self {
            Workers::Global if items.len() > 1 => items.par_iter().map(work).collect(),
            Workers::Own(pool) if items.len() > 1 => pool.install(|| items.par_iter().map(work).collect()),
            _ => items.iter().map(work).collect(),
        }
    }

    /// For many small jobs.
    pub fn map_range<R: Send>(&self, count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        const BATCH: usize = 8192;
        let parallel = || (0..count).into_par_iter().with_min_len(BATCH).map(&work).collect();
        match self {
            Workers::Global if count > 2 * BATCH => parallel(),
            Workers::Own(pool) if count > 2 * BATCH => pool.install(parallel),
            _ => (0..count).map(&work).collect(),
        }
    }

    pub fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        match self {
            Workers::Serial => (a(), b()),
            Workers::Global => rayon::join(a, b),
            Workers::Own(pool) => pool.join(a, b),
        }
    }
}
