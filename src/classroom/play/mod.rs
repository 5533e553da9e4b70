//! A match in the classroom: its options, how it starts and runs, and what viewers see of it.

pub mod match_actions;
pub mod match_driver;
pub mod match_options;
pub mod match_preparation;
pub mod match_view;
pub mod robot_messages;
pub mod running_match;
pub mod scene;
pub mod seated_programs;
