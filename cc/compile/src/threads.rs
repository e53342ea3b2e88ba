//! Shares the cores between the files of one command and the stages of one file.
//!
//! Files come first, as they need no communication. A thread that runs out of files gives its place back to the
//! [`Budget`], from which a file that is still being compiled takes it for a helper. Threads start only when there is work
//! for them, which a pool that starts whole could not offer a small input.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, Scope};

/// As much as the main thread usually has.
const STACK_SIZE: usize = 8 << 20;

pub struct Budget {
    limit: OnceLock<usize>,
    /// The threads at work, the caller's among them.
    running: AtomicUsize,
}

impl Budget {
    pub fn new(limit: Option<usize>) -> Budget {
        Budget { limit: limit.map_or_else(OnceLock::new, OnceLock::from), running: AtomicUsize::new(1) }
    }

    /// Counting the cores takes several system calls, which a small input never needs.
    pub fn limit(&self) -> usize {
        *self.limit.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
    }

    /// Starts a thread if a core is free.
    pub fn try_spawn<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        work: impl FnOnce() + Send + 'scope,
    ) -> bool {
        if self
            .running
            .fetch_update(Relaxed, Relaxed, |running| (running < self.limit()).then_some(running + 1))
            .is_err()
        {
            return false;
        }
        let spawned = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
            work();
            self.running.fetch_sub(1, Relaxed);
        });
        spawned.inspect_err(|_| _ = self.running.fetch_sub(1, Relaxed)).is_ok()
    }

    /// Maps `items` in parallel. The largest go first, so that none is left to run alone at the end.
    pub fn map_largest_first<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        size: impl Fn(&T) -> u64,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        if items.len() <= 1 {
            return items.into_iter().map(work).collect();
        }
        let mut items: Vec<(usize, T)> = items.into_iter().enumerate().collect();
        items.sort_by_cached_key(|item| Reverse(size(&item.1)));
        let (waiting, results) = (Mutex::new(items.into_iter()), Mutex::new(Vec::new()));
        let next = || {
            let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.next().map(|item| (item, waiting.len()))
        };
        let finish = |(index, item): (usize, T)| {
            let result = work(item);
            results.lock().unwrap_or_else(PoisonError::into_inner).push((index, result));
        };
        let help = || std::iter::from_fn(next).for_each(|(item, _)| finish(item));
        thread::scope(|scope| {
            while let Some((item, left)) = next() {
                (0..left).take_while(|_| self.try_spawn(scope, help)).for_each(drop);
                finish(item);
            }
            // While this thread waits for the others, its core is free.
            self.running.fetch_sub(1, Relaxed);
        });
        self.running.fetch_add(1, Relaxed);
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }
}
