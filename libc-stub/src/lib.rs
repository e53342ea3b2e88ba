//! The bundled C library and its headers.
