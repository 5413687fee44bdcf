//! The instruction sets, and running one piece of vector code on any of them.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::base::Error;

#[cfg(target_endian = "big")]
compile_error!("the vector kernels read pairs of bytes as little-endian numbers");

/// The instruction set that the inner loops run on. Every kernel gives the same results.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    /// Plain loops and 256-byte tables, for any processor.
    Table,
    /// Every x86-64 processor.
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    /// x86-64-v2.
    #[cfg(target_arch = "x86_64")]
    Sse42(fearless_simd::Sse4_2),
    /// x86-64-v3. Processors with AVX-512 use it too: no wider back end is tested.
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    /// Every 64-bit Arm processor.
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    /// WebAssembly that is built with its vectors.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(fearless_simd::WasmSimd128),
}

/// Runs `$vector`, compiled for the instruction set of `$kernel`, with `$simd` bound to the token
/// of that set. Under [`Kernel::Table`], which has no vectors, it runs `$plain` instead.
///
/// Only code that is inlined into `$vector` is compiled for the instruction set, which is why the
/// functions that take the token are `#[inline(always)]`.
macro_rules! dispatch {
    ($kernel:expr, $simd:ident => $vector:expr, else $plain:expr) => {
        match $kernel {
            Kernel::Table => $plain,
            #[cfg(target_arch = "x86_64")]
            Kernel::Sse2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $vector,
            ),
            #[cfg(target_arch = "x86_64")]
            Kernel::Sse42($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $vector,
            ),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $vector,
            ),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Kernel::Simd128($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $vector,
            ),
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $vector,
            ),
        }
    };
}
pub(crate) use dispatch;

impl Kernel {
    /// Every kernel that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let level = Level::new();
        [
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            level.as_sse4_2().map(Self::Sse42),
            #[cfg(target_arch = "x86_64")]
            level.as_sse2().map(Self::Sse2),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            level.as_wasm_simd128().map(Self::Simd128),
            Some(Self::Table),
        ]
        .into_iter()
        .flatten()
    }

    /// The kernel's name, as `--kernel` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => "sse2",
            #[cfg(target_arch = "x86_64")]
            Self::Sse42(_) => "sse4.2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(_) => "simd128",
        }
    }
}

impl Default for Kernel {
    fn default() -> Self {
        Self::available().next().unwrap_or(Self::Table)
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::available().find(|kernel| kernel.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(Self::name).collect();
            Error::bad_value(format!("this processor runs {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Starts to load the cache line at `address`, which need not be valid.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: A prefetch is only a hint, and never faults, whatever the address. The instruction
    // belongs to SSE, which every x86-64 processor has.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
