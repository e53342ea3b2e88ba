//! Static archives, read and written.
