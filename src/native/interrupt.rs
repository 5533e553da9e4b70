//! Turns Ctrl-C, TERM and a closed terminal into a flag, so that the motors can be stopped before the process ends.
//!
//! The signals come from Tokio, and not from the `ctrlc` crate. When a console is closed, Windows ends the process as
//! soon as the handler returns. Tokio's handler never returns in that case, which leaves a few seconds to stop the
//! motors.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

static RAISED: AtomicBool = AtomicBool::new(false);
static CAUGHT: AtomicBool = AtomicBool::new(false);

/// Whether [`catch`] has installed the signal handlers, so that a signal sets the interrupt flag and does not end the
/// process.
pub fn is_caught() -> bool {
    CAUGHT.load(Ordering::Relaxed)
}

pub fn is_raised() -> bool {
    RAISED.load(Ordering::Relaxed)
}

/// The interrupt flag itself, for long computations that poll a stop flag.
pub fn flag() -> &'static AtomicBool {
    &RAISED
}

fn raise() {
    RAISED.store(true, Ordering::Relaxed);
}

/// Installs handlers so that Ctrl-C, TERM and a closed terminal only set the interrupt flag, and do not end the
/// process. Further calls do nothing.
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
        // Keep listening: on Windows, a second Ctrl-C with no listener would end the process while it is still stopping
        // the motors.
        loop {
            runtime.block_on(async {
                tokio::select! { _ = first.recv() => {}, _ = second.recv() => {}, _ = third.recv() => {} }
            });
            raise();
        }
    });
    Ok(())
}
