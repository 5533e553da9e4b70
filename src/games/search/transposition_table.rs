//! The transposition table, in which negamax caches its results for positions that it may reach again.

use crate::games::rules::Move;

/// The default limit on a transposition table's size. While a table grows, the old one, a quarter of the size, is in
/// memory too.
pub const DEFAULT_MEBIBYTES: usize = 64;
/// The initial number of entries. The table starts small, so that a short search does not pay for clearing a large one.
const FIRST_SIZE: usize = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Empty,
    AtLeast,
    AtMost,
    Exactly,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TranspositionEntry {
    pub key: u64,
    /// The position's value for the side to move. The distance to a win or a loss is counted from this position, not
    /// from the root.
    pub value: i16,
    pub bound: Bound,
    pub best: Move,
    pub depth: u8,
    /// Whether the value depends on no heuristic estimate, so that it also holds for any greater depth.
    pub is_certain: bool,
}

pub struct TranspositionTable {
    entries: Vec<TranspositionEntry>,
    filled: usize,
    max_entries: usize,
}

impl TranspositionTable {
    pub fn new(mebibytes: usize) -> Self {
        let max_entries = 1
            << ((mebibytes << 20) / size_of::<TranspositionEntry>())
                .max(FIRST_SIZE)
                .ilog2();
        Self {
            entries: vec![TranspositionEntry::default(); FIRST_SIZE],
            filled: 0,
            max_entries,
        }
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        // The length is a power of two, so the index is the top bits of the product, which are the best mixed.
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - self.entries.len().trailing_zeros())) as usize
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<TranspositionEntry> {
        Some(self.entries[self.slot(key)]).filter(|entry| entry.key == key && entry.bound != Bound::Empty)
    }

    /// Stores `entry`, replacing any entry that is already in its slot.
    #[inline]
    pub fn insert(&mut self, entry: TranspositionEntry) {
        let slot = self.slot(entry.key);
        self.filled += usize::from(std::mem::replace(&mut self.entries[slot], entry).bound == Bound::Empty);
        if self.filled > self.entries.len() / 2 && self.entries.len() < self.max_entries {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![TranspositionEntry::default(); self.max_entries.min(self.entries.len() * 4)];
        for entry in std::mem::replace(&mut self.entries, larger)
            .into_iter()
            .filter(|entry| entry.bound != Bound::Empty)
        {
            let slot = self.slot(entry.key);
            self.entries[slot] = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_to_its_limit_and_no_further() {
        let mut table = TranspositionTable::new(3);
        for key in 0..1_000_000 {
            table.insert(TranspositionEntry {
                key,
                bound: Bound::Exactly,
                ..TranspositionEntry::default()
            });
        }
        assert_eq!(size_of_val(&table.entries[..]), 2 << 20);
        assert!(table.get(999_999).is_some() && table.get(1_000_000).is_none());
    }
}
