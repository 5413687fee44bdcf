//! Cleaning up before a signal ends the process.

use std::ffi::c_int;
use std::{mem, ptr};

use signal_hook::consts::{
    SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
};
use signal_hook::iterator::Signals;

/// Whether the parent process asked for `signal` to be ignored, as `nohup` and a script's `&` do.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: with a null new action, `sigaction` only reads the present action into `action`. All
    // zeros is a valid value of that C struct.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// From now on, a signal that would end the process calls `clean_up` first. The result of
/// `clean_up` is held until the process is gone, so it can be the guard of a lock.
pub fn on_fatal_signal<T: 'static>(clean_up: fn() -> T) {
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    let Ok(mut signals) = Signals::new(fatal.into_iter().filter(|&signal| !is_ignored(signal)))
    else {
        return;
    };
    let _ = std::thread::Builder::new().spawn(move || {
        // A file-size limit is left to fail the write, which is reported like a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let _guard = clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
