//! The exact solver's transposition table, which caches bounds on the scores of positions that it may reach again.
//!
//! A large search spends most of its time waiting for memory, and most look-ups miss. So each entry has a one-byte tag
//! in a separate array, which is small enough for the processor's cache, and an entry is read only if its tag matches.
//! For the same reason, only the beginning of the table is used at first, and the part in use doubles as it fills.

/// The number of entries in a group (a hash bucket). A group's eight one-byte tags fit in one `u64`.
const SLOTS: usize = 8;
const FIRST_GROUPS: usize = 512;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
/// The mask of the top bit of each tag in a group. Every tag in use has that bit set, and a free slot's tag is 0.
const TOP_BITS: u64 = LOW_BITS << 7;

/// A number larger than the magnitude of any score, which serves as infinity.
pub const LIMIT: i8 = 125;

#[derive(Clone, Copy, Debug)]
pub struct ScoreBounds {
    pub least: i8,
    pub most: i8,
    /// The low byte of the move that did best.
    pub best: u8,
    /// The base-2 logarithm of the number of positions that were searched to get these bounds. Entries with the least
    /// effort are evicted first.
    pub effort: u8,
}

pub const UNKNOWN_BOUNDS: ScoreBounds = ScoreBounds {
    least: -LIMIT,
    most: LIMIT,
    best: u8::MAX,
    effort: 0,
};

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct ScoreEntry {
    hash: u64,
    known: ScoreBounds,
}

pub struct ScoreTable {
    tags: Vec<u64>,
    entries: Vec<[ScoreEntry; SLOTS]>,
    /// How many groups, from the beginning of the table, are in use. Always a power of two.
    groups_in_use: usize,
    filled: usize,
}

/// Hashes a position's key. The function is a bijection, so no two keys collide. The hash's low bits choose the group.
#[inline(always)]
fn hash(key: u64) -> u64 {
    // The top bits of a product are the best mixed, so the bytes are swapped to bring them to the bottom.
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes()
}

#[inline(always)]
fn tag(hash: u64) -> u64 {
    hash >> 24 & 0x7F | 0x80
}

/// The index of the lowest byte in `bytes` whose top bit is set, which is a slot in a group.
#[inline(always)]
fn first_slot(bytes: u64) -> usize {
    (bytes.trailing_zeros() as usize / 8) % SLOTS
}

impl ScoreTable {
    pub fn new(mebibytes: usize) -> Self {
        let group_bytes = size_of::<u64>() + size_of::<[ScoreEntry; SLOTS]>();
        let groups = 1 << ((mebibytes << 20) / group_bytes).max(FIRST_GROUPS).ilog2();
        Self {
            tags: vec![0; groups],
            entries: vec![
                [ScoreEntry {
                    hash: 0,
                    known: UNKNOWN_BOUNDS
                }; SLOTS];
                groups
            ],
            groups_in_use: FIRST_GROUPS,
            filled: 0,
        }
    }

    pub fn clear(&mut self) {
        self.tags[..FIRST_GROUPS].fill(0);
        self.groups_in_use = FIRST_GROUPS;
        self.filled = 0;
    }

    #[inline(always)]
    fn group_of(&self, hash: u64) -> usize {
        hash as usize & (self.groups_in_use - 1)
    }

    #[inline(always)]
    fn find(&self, group: usize, hash: u64) -> Option<usize> {
        let tags = self.tags[group];
        let differences = tags ^ (tag(hash) * LOW_BITS);
        let mut fitting = differences.wrapping_sub(LOW_BITS) & !differences & tags & TOP_BITS;
        while fitting != 0 {
            if self.entries[group][first_slot(fitting)].hash == hash {
                return Some(first_slot(fitting));
            }
            fitting &= fitting - 1;
        }
        None
    }

    /// Loads the tags for `key` into the processor's cache, so that a later look-up does not wait for memory.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        std::hint::black_box(self.tags[self.group_of(hash(key))]);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<ScoreBounds> {
        let hash = hash(key);
        let group = self.group_of(hash);
        self.find(group, hash).map(|slot| self.entries[group][slot].known)
    }

    /// Stores the bounds for `key`. If the key's group is full, the entry that was cheapest to compute is evicted.
    #[inline(always)]
    pub fn insert(&mut self, key: u64, known: ScoreBounds) {
        let hash = hash(key);
        let group = self.group_of(hash);
        let free = !self.tags[group] & TOP_BITS;
        let slot = match self.find(group, hash) {
            Some(slot) => slot,
            None if free == 0 => self.cheapest(group),
            None => {
                self.filled += 1;
                first_slot(free)
            }
        };
        self.tags[group] = self.tags[group] & !(0xFF << (8 * slot)) | tag(hash) << (8 * slot);
        self.entries[group][slot] = ScoreEntry { hash, known };
        if self.filled > self.groups_in_use * SLOTS / 2 && self.groups_in_use < self.tags.len() {
            self.double();
        }
    }

    fn cheapest(&self, group: usize) -> usize {
        let slots = 0..SLOTS;
        slots
            .min_by_key(|slot| self.entries[group][*slot].known.effort)
            .unwrap_or(0)
    }

    /// Doubles the part of the table that is in use. Each group is split in two by one more bit of the hash.
    #[cold]
    fn double(&mut self) {
        let half = self.groups_in_use;
        self.entries.copy_within(..half, half);
        for group in 0..half {
            let mut going_up = 0;
            for (slot, entry) in self.entries[group].iter().enumerate() {
                going_up |= (0xFF * u64::from(entry.hash as usize & half != 0)) << (8 * slot);
            }
            self.tags[group + half] = self.tags[group] & going_up;
            self.tags[group] &= !going_up;
        }
        self.groups_in_use *= 2;
    }
}
