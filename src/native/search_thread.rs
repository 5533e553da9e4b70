//! Runs each of the lab's searches on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use super::monotonic_clock::clock;
use crate::games::lab::search_job::{PendingSearch, SearchJob};
use crate::games::search::{AgentError, Control, SearchResult};

struct SearchThread {
    result: Receiver<Result<SearchResult, AgentError>>,
    stop: Arc<AtomicBool>,
}

pub fn begin(job: SearchJob) -> Box<dyn PendingSearch> {
    let (sender, result) = mpsc::channel();
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    // Sending the result fails harmlessly if the game has been closed in the meantime.
    std::thread::spawn(move || sender.send(job.run(Control { stop: &flag, clock })));
    Box::new(SearchThread { result, stop })
}

impl PendingSearch for SearchThread {
    fn result(&mut self) -> Option<Result<SearchResult, AgentError>> {
        self.result.try_recv().ok()
    }
}

impl Drop for SearchThread {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
