//! Surviving a mapped file that is cut short.
//!
//! Reading past the file's new end raises SIGBUS. The handler here puts zeros in place of the whole
//! map and marks the map as faulted, so that the run can drop what it read and report an ordinary
//! error. A signal handler can neither lock nor allocate, so the maps are listed in a fixed table
//! of atomics.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// The most maps that can be watched at once. Each thread holds at most a few.
const SLOTS: usize = 4 * crate::base::limits::MAX_THREADS;

/// The entry for one map in the table that the handler searches.
struct Slot {
    /// Whether a guard owns the slot.
    taken: AtomicBool,
    /// The address of the map's first byte.
    start: AtomicUsize,
    /// The address after the map's last byte, or zero while the slot watches nothing.
    end: AtomicUsize,
    /// Whether reading the map has raised SIGBUS.
    faulted: AtomicBool,
}

static WATCHED: [Slot; SLOTS] = [const {
    Slot {
        taken: AtomicBool::new(false),
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        faulted: AtomicBool::new(false),
    }
}; SLOTS];

/// Watches one map for faults. The map must outlive the guard.
pub struct Guard(&'static Slot);

impl Guard {
    pub fn new(map: &memmap2::Mmap) -> io::Result<Self> {
        #[cfg(unix)]
        unix::install()?;
        let free = WATCHED.iter().find(|slot| !slot.taken.swap(true, SeqCst));
        let slot = free.ok_or_else(|| io::Error::other("too many files are mapped at once"))?;
        slot.faulted.store(false, SeqCst);
        slot.start.store(map.as_ptr().addr(), SeqCst);
        slot.end.store(map.as_ptr().addr() + map.len(), SeqCst);
        Ok(Self(slot))
    }

    /// Whether reading the map has faulted, so that the map now reads as zeros.
    pub fn has_faulted(&self) -> bool {
        self.0.faulted.load(SeqCst)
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

    /// What the handler needs to know, which is looked up before the handler is installed.
    struct Setup {
        page_size: usize,
        /// The action for SIGBUS that the handler replaces.
        earlier_action: libc::sigaction,
    }

    static SETUP: OnceLock<Setup> = OnceLock::new();

    /// Installs the handler for SIGBUS, unless an earlier call has done so.
    pub fn install() -> io::Result<()> {
        static INSTALLED: OnceLock<bool> = OnceLock::new();
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that
        // SA_SIGINFO asks for.
        let installed = INSTALLED.get_or_init(|| unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(libc::SIGBUS, ptr::null(), &mut action);
            SETUP.get_or_init(|| Setup {
                page_size: libc::sysconf(libc::_SC_PAGESIZE) as usize,
                earlier_action: action,
            });
            action.sa_sigaction = on_fault as *const () as usize;
            // Some systems raise SIGBUS on a stack overflow, when only the alternate stack is left.
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, ptr::null_mut()) == 0
        });
        if *installed { Ok(()) } else { Err(io::Error::other("cannot handle SIGBUS")) }
    }

    type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

    extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        let Some(Setup { page_size, earlier_action }) = SETUP.get() else { return };
        // SAFETY: with SA_SIGINFO the kernel passes a valid `info`.
        let address = unsafe { (*info).si_addr() }.addr();
        for slot in &WATCHED {
            let end = slot.end.load(SeqCst);
            let start = slot.start.load(SeqCst);
            // Loading `end` again rules out a slot that changed hands between the first two loads.
            if (start..end).contains(&address) && slot.end.load(SeqCst) == end {
                slot.faulted.store(true, SeqCst);
                let start = start - start % page_size;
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
        // SAFETY: the fault was not repaired here, so the earlier handler is called, with the
        // signature that its own flags name. If there was no such handler, `signal` and `raise` end
        // the process, and both are safe to call in a handler.
        unsafe {
            match earlier_action.sa_sigaction {
                libc::SIG_DFL | libc::SIG_IGN => {
                    libc::signal(signal, libc::SIG_DFL);
                    libc::raise(signal);
                }
                handler if earlier_action.sa_flags & libc::SA_SIGINFO != 0 => {
                    mem::transmute::<usize, Handler>(handler)(signal, info, context);
                }
                handler => mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
            }
        }
    }

    /// No other unit test maps a file, so the handler is not yet installed when this test starts.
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
