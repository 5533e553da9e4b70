//! The `deque.*` native functions. A double-ended queue is stored in a plain array: the number of elements, the index
//! of the first element, and then a ring buffer of values.

use super::Call;
use super::stack::assertion_fault;
use crate::aseba::message::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

/// A deque's ring buffer. `size` and `start` are read from the program's array, which the program can overwrite, so
/// they may be invalid.
#[derive(Clone, Copy)]
struct Ring {
    address: usize,
    capacity: i32,
    size: i32,
    start: i32,
}

fn require(holds: bool) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::DequeOutOfBounds) }
}

/// Truncates `value` to an unsigned 16-bit word, the type in which Aseba holds a deque's sizes and positions.
fn unsigned(value: i32) -> i32 {
    value & 0xFFFF
}

impl Ring {
    fn at(call: &mut Call<'_>, address: usize, length: usize) -> Result<Self, Fault> {
        let head = call.array(address, 2)?;
        let [size, start, capacity] = [head[0].into(), head[1].into(), length as i32 - 2].map(unsigned);
        Ok(Self {
            address,
            capacity,
            size,
            start,
        })
    }

    /// Reads the index argument stored at `address`. Faults unless the index is within the capacity of a deque whose
    /// array has `length` words.
    fn index(call: &mut Call<'_>, address: usize, length: usize) -> Result<i32, Fault> {
        let index = i32::from(*call.word(address)?);
        require((0..length as i32 - 2).contains(&index)).map(|()| index)
    }

    fn slot<'a>(self, call: &'a mut Call<'_>, position: i32) -> Result<&'a mut i16, Fault> {
        let offset = position.checked_rem(self.capacity).ok_or_else(assertion_fault)?;
        call.word((self.address + 2).wrapping_add_signed(offset as isize) & 0xFFFF)
    }

    /// Shifts elements within the ring: each position from `first` to `last` receives the value at that position plus
    /// `distance`. Positions are visited in descending order if `distance` is negative. Returns how many elements
    /// moved.
    fn shift(self, call: &mut Call<'_>, first: i32, last: i32, distance: i32) -> Result<usize, Fault> {
        let first = unsigned(first);
        let last = i32::from(last as i16);
        let direction = if distance < 0 { -1 } else { 1 };
        let steps = 0..=(last - first) * direction;
        for step in steps.clone() {
            let position = first + step * direction;
            *self.slot(call, position)? = *self.slot(call, position + distance)?;
        }
        Ok(steps.count())
    }

    fn read(self, call: &mut Call<'_>, index: i32, destination: usize, count: usize) -> Result<usize, Fault> {
        require(count as i32 <= self.size - index)?;
        for offset in 0..count {
            *call.word(destination + offset)? = *self.slot(call, self.start + index + offset as i32)?;
        }
        Ok(count)
    }

    fn write(self, call: &mut Call<'_>, index: i32, source: usize, count: usize) -> Result<usize, Fault> {
        for offset in 0..count {
            *self.slot(call, self.start + index + offset as i32)? = *call.word(source + offset)?;
        }
        Ok(count)
    }

    fn move_start(&mut self, call: &mut Call<'_>, start: i32) -> Result<(), Fault> {
        self.start = unsigned(start.checked_rem(self.capacity).ok_or_else(assertion_fault)?);
        *call.word(self.address + 1)? = self.start as i16;
        Ok(())
    }

    fn insert(mut self, call: &mut Call<'_>, index: i32, source: usize, count: usize) -> Result<usize, Fault> {
        let added = count as i32;
        require(added <= self.capacity - self.size)?;
        let moved = if index < self.size / 2 {
            self.move_start(call, self.start - added + self.capacity)?;
            // As in Aseba, the last position of this shift is not offset by `self.start`, so an insertion can leave a
            // deque that wraps around out of order.
            self.shift(call, self.start, index + added - 2, added)?
        } else {
            self.shift(
                call,
                self.start + self.size + added - 1,
                self.start + index + added,
                -added,
            )?
        };
        self.write(call, index, source, count)?;
        *call.word(self.address)? = (self.size + added) as i16;
        Ok(count + moved)
    }

    fn erase(mut self, call: &mut Call<'_>, index: i32, count: i32) -> Result<usize, Fault> {
        require(count <= self.size - index)?;
        let moved;
        if index < self.size / 2 {
            moved = self.shift(call, self.start + index + count - 1, self.start + count, -count)?;
            self.move_start(call, self.start + count)?;
        } else {
            moved = self.shift(call, self.start + index, self.start + self.size - 1 - count, count)?;
        }
        *call.word(self.address)? = (self.size - count) as i16;
        Ok(count as usize + moved)
    }
}

pub fn size(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [deque, size, _length] = call.take()?;
    *call.word(size)? = *call.word(deque)?;
    Ok(1)
}

/// Pops the arguments of `get`, `set` and `insert`. Returns the deque's ring buffer, the index, and the address and
/// length of the array that is copied to or from.
fn indexed(call: &mut Call<'_>) -> Result<(Ring, i32, usize, usize), Fault> {
    let [deque, array, index, length, count] = call.take()?;
    Ok((
        Ring::at(call, deque, length)?,
        Ring::index(call, index, length)?,
        array,
        count,
    ))
}

pub fn get(call: &mut Call<'_>) -> Result<usize, Fault> {
    let (ring, index, destination, count) = indexed(call)?;
    ring.read(call, index, destination, count)
}

pub fn set(call: &mut Call<'_>) -> Result<usize, Fault> {
    let (ring, index, source, count) = indexed(call)?;
    require(count as i32 <= ring.size - index)?;
    ring.write(call, index, source, count)
}

pub fn insert(call: &mut Call<'_>) -> Result<usize, Fault> {
    let (ring, index, source, count) = indexed(call)?;
    ring.insert(call, index, source, count)
}

pub fn erase(call: &mut Call<'_>) -> Result<usize, Fault> {
    let [deque, index] = call.take()?;
    let [count] = call.values()?;
    let [length] = call.take()?;
    let index = Ring::index(call, index, length)?;
    Ring::at(call, deque, length)?.erase(call, index, unsigned(count.into()))
}

pub fn push(call: &mut Call<'_>, end: End) -> Result<usize, Fault> {
    let [deque, source, length, count] = call.take()?;
    let ring = Ring::at(call, deque, length)?;
    ring.insert(call, if end == End::Front { 0 } else { ring.size }, source, count)
}

pub fn pop(call: &mut Call<'_>, end: End) -> Result<usize, Fault> {
    let [deque, destination, length, count] = call.take()?;
    let ring = Ring::at(call, deque, length)?;
    let index = if end == End::Front {
        0
    } else {
        unsigned(ring.size - count as i32)
    };
    ring.read(call, index, destination, count)?;
    Ring::at(call, deque, length)?.erase(call, index, count as i32)
}
