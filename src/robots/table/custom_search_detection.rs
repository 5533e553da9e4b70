//! Detects whether a class has replaced the search in the master's program with its own strategy.

use super::{Programs, Role};

/// The names of the subroutines and the event handler in `master.aesl` that make up the master's search.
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
    /// Whether the master's search routines differ from the built-in ones, ignoring comments and whitespace.
    pub fn has_own_search(&self) -> bool {
        let built_in = Self::built_in();
        let [own, usual] = [self, &built_in].map(|programs| programs.file(Role::Master).source());
        own != usual && SEARCH.iter().any(|name| routine(own, name) != routine(usual, name))
    }
}

/// The code of the `sub` or `onevent` block called `name`, with comments and whitespace removed.
fn routine(source: &str, name: &str) -> Option<String> {
    let code = source.lines().filter_map(|line| line.split('#').next());
    let words: Vec<&str> = code.flat_map(str::split_whitespace).collect();
    let mut routines = words.split(|word| ["sub", "onevent"].contains(word));
    routines
        .find(|words| words.first() == Some(&name))
        .map(<[&str]>::concat)
}
