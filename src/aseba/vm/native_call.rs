//! The arguments of one call to a native function.

use super::Stack;
use super::stack::assertion_fault;
use crate::aseba::message::Fault;

/// A native function's access to the VM's memory and stack. The function pops its arguments' addresses first, and then
/// the lengths of any variable-length arrays.
pub struct Call<'a> {
    pub memory: &'a mut [i16],
    pub(super) stack: Stack<'a>,
}

impl Call<'_> {
    /// Pops the next `N` argument addresses or array lengths from the stack.
    #[inline(always)]
    pub fn take<const N: usize>(&mut self) -> Result<[usize; N], Fault> {
        let pushed = self.stack.words.get(..self.stack.len);
        let words = pushed.and_then(<[i16]>::last_chunk::<N>).ok_or_else(assertion_fault)?;
        self.stack.len -= N;
        Ok(std::array::from_fn(|index| usize::from(words[N - 1 - index] as u16)))
    }

    /// Pops the addresses of the next `N` single-word arguments, and returns the values stored there.
    #[inline(always)]
    pub fn values<const N: usize>(&mut self) -> Result<[i16; N], Fault> {
        let addresses = self.take::<N>()?;
        self.check(&addresses, 1)?;
        Ok(std::array::from_fn(|index| self.memory[addresses[index]]))
    }

    pub fn array(&mut self, address: usize, length: usize) -> Result<&mut [i16], Fault> {
        self.memory
            .get_mut(address..address + length)
            .ok_or_else(assertion_fault)
    }

    #[inline(always)]
    pub fn word(&mut self, address: usize) -> Result<&mut i16, Fault> {
        self.memory.get_mut(address).ok_or_else(assertion_fault)
    }

    #[inline(always)]
    pub(super) fn check(&self, addresses: &[usize], length: usize) -> Result<(), Fault> {
        if addresses.iter().all(|address| address + length <= self.memory.len()) {
            Ok(())
        } else {
            Err(assertion_fault())
        }
    }

    /// Runs an element-wise native function, whose arguments are a destination array and `N` source arrays of equal
    /// length. `function` computes each element of the destination. Returns the arrays' length.
    #[inline(always)]
    pub(super) fn map<const N: usize>(
        &mut self,
        mut function: impl FnMut([i16; N]) -> Result<i16, Fault>,
    ) -> Result<usize, Fault> {
        let [destination] = self.take()?;
        let sources = self.take::<N>()?;
        let [length] = self.take()?;
        // A fast path: programs call these functions on single values far more often than on arrays.
        if length == 1 {
            let mut values = [0; N];
            for (value, source) in values.iter_mut().zip(sources) {
                *value = *self.word(source)?;
            }
            self.word(destination)?;
            self.memory[destination] = function(values)?;
            return Ok(1);
        }
        self.check(&sources, length)?;
        self.check(&[destination], length)?;
        for element in 0..length {
            self.memory[destination + element] =
                function(std::array::from_fn(|index| self.memory[sources[index] + element]))?;
        }
        Ok(length)
    }
}
