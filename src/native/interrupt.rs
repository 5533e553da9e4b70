//! Turns Ctrl-C, TERM and a closed terminal into a flag, so that the motors can be stopped before the process ends.
//!
//! The signals come from Tokio, and not from the `ctrlc` crate. When a console is closed, Windows ends the process as soon
//! as the handler returns. Tokio's handler never returns in that case, which leaves a few seconds to stop the motors.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

static RAISED: AtomicBool = AtomicBool::new(false);
static CAUGHT: AtomicBool = AtomicBool::new(false);

/// Whether the signals raise the flag, rather than end the process.
pub fn is_caught() -> bool {
    CAUGHT.load(Ordering::Relaxed)
}

pub fn is_raised() -> bool {
    RAISED.load(Ordering::Relaxed)
}

/// For work that checks it by itself.
pub fn flag() -> &'static AtomicBool {
    &RAISED
}

fn raise() {
    RAISED.store(true, Ordering::Relaxed);
}

/// From now on those signals only raise the flag. Further calls do nothing.
pub fn catch() -> io::Result<()> {
    if is_caught() {
        return Ok(());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let (mut first, mut second, mut third) = {
        let _inside = runtime.enter();
        #[cfg(unix)]
        {
            use tokio::signal::unix::{SignalKind, signal};
            (
                signal(SignalKind::interrupt())?,
                signal(SignalKind::terminate())?,
                signal(SignalKind::hangup())?,
            )
        }
        #[cfg(windows)]
        {
            use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
            (ctrl_c()?, ctrl_break()?, ctrl_close()?)
        }
    };
    CAUGHT.store(true, Ordering::Relaxed);
    std::thread::spawn(move || {
        // On Windows, a second Ctrl-C that nobody listens for would end the process while it brakes.
        loop {
            runtime.block_on(async {
                tokio::select! { _ = first.recv() => {}, _ = second.recv() => {}, _ = third.recv() => {} }
            });
            raise();
        }
    });
    Ok(())
}
