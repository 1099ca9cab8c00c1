//! Memory accounting.

/// Returns the bytes that a list has allocated, apart from anything that its items own.
pub(crate) fn bytes_of<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}
