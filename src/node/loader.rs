//! Loading bytecode over a link that loses and repeats frames.
//!
//! Bytecode cannot be read back, and a chunk's only answer is an execution state that does not say which
//! chunk it is for. So chunks go one at a time, with a [`Fence`] between them.

use crate::aseba::bytecode::{INIT_EVENT, handler};
use crate::aseba::message::{Report, Request};

/// With its address, this fits the smallest receive queue.
const CHUNK_WORDS: usize = 240;
/// Fences read one word of `event.args`, which every node has and no watch begins in.
const FENCE_ADDRESSES: std::ops::Range<u16> = 2..32;

/// A read whose answer cannot be an earlier one's. Once it is answered, so is everything asked before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fence {
    count: u16,
    pub is_pending: bool,
}

impl Fence {
    pub fn raise(&mut self) {
        *self = Self { count: (self.count + 1) % FENCE_ADDRESSES.len() as u16, is_pending: true };
    }

    pub fn request(self) -> Request {
        Request::GetVariables { start: FENCE_ADDRESSES.start + self.count, count: 1 }
    }

    pub fn is_answered_by(self, report: &Report) -> bool {
        matches!(report, Report::Variables { start, values } if *start == FENCE_ADDRESSES.start + self.count && values.len() == 1)
    }
}

#[derive(Clone, Debug)]
pub struct Loader {
    bytecode: Vec<u16>,
    then_run: bool,
    loaded: usize,
}

pub enum Progress {
    None,
    /// Another chunk is due. Fence before asking for the next request.
    Chunk,
    Running,
}

impl Loader {
    pub fn new(bytecode: Vec<u16>, then_run: bool) -> Self {
        Self { bytecode, then_run, loaded: 0 }
    }

    pub fn restart(&mut self) {
        self.loaded = 0;
    }

    /// What to repeat until [`Self::handle`] reports progress. `None` once there is nothing left to do.
    pub fn request(&self) -> Option<Request> {
        match self.bytecode.chunks(CHUNK_WORDS).nth(self.loaded) {
            Some(chunk) => {
                Some(Request::SetBytecode { start: (self.loaded * CHUNK_WORDS) as u16, words: chunk.to_vec() })
            }
            None => self.then_run.then_some(Request::Run),
        }
    }

    pub fn handle(&mut self, report: &Report) -> Progress {
        let has_chunks_left = self.loaded * CHUNK_WORDS < self.bytecode.len();
        // A halted VM also sends its state unasked, when an event finds a handler in the old program.
        let is_at_start = |pc: u16| handler(&self.bytecode, INIT_EVENT).is_none_or(|start| start == pc);
        match report {
            Report::ExecutionState { halted: true, pc, .. } if has_chunks_left && is_at_start(*pc) => {
                self.loaded += 1;
                Progress::Chunk
            }
            // The first chunk is gone: the robot was switched off and on.
            Report::ExecutionState { halted: true, .. } if has_chunks_left && self.loaded > 0 => {
                self.restart();
                Progress::Chunk
            }
            Report::ExecutionState { halted: false, .. } | Report::Fault { .. } if !has_chunks_left => {
                Progress::Running
            }
            _ => Progress::None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_from_the_old_program_acknowledges_no_chunk() {
        let mut loader = Loader::new(vec![3, INIT_EVENT, 3, 0], true);
        loader.handle(&Report::ExecutionState { pc: 40, in_handler: true, halted: true });
        assert!(matches!(loader.request(), Some(Request::SetBytecode { start: 0, .. })));
        loader.handle(&Report::ExecutionState { pc: 3, in_handler: true, halted: true });
        assert_eq!(loader.request(), Some(Request::Run));
    }

    #[test]
    fn a_robot_switched_off_in_mid_load_is_loaded_from_the_start() {
        let mut loader = Loader::new([vec![3, INIT_EVENT, 3], vec![0; CHUNK_WORDS]].concat(), true);
        loader.handle(&Report::ExecutionState { pc: 3, in_handler: true, halted: true });
        assert!(matches!(loader.request(), Some(Request::SetBytecode { start: 240, .. })));
        loader.handle(&Report::ExecutionState { pc: 0, in_handler: false, halted: true });
        assert!(matches!(loader.request(), Some(Request::SetBytecode { start: 0, .. })));
    }
}
