//! One game in the lab, between people, searchers or outside programs.

pub mod game;
pub mod search_job;
pub mod view;
