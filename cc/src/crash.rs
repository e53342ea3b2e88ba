//! Turns a panic, on any thread, into a bug report that says what was being compiled.

use crate::report;
use std::backtrace::{Backtrace, BacktraceStatus};

/// gcc's status for an internal compiler error.
const STATUS: i32 = 4;

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("panic");
        let place = panic.location().map_or(String::new(), |place| format!(" [{}:{}]", place.file(), place.line()));
        let activity = rcc_compile::current_activity().map_or(String::new(), |activity| format!("  {activity}\n"));
        report::note(format_args!(
            "rcc: internal compiler error: {message}{place}\n{activity}  \
             This is a bug in rcc. Please report it, with the command and the output of `rcc -E`.\n"
        ));
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            report::note(backtrace);
        }
        // Other threads may be waiting for this one, so there is no unwinding to an orderly end.
        std::process::exit(STATUS);
    }));
}
