//! The virtual machine's stack.

use crate::aseba::message::Fault;

pub struct Stack<'a> {
    pub words: &'a mut [i16],
    pub len: usize,
}

impl Stack<'_> {
    #[inline(always)]
    pub fn has_room_for(&self, words: usize) -> bool {
        self.len + words <= self.words.len()
    }

    #[inline(always)]
    pub fn push(&mut self, value: i16) -> Option<()> {
        *self.words.get_mut(self.len)? = value;
        self.len += 1;
        Some(())
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<i16> {
        let value = *self.words.get(self.len.wrapping_sub(1))?;
        self.len -= 1;
        Some(value)
    }
}

/// The fault that the firmware reports for any invalid instruction or address.
#[cold]
pub fn assertion_fault() -> Fault {
    Fault::Specific("VM ASSERT !".to_owned())
}
