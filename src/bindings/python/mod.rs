//! `morpion._native`, which the Python package in `python/morpion/` wraps with its types and docstrings.

mod game;
mod players;
mod simulator;

use pyo3::prelude::{Bound, PyModule, PyModuleMethods, PyResult, pymodule, wrap_pyfunction};

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<simulator::Simulator>()?;
    module.add_class::<game::Game>()?;
    module.add_function(wrap_pyfunction!(game::games, module)?)?;
    module.add_function(wrap_pyfunction!(players::search, module)?)?;
    module.add_function(wrap_pyfunction!(players::solve, module)?)?;
    module.add_function(wrap_pyfunction!(players::arena, module)?)
}
