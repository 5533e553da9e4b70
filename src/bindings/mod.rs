//! The library as other languages call it: WebAssembly for the static site, and the Python package.

#[cfg(feature = "browser")]
mod browser;
#[cfg(feature = "python")]
mod python;
