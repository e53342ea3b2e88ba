//! Recursion as deep as the input, on a thread whose stack is of unknown size.
//!
//! A recursive function checks its [`Stack`]. When that runs low, the recursion goes on in a new
//! thread while this one waits.

/// How much of the caller's stack may be used: well within the 2 MiB that Rust gives a thread.
const FIRST_SEGMENT: usize = 1 << 20;
const SEGMENT: usize = 64 << 20;
/// Room for the calls between two checks.
const MARGIN: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Stack {
    lowest: usize,
}

impl Stack {
    pub fn here() -> Stack {
        Stack { lowest: position().saturating_sub(FIRST_SEGMENT) }
    }

    #[inline(always)]
    pub fn is_low(self) -> bool {
        position() < self.lowest
    }

    /// Runs `work` on a fresh stack.
    #[cold]
    pub fn extend<T: Send>(work: impl FnOnce(Stack) -> T + Send) -> T {
        std::thread::scope(|scope| {
            let run = || work(Stack { lowest: position() - (SEGMENT - MARGIN) });
            let thread = std::thread::Builder::new().stack_size(SEGMENT).spawn_scoped(scope, run);
            // If memory is what failed, asking for as much lets the allocator say so.
            let thread = thread.inspect_err(|_| drop(std::hint::black_box(Vec::<u8>::with_capacity(SEGMENT))));
            thread.expect("a thread for a deeper stack").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

#[inline(always)]
fn position() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}
