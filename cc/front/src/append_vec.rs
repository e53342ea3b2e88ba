//! A list that only grows, so that other threads can read it without a lock while it does.
//!
//! Elements live in buckets that double in size and never move. A push publishes its element by
//! storing the new length, and a reader checks its index against that length.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};

const FIRST_BUCKET_BITS: u32 = 8;
const BUCKETS: usize = 33 - FIRST_BUCKET_BITS as usize;

pub struct AppendVec<T> {
    buckets: [AtomicPtr<T>; BUCKETS],
    len: AtomicU32,
    pushing: Mutex<()>,
    owns: PhantomData<*mut T>,
}

// SAFETY: the list owns its elements, like a `Vec`.
unsafe impl<T: Send> Send for AppendVec<T> {}
// SAFETY: a shared list hands out `&T` and takes in `T` from any thread.
unsafe impl<T: Send + Sync> Sync for AppendVec<T> {}

impl<T> Default for AppendVec<T> {
    fn default() -> Self {
        AppendVec {
            buckets: [const { AtomicPtr::new(ptr::null_mut()) }; BUCKETS],
            len: AtomicU32::new(0),
            pushing: Mutex::new(()),
            owns: PhantomData,
        }
    }
}

impl<T> AppendVec<T> {
    /// Appends `value` and returns its index.
    pub fn push(&self, value: T) -> u32 {
        let _guard = self.pushing.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        // SAFETY: the lock excludes other pushes.
        unsafe { self.push_exclusive(value) }
    }

    /// `push` without its lock.
    ///
    /// # Safety
    /// No other thread may push at the same time.
    #[inline]
    pub unsafe fn push_exclusive(&self, value: T) -> u32 {
        let index = self.len.load(Ordering::Relaxed);
        let (bucket, offset) = locate(index);
        if offset == 0 {
            let storage = Box::into_raw(Box::<[T]>::new_uninit_slice(capacity(bucket)));
            self.buckets[bucket].store(storage.cast(), Ordering::Relaxed);
        }
        // SAFETY: the bucket is allocated, and no reader can reach this slot before the length grows.
        unsafe { self.buckets[bucket].load(Ordering::Relaxed).add(offset).write(value) };
        self.len.store(index.checked_add(1).expect("a table holds fewer than 2^32 entries"), Ordering::Release);
        index
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.len.load(Ordering::Acquire)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        (0..self.len()).map(|index| &self[index])
    }

    /// The index of the first element that fails `holds`, which must be true of a prefix of the list.
    pub fn partition_point(&self, holds: impl Fn(&T) -> bool) -> u32 {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low + (high - low) / 2;
            if holds(&self[middle]) { low = middle + 1 } else { high = middle }
        }
        low
    }
}

impl<T> std::ops::Index<u32> for AppendVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        assert!(index < self.len(), "index past the end of an append-only list");
        let (bucket, offset) = locate(index);
        // SAFETY: every slot below the published length is initialised and is never written again.
        unsafe { &*self.buckets[bucket].load(Ordering::Relaxed).add(offset) }
    }
}

impl<T> Drop for AppendVec<T> {
    fn drop(&mut self) {
        let mut remaining = *self.len.get_mut() as usize;
        for (bucket, storage) in self.buckets.iter_mut().enumerate() {
            if remaining == 0 {
                break;
            }
            let (start, used) = (*storage.get_mut(), remaining.min(capacity(bucket)));
            // SAFETY: the bucket came from a box of this capacity, and its first `used` slots are initialised.
            unsafe {
                ptr::drop_in_place(ptr::slice_from_raw_parts_mut(start, used));
                drop(Box::from_raw(ptr::slice_from_raw_parts_mut(start.cast::<MaybeUninit<T>>(), capacity(bucket))));
            }
            remaining -= used;
        }
    }
}

fn capacity(bucket: usize) -> usize {
    1 << (bucket + FIRST_BUCKET_BITS as usize)
}

/// The bucket that holds `index`, and the offset within it.
#[inline]
fn locate(index: u32) -> (usize, usize) {
    let biased = u64::from(index) + (1 << FIRST_BUCKET_BITS);
    let top = biased.ilog2();
    ((top - FIRST_BUCKET_BITS) as usize, (biased ^ (1 << top)) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_see_whole_elements_while_it_grows() {
        let list = AppendVec::default();
        std::thread::scope(|scope| {
            scope.spawn(|| (0..5000).for_each(|n: u32| assert_eq!(list.push(n.to_string()), n)));
            while list.len() < 5000 {
                if let Some(last) = list.len().checked_sub(1) {
                    assert_eq!(list[last], last.to_string());
                }
            }
        });
        assert_eq!(list.partition_point(|text| text.len() < 4), 1000);
    }
}
