//! A contiguous vector that one thread appends to while others read it, as a slice, without locks.
//!
//! Growing copies the elements to a larger buffer and keeps the old one until the vector is dropped, so a
//! reference into any buffer stays valid. A read is one pointer load and one index.

use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

pub struct SharedVec<T> {
    data: AtomicPtr<T>,
    len: AtomicUsize,
    /// Every buffer so far, the current one last. None ever reallocates. Writers hold the lock.
    buffers: Mutex<Vec<Vec<T>>>,
}

impl<T: Clone + Sync> SharedVec<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        let mut buffer: Vec<T> = Vec::with_capacity(capacity);
        Self { data: AtomicPtr::new(buffer.as_mut_ptr()), len: AtomicUsize::new(0), buffers: Mutex::new(vec![buffer]) }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        let len = self.len.load(Ordering::Acquire);
        // SAFETY: `len` is published after the buffer that holds that many elements, later buffers hold at least
        // as many, none is freed before `self`, and a published element is never written again.
        unsafe { std::slice::from_raw_parts(self.data.load(Ordering::Acquire), len) }
    }

    /// Appends `item` and returns its index.
    pub fn push(&self, item: T) -> u32 {
        self.extend(&[item])
    }

    /// Appends `items` and returns the index of the first.
    pub fn extend(&self, items: &[T]) -> u32 {
        let mut buffers = self.buffers.lock().expect("no writer panics");
        let start = self.len.load(Ordering::Relaxed);
        let end = start + items.len();
        if buffers.last().is_none_or(|buffer| end > buffer.capacity()) {
            buffers.push(self.publish_copy(end * 2, T::clone));
        }
        buffers.last_mut().expect("there is a buffer").extend_from_slice(items);
        self.len.store(end, Ordering::Release);
        start as u32
    }

    /// Replaces each element by `change(element)`, in a new buffer. This copies everything: it is for rare events.
    pub fn rewrite(&self, change: impl Fn(&T) -> T) {
        let mut buffers = self.buffers.lock().expect("no writer panics");
        buffers.push(self.publish_copy(self.as_slice().len() + 64, change));
    }

    fn publish_copy(&self, capacity: usize, copy: impl Fn(&T) -> T) -> Vec<T> {
        let mut buffer = Vec::with_capacity(capacity);
        buffer.extend(self.as_slice().iter().map(copy));
        self.data.store(buffer.as_mut_ptr(), Ordering::Release);
        buffer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_see_every_published_element_while_it_grows() {
        let numbers = SharedVec::with_capacity(1);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for n in 0..10_000u32 {
                    assert_eq!(numbers.push(n), n);
                }
            });
            for _ in 0..200 {
                assert!(numbers.as_slice().iter().enumerate().all(|(index, &n)| index == n as usize));
            }
        });
        numbers.rewrite(|n| n + 1);
        assert_eq!(numbers.as_slice()[9_999], 10_000);
    }
}
