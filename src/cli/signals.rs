//! SIGINT and SIGTERM: a count stops cleanly and saves its work, and anything else stops at once.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

struct Flags {
    cancel: Arc<AtomicBool>,
    status: Arc<AtomicUsize>,
    is_idle: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags =
        Flags { cancel: Arc::default(), status: Arc::default(), is_idle: Arc::new(true.into()) };
    for signal in [SIGINT, SIGTERM] {
        let status = 128 + signal;
        flag::register_conditional_shutdown(signal, status, flags.is_idle.clone())
            .and_then(|_| flag::register_usize(signal, flags.status.clone(), status as usize))
            .and_then(|_| flag::register(signal, flags.cancel.clone()))
            .expect("any process may handle these signals");
    }
    flags
});

/// The flag that a signal sets.
pub fn cancel_flag() -> Arc<AtomicBool> {
    FLAGS.cancel.clone()
}

/// The exit status that the last signal calls for.
pub fn exit_status() -> u8 {
    FLAGS.status.load(SeqCst) as u8
}

/// Runs `count`, which watches the [`cancel_flag`], without a signal ending the process.
pub fn deferred<T>(count: impl FnOnce() -> T) -> T {
    FLAGS.is_idle.store(false, SeqCst);
    let result = count();
    FLAGS.is_idle.store(true, SeqCst);
    result
}
