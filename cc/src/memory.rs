//! The allocator of every tool: [`Heap`], but that running out of memory is an error with status 1, not an abort.
//!
//! Input within the limits can still need more than the machine or `ulimit` allows.

#[path = "heap.rs"]
mod heap;

use heap::Heap;
use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub struct Allocator {
    /// Says what the failing thread was doing.
    pub activity: fn() -> Option<String>,
}

impl Allocator {
    /// glibc reserves 64 MiB of addresses for each thread that allocates. With many cores, that alone passes a `ulimit -v`.
    pub fn fit_address_space(&self) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        {
            const ARENAS: libc::c_int = 4;
            let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
            // SAFETY: the first call writes only to `limit`, and the second comes before any other thread starts.
            unsafe {
                if libc::getrlimit(libc::RLIMIT_AS, &mut limit) == 0 && limit.rlim_cur != libc::RLIM_INFINITY {
                    libc::mallopt(libc::M_ARENA_MAX, ARENAS);
                }
            }
        }
    }

    #[inline]
    fn checked(&self, block: *mut u8) -> *mut u8 {
        if block.is_null() { self.give_up() } else { block }
    }

    #[cold]
    fn give_up(&self) -> ! {
        static IS_REPORTED: AtomicBool = AtomicBool::new(false);
        // The first line needs no memory. If the second does not get any, this function is entered again.
        if !IS_REPORTED.swap(true, Relaxed) {
            _ = writeln!(std::io::stderr(), "{}: error: out of memory", env!("CARGO_BIN_NAME"));
            _ = (self.activity)().map(|activity| writeln!(std::io::stderr(), "  {activity}"));
        }
        std::process::exit(1)
    }
}

// SAFETY: each method passes its arguments to the heap, and returns that one's answer or does not return.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        self.checked(unsafe { Heap.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        self.checked(unsafe { Heap.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        self.checked(unsafe { Heap.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { Heap.dealloc(block, layout) }
    }
}
