//! Bindings for other languages: WebAssembly for the static site, and the native module of the Python package.

#[cfg(feature = "browser")]
mod browser;
#[cfg(feature = "python")]
mod python;
