//! A fast heap for tools that run briefly.
//!
//! One thread builds a function and another frees it, which with the C library's allocator costs a tenth or more of an optimised
//! build, in locks and in merging free blocks. Here a size is rounded up to a class, and each thread has a list of free
//! blocks for each class, whoever allocated them. A list that grows long, or whose thread ends, goes to a shared depot.
//! Memory never returns to the system, as the process is short; large blocks, for which that matters, are the system's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

const ALIGN: usize = 16;
const MAX_SIZE: usize = 16 << 10;
const CLASSES: usize = class_of(MAX_SIZE) + 1;
/// Fresh blocks are cut so many bytes at a time, from regions that the system supplies.
const RUN_SIZE: usize = 2 << 10;
const REGION_SIZE: usize = 4 << 20;
/// A thread keeps so many bytes of each class.
const MAX_KEPT: usize = 32 << 10;

pub struct Heap;

// SAFETY: a block is on one list or with one owner, is aligned to `ALIGN`, and has the size of its class. The layout alone
// decides whether a block is the system's.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match class_for(layout) {
            Some(class) => LISTS.with(|lists| lists[class].take(class)).cast(),
            // SAFETY: the caller's promises are passed on.
            None => unsafe { System.alloc(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller owns the block, which came from where its layout says.
        unsafe {
            match class_for(layout) {
                Some(class) => LISTS.with(|lists| lists[class].give(class, block.cast())),
                None => System.dealloc(block, layout),
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on, and a new block has the size of the layout.
        unsafe {
            if class_for(layout).is_none() {
                return System.alloc_zeroed(layout);
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the new layout is valid and that it owns `old`. Both blocks hold what is copied.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            match (class_for(layout), class_for(wanted)) {
                (None, None) => System.realloc(old, layout, size),
                (before, after) if before == after => old,
                _ => {
                    let new = self.alloc(wanted);
                    if !new.is_null() {
                        new.copy_from_nonoverlapping(old, size.min(layout.size()));
                        self.dealloc(old, layout);
                    }
                    new
                }
            }
        }
    }
}

#[inline]
fn class_for(layout: Layout) -> Option<usize> {
    (layout.size() <= MAX_SIZE && layout.align() <= ALIGN).then(|| class_of(layout.size()))
}

/// Classes are `ALIGN` apart at first, and then four to each doubling.
#[inline]
const fn class_of(size: usize) -> usize {
    let units = size.saturating_sub(1) / ALIGN;
    let shift = (units | 4).ilog2() as usize - 2;
    4 * shift + (units >> shift)
}

#[inline]
const fn size_of_class(class: usize) -> usize {
    let shift = (class / 4).saturating_sub(1);
    ((class - 4 * shift + 1) * ALIGN) << shift
}

struct FreeBlock {
    next: *mut FreeBlock,
    /// In the depot, the first block of each list leads to the next list.
    next_list: *mut FreeBlock,
}

struct List {
    first: Cell<*mut FreeBlock>,
    /// Roughly its bytes: those that came from the depot are not counted.
    size: Cell<usize>,
}

thread_local! {
    static LISTS: [List; CLASSES] = const { [const { List { first: Cell::new(null_mut()), size: Cell::new(0) } }; CLASSES] };
    /// Apart from `LISTS`, so that those need no check of whether the thread is ending.
    static HEIR: Heir = const { Heir };
}

impl List {
    #[inline]
    fn take(&self, class: usize) -> *mut FreeBlock {
        let block = if self.first.get().is_null() { fetch_list(class) } else { self.first.get() };
        // SAFETY: a list holds only free blocks, and is this thread's alone.
        if let Some(block) = unsafe { block.as_ref() } {
            self.first.set(block.next);
            self.size.set(self.size.get().saturating_sub(size_of_class(class)));
        }
        block
    }

    /// The block must be of this class, and no longer in use.
    #[inline]
    unsafe fn give(&self, class: usize, block: *mut FreeBlock) {
        if self.size.get() > MAX_KEPT {
            self.deposit(class);
        }
        // SAFETY: every block is large and aligned enough.
        unsafe { block.write(FreeBlock { next: self.first.replace(block), next_list: null_mut() }) };
        self.size.set(self.size.get() + size_of_class(class));
    }

    #[cold]
    fn deposit(&self, class: usize) {
        self.size.set(0);
        let first = self.first.replace(null_mut());
        if !first.is_null() {
            let mut depot = depot();
            // SAFETY: the block is free, and no other thread can see it until the lock is released.
            unsafe { (*first).next_list = std::mem::replace(&mut depot.lists[class], first) };
        }
    }
}

/// Passes on the lists of a thread that ends.
struct Heir;

impl Drop for Heir {
    fn drop(&mut self) {
        LISTS.with(|lists| lists.iter().enumerate().for_each(|(class, list)| list.deposit(class)));
    }
}

struct Depot {
    lists: [*mut FreeBlock; CLASSES],
    /// What is left of the latest region.
    fresh: *mut u8,
    fresh_size: usize,
}

// SAFETY: the memory that it points to belongs to no thread.
unsafe impl Send for Depot {}

fn depot() -> MutexGuard<'static, Depot> {
    static DEPOT: Mutex<Depot> = Mutex::new(Depot { lists: [null_mut(); CLASSES], fresh: null_mut(), fresh_size: 0 });
    DEPOT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A list from the depot, or else of fresh blocks. Null if the system has no more memory.
#[cold]
fn fetch_list(class: usize) -> *mut FreeBlock {
    _ = HEIR.try_with(|_| ());
    let mut depot = depot();
    let list = depot.lists[class];
    // SAFETY: the depot holds only free blocks, and is locked.
    if let Some(first) = unsafe { list.as_ref() } {
        depot.lists[class] = first.next_list;
        return list;
    }
    let size = size_of_class(class);
    let count = RUN_SIZE.div_ceil(size);
    if depot.fresh_size < count * size {
        // SAFETY: the size is not zero, and the alignment is a power of two.
        let region = unsafe { System.alloc(Layout::from_size_align_unchecked(REGION_SIZE, ALIGN)) };
        if region.is_null() {
            return null_mut();
        }
        (depot.fresh, depot.fresh_size) = (region, REGION_SIZE);
    }
    let run = depot.fresh;
    (depot.fresh, depot.fresh_size) = (run.wrapping_add(count * size), depot.fresh_size - count * size);
    drop(depot);
    (0..count).rev().fold(null_mut(), |next, index| {
        let block = run.wrapping_add(index * size).cast::<FreeBlock>();
        // SAFETY: the run lies in a region, and has just become this thread's.
        unsafe { block.write(FreeBlock { next, next_list: null_mut() }) };
        block
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_gets_the_least_class_that_holds_it() {
        for size in 1..=MAX_SIZE {
            let class = class_of(size);
            assert!(size <= size_of_class(class) && size_of_class(class).is_multiple_of(ALIGN));
            assert!(class == 0 || size > size_of_class(class - 1));
        }
    }

    #[test]
    fn blocks_keep_their_contents_between_threads() {
        let (sender, receiver) = std::sync::mpsc::sync_channel::<Vec<u32>>(500);
        std::thread::scope(|scope| {
            for sender in [sender.clone(), sender] {
                let grown = |length: u32| (0..length).filter(|_| true).map(|_| length).collect();
                scope.spawn(move || {
                    (0..3_000).try_for_each(|step| sender.send(grown(step * 7919 % (1 << (step % 16)))))
                });
            }
            assert!(receiver.iter().all(|block| block.iter().all(|&word| word as usize == block.len())));
        });
    }
}
