//! Surviving a mapped file that is cut short.
//!
//! Reading past the new end raises SIGBUS. The handler here puts zeros in place of the whole
//! window and marks it, so that the run can drop what it read and report an ordinary error.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// Each thread holds at most a few windows.
const SLOTS: usize = 4 * crate::base::limits::MAX_THREADS;

struct Slot {
    taken: AtomicBool,
    start: AtomicUsize,
    end: AtomicUsize,
    tripped: AtomicBool,
}

static WATCHED: [Slot; SLOTS] = [const {
    Slot {
        taken: AtomicBool::new(false),
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        tripped: AtomicBool::new(false),
    }
}; SLOTS];

/// Watches one map, which must outlive it.
pub struct Guard(&'static Slot);

impl Guard {
    pub fn new(map: &memmap2::Mmap) -> io::Result<Self> {
        #[cfg(unix)]
        unix::install()?;
        let free = WATCHED.iter().find(|slot| !slot.taken.swap(true, SeqCst));
        let slot = free.ok_or_else(|| io::Error::other("too many files are mapped at once"))?;
        slot.tripped.store(false, SeqCst);
        slot.start.store(map.as_ptr().addr(), SeqCst);
        slot.end.store(map.as_ptr().addr() + map.len(), SeqCst);
        Ok(Self(slot))
    }

    pub fn tripped(&self) -> bool {
        self.0.tripped.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.taken.store(false, SeqCst);
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::ffi::{c_int, c_void};
    use std::sync::OnceLock;
    use std::{io, mem, ptr};

    use super::{SeqCst, WATCHED};

    /// The size of a page, and the action that this one replaces.
    static BEFORE: OnceLock<(usize, libc::sigaction)> = OnceLock::new();

    pub fn install() -> io::Result<()> {
        static INSTALLED: OnceLock<bool> = OnceLock::new();
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that
        // SA_SIGINFO asks for.
        let installed = INSTALLED.get_or_init(|| unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(libc::SIGBUS, ptr::null(), &mut action);
            BEFORE.get_or_init(|| (libc::sysconf(libc::_SC_PAGESIZE) as usize, action));
            action.sa_sigaction = on_fault as *const () as usize;
            // Some systems raise SIGBUS on a stack overflow, when only the alternate stack is left.
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, ptr::null_mut()) == 0
        });
        if *installed { Ok(()) } else { Err(io::Error::other("cannot handle SIGBUS")) }
    }

    type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

    extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        let Some((page, before)) = BEFORE.get() else { return };
        // SAFETY: with SA_SIGINFO the kernel passes a valid `info`.
        let address = unsafe { (*info).si_addr() }.addr();
        for slot in &WATCHED {
            let (end, start) = (slot.end.load(SeqCst), slot.start.load(SeqCst));
            // The second look rules out a slot that changed hands between the two loads.
            if (start..end).contains(&address) && slot.end.load(SeqCst) == end {
                slot.tripped.store(true, SeqCst);
                let start = start - start % page;
                let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
                // SAFETY: these are the pages of a read-only map that the faulting thread keeps
                // alive, so nothing else is replaced. `mmap` is a plain system call.
                let zeros = unsafe {
                    libc::mmap(start as *mut c_void, end - start, libc::PROT_READ, flags, -1, 0)
                };
                if zeros != libc::MAP_FAILED {
                    return;
                }
            }
        }
        // SAFETY: the fault is not ours, so it goes to the earlier handler, called as its own flags
        // say. With none it ends the process, by two calls that are safe in a handler.
        unsafe {
            match before.sa_sigaction {
                libc::SIG_DFL | libc::SIG_IGN => {
                    libc::signal(signal, libc::SIG_DFL);
                    libc::raise(signal);
                }
                handler if before.sa_flags & libc::SA_SIGINFO != 0 => {
                    mem::transmute::<usize, Handler>(handler)(signal, info, context);
                }
                handler => mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
            }
        }
    }

    /// No other unit test maps a file, so the handler is not yet installed when this one starts.
    #[test]
    fn a_fault_outside_our_maps_reaches_the_earlier_handler() {
        static CALLED: super::AtomicBool = super::AtomicBool::new(false);
        extern "C" fn earlier(_: c_int) {
            CALLED.store(true, SeqCst);
        }
        // SAFETY: the handler only sets a flag, and all zeros is a valid `sigaction`.
        let ours = unsafe {
            libc::signal(libc::SIGBUS, earlier as *const () as usize);
            install().unwrap();
            libc::raise(libc::SIGBUS);
            let mut ours: libc::sigaction = mem::zeroed();
            libc::sigaction(libc::SIGBUS, ptr::null(), &mut ours);
            ours
        };
        assert!(CALLED.load(SeqCst) && ours.sa_flags & libc::SA_ONSTACK != 0);
    }
}
