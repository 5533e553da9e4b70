//! Loading bytecode over a link that loses and repeats frames.
//!
//! Bytecode cannot be read back, and a chunk's only answer is an execution state that does not say which
//! chunk it is for. So chunks go one at a time, each followed by a [`Fence`]. A chunk is sent again only if the
//! fence is answered before it: then it is lost for certain, and no second copy crowds a slow radio.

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
    /// Send it once, raise the fence, and pass on what comes before the fence's answer.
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
        // A halted VM also sends its state unasked, when an event finds a handler in the old program.
        if handler(&self.bytecode, INIT_EVENT).is_none_or(|start| start == *pc) {
            self.loaded += 1;
            self.is_chunk_out = false;
        } else if self.loaded > 0 {
            // The first chunk is gone: the robot was switched off and on.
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
