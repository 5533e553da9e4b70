//! Two robots and their sheet: the links, the conversation with each robot, guiding the drawer, and one match.

pub mod bus;
pub mod estimation;
pub mod sheet;
pub mod table;
pub mod transport;
