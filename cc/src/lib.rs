//! What the four binaries share. Each says `use rcc as _` to get it.

/// mimalloc asks for huge pages, which spares a large build thousands of page faults: a tenth of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
