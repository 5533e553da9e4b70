//! Loading bytecode over a link that loses and repeats frames.
//!
//! Bytecode cannot be read back, and the robot acknowledges a chunk only with an execution state that does not identify
//! the chunk. Chunks are therefore sent one at a time, each followed by a [`Fence`]. A chunk is sent again only if the
//! fence is answered and the chunk is not. The chunk is then certainly lost, so no needless copy congests a slow radio.

use crate::aseba::bytecode::{INIT_EVENT, handler};
use crate::aseba::message::{Report, Request};

/// The number of bytecode words in one chunk. A chunk and its address fit in the smallest receive queue of a robot.
const CHUNK_WORDS: usize = 240;
/// The addresses that fences read in rotation. They lie within `event.args`, which every node has, and no range of
/// watched variables starts there, so the reply to a fence is unambiguous.
const FENCE_ADDRESSES: std::ops::Range<u16> = 2..32;

/// A one-word read that acts as a barrier. Its address changes each time, so its reply cannot be confused with an
/// earlier one. Once the reply arrives, no reply to an earlier request is still on its way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fence {
    count: u16,
    pub is_pending: bool,
}

impl Fence {
    pub fn raise(&mut self) {
        *self = Self {
            count: (self.count + 1) % FENCE_ADDRESSES.len() as u16,
            is_pending: true,
        };
    }

    pub fn request(self) -> Request {
        Request::GetVariables {
            start: FENCE_ADDRESSES.start + self.count,
            count: 1,
        }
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
    is_chunk_out: bool,
    has_asked_to_run: bool,
}

#[derive(Debug, PartialEq)]
pub enum Next {
    /// The next chunk of bytecode. The caller sends it once, raises the fence, and passes the loader every report that
    /// arrives before the fence's reply.
    Chunk(Request),
    Run,
    Done,
}

impl Loader {
    pub fn new(bytecode: Vec<u16>, then_run: bool) -> Self {
        Self {
            bytecode,
            then_run,
            loaded: 0,
            is_chunk_out: false,
            has_asked_to_run: false,
        }
    }

    pub fn restart(&mut self) {
        self.loaded = 0;
        self.is_chunk_out = false;
        self.has_asked_to_run = false;
    }

    pub fn has_sent_all(&self) -> bool {
        self.loaded * CHUNK_WORDS >= self.bytecode.len()
    }

    pub fn next(&mut self) -> Next {
        if let Some(chunk) = self.bytecode.chunks(CHUNK_WORDS).nth(self.loaded) {
            self.is_chunk_out = true;
            Next::Chunk(Request::SetBytecode {
                start: (self.loaded * CHUNK_WORDS) as u16,
                words: chunk.to_vec(),
            })
        } else if self.then_run {
            self.has_asked_to_run = true;
            Next::Run
        } else {
            Next::Done
        }
    }

    pub fn hear(&mut self, report: &Report) {
        let Report::ExecutionState { halted: true, pc, .. } = report else {
            return;
        };
        if !self.is_chunk_out {
            return;
        }
        // Only a state at the new program's entry point acknowledges a chunk. A halted VM also sends its state unasked,
        // when an event triggers a handler of the old program.
        if handler(&self.bytecode, INIT_EVENT).is_none_or(|start| start == *pc) {
            self.loaded += 1;
            self.is_chunk_out = false;
        } else if self.loaded > 0 {
            // The robot no longer has the first chunk, which means that it was switched off and on.
            self.restart();
        }
    }

    /// Whether `report` shows that the new program has started.
    pub fn is_running_by(&self, report: &Report) -> bool {
        self.has_asked_to_run
            && matches!(
                report,
                Report::ExecutionState { halted: false, .. } | Report::Fault { .. }
            )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_from_the_old_program_acknowledges_no_chunk() {
        let mut loader = Loader::new(vec![3, INIT_EVENT, 3, 0], true);
        loader.next();
        loader.hear(&Report::ExecutionState {
            pc: 40,
            in_handler: true,
            halted: true,
        });
        assert!(matches!(
            loader.next(),
            Next::Chunk(Request::SetBytecode { start: 0, .. })
        ));
        loader.hear(&Report::ExecutionState {
            pc: 3,
            in_handler: true,
            halted: true,
        });
        assert_eq!(loader.next(), Next::Run);
    }

    #[test]
    fn a_robot_switched_off_in_mid_load_is_loaded_from_the_start() {
        let mut loader = Loader::new([vec![3, INIT_EVENT, 3], vec![0; CHUNK_WORDS]].concat(), true);
        loader.next();
        loader.hear(&Report::ExecutionState {
            pc: 3,
            in_handler: true,
            halted: true,
        });
        assert!(matches!(
            loader.next(),
            Next::Chunk(Request::SetBytecode { start: 240, .. })
        ));
        loader.hear(&Report::ExecutionState {
            pc: 0,
            in_handler: false,
            halted: true,
        });
        assert!(matches!(
            loader.next(),
            Next::Chunk(Request::SetBytecode { start: 0, .. })
        ));
    }
}
