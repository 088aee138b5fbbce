//! A panic, most likely in a user's game or player, as one error message and exit status 1.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::process;
use std::sync::Once;

use crate::console::tell;
use crate::error::Error;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    /// What the hook leaves for [`catch`].
    static DESCRIPTION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Makes a panic on any thread end the process with an error, unless it is inside [`catch`].
///
/// Ending at once leaves no thread waiting for the one that panicked. It loses nothing, because
/// a results folder survives even `kill -9`.
pub fn exit_on_panic() {
    static EXIT: Once = Once::new();
    panic::set_hook(Box::new(|info| {
        if cfg!(panic = "unwind") && IS_CATCHING.get() {
            return DESCRIPTION.set(Some(describe(info)));
        }
        // Other threads that panic meanwhile wait here.
        EXIT.call_once(|| {
            let error = Error::Failure(describe(info));
            tell(&format!("error: {error}"));
            process::exit(error.exit_status().into());
        });
    }));
}

/// The result of `work`, or the place and the message of its panic on this thread.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    // Without our hook, the standard one has printed the place and the message.
    result.map_err(|_| DESCRIPTION.take().unwrap_or("a panic, which is shown above".into()))
}

fn describe(info: &PanicHookInfo<'_>) -> String {
    let place = info.location().map(|place| format!(" at {place}")).unwrap_or_default();
    let text = format!("a panic{place}: {}", info.payload_as_str().unwrap_or("no message"));
    let backtrace = Backtrace::capture();
    match backtrace.status() {
        BacktraceStatus::Captured => format!("{text}\n{backtrace}"),
        _ => text,
    }
}
