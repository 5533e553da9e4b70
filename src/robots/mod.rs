//! Everything about the two robots and their sheet: the links, the session with each robot, guiding the drawer, and
//! running one match.

pub mod bus;
pub mod estimation;
pub mod own_programs;
pub mod sheet;
pub mod table;
pub mod transport;
