//! What the exact solver knows of positions that it may reach again.
//!
//! Waiting for memory is most of a large search's time, and most look-ups find nothing. So each entry has a one-byte tag
//! in a list of its own, which is small enough for the processor's cache, and an entry is read only if its tag fits.
//! For the same reason, only the table's beginning is used until that fills.

/// A group's tags are the bytes of one `u64`.
const SLOTS: usize = 8;
const FIRST_GROUPS: usize = 512;
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
/// Every tag has its top bit set, so a free slot's is 0.
const TOP_BITS: u64 = LOW_BITS << 7;

/// Beyond every score.
pub const LIMIT: i8 = 125;

#[derive(Clone, Copy, Debug)]
pub struct Knowledge {
    pub least: i8,
    pub most: i8,
    /// The low byte of the move that did best.
    pub best: u8,
    /// What it would cost to find this out again.
    pub effort: u8,
}

pub const NOTHING: Knowledge = Knowledge {
    least: -LIMIT,
    most: LIMIT,
    best: u8::MAX,
    effort: 0,
};

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct ScoreEntry {
    hash: u64,
    known: Knowledge,
}

pub struct ScoreTable {
    tags: Vec<u64>,
    entries: Vec<[ScoreEntry; SLOTS]>,
    /// A power of two.
    groups_in_use: usize,
    filled: usize,
}

/// No two keys share one. Its low bits choose the group.
#[inline(always)]
fn hash(key: u64) -> u64 {
    // A product's top bits are its best mixed.
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes()
}

#[inline(always)]
fn tag(hash: u64) -> u64 {
    hash >> 24 & 0x7F | 0x80
}

/// The slot of the lowest byte whose top bit is set.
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
                    known: NOTHING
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

    /// Has the processor fetch what a look-up of this key will need, while it goes on with other work.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        std::hint::black_box(self.tags[self.group_of(hash(key))]);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Knowledge> {
        let hash = hash(key);
        let group = self.group_of(hash);
        self.find(group, hash).map(|slot| self.entries[group][slot].known)
    }

    /// In a full group, it replaces what was cheapest to find out.
    #[inline(always)]
    pub fn insert(&mut self, key: u64, known: Knowledge) {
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

    /// Each group is split in two, by one more bit of the hash.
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
