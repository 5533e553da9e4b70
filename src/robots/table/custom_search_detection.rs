//! Telling whether a class has written a strategy of its own into the master.

use super::{Programs, Role};

/// Where the master's search begins, and where it goes on.
const SEARCH: [&str; 7] = [
    "begin_thinking",
    "begin_search",
    "swap_cells",
    "imagine_a_move",
    "take_it_back",
    "end_search",
    "timer1",
];

impl Programs {
    /// Comments and spacing do not count.
    pub fn has_own_search(&self) -> bool {
        let built_in = Self::built_in();
        let [own, usual] = [self, &built_in].map(|programs| programs.file(Role::Master).source());
        own != usual && SEARCH.iter().any(|name| routine(own, name) != routine(usual, name))
    }
}

/// The code of a `sub` or an `onevent`.
fn routine(source: &str, name: &str) -> Option<String> {
    let code = source.lines().filter_map(|line| line.split('#').next());
    let words: Vec<&str> = code.flat_map(str::split_whitespace).collect();
    let mut routines = words.split(|word| ["sub", "onevent"].contains(word));
    routines
        .find(|words| words.first() == Some(&name))
        .map(<[&str]>::concat)
}
