//! Shares the cores between the files of one command and the stages of one file.
//!
//! Files come first, as they need no communication. A thread that runs out of files gives its place back to the
//! [`Budget`], from which a file that is still being compiled takes it for a helper.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, Scope, ScopedJoinHandle};

/// The parser and the lowering recurse on the source's nesting. Pages that are never touched cost nothing.
const STACK_SIZE: usize = 256 << 20;

pub struct Budget {
    limit: OnceLock<usize>,
    running: AtomicUsize,
}

impl Budget {
    pub fn new(limit: Option<usize>) -> Budget {
        Budget { limit: limit.map_or_else(OnceLock::new, OnceLock::from), running: AtomicUsize::new(0) }
    }

    /// Counting the cores takes several system calls, which a small input never needs.
    pub fn limit(&self) -> usize {
        *self.limit.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
    }

    /// Starts a thread if a core is free.
    pub fn try_spawn<'scope, T: Send + 'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        work: impl FnOnce() -> T + Send + 'scope,
    ) -> Option<ScopedJoinHandle<'scope, T>> {
        self.running.fetch_update(Relaxed, Relaxed, |running| (running < self.limit()).then_some(running + 1)).ok()?;
        self.spawn_counted(scope, work)
    }

    fn spawn_counted<'scope, T: Send + 'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        work: impl FnOnce() -> T + Send + 'scope,
    ) -> Option<ScopedJoinHandle<'scope, T>> {
        let spawned = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
            let result = work();
            self.running.fetch_sub(1, Relaxed);
            result
        });
        spawned.inspect_err(|_| _ = self.running.fetch_sub(1, Relaxed)).ok()
    }

    /// Maps `items` on threads with large stacks. The largest go first, so that none is left to run alone at the end.
    pub fn map_largest_first<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        size: impl Fn(&T) -> u64,
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let mut order: Vec<usize> = (0..items.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(size(&items[index])));
        let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let take_items = || {
            while let Some(&index) = order.get(next.fetch_add(1, Relaxed)) {
                results[index].get_or_init(|| work(&items[index]));
            }
        };
        if !items.is_empty() {
            thread::scope(|scope| {
                self.running.fetch_add(1, Relaxed);
                if self.spawn_counted(scope, take_items).is_none() {
                    return take_items();
                }
                (1..items.len()).map_while(|_| self.try_spawn(scope, take_items)).for_each(drop);
            });
        }
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}
