//! Evidence and costs are logarithms, in whole fractions of a bit, so that they add up exactly
//! and alike on every processor. A cost is -log2 of a probability.

use std::f32::consts::SQRT_2;
use std::sync::LazyLock;

/// Eighths of a bit: the models' costs, and the scores of words.
pub type Eighths = i32;
/// One bit, in [`Eighths`].
pub const BIT: Eighths = 8;

/// Half bits: the rows of letter pairs, which are coarse so that a sum of them fits a byte.
pub type HalfBits = u8;

/// 256ths of a bit: evidence that is summed over a whole input.
pub type Fine = i64;
/// One bit, in [`Fine`] units.
pub const FINE_BIT: Fine = 256;

/// `half_bits` in [`Fine`] units.
pub fn fine(half_bits: impl Into<i64>) -> Fine {
    half_bits.into() * (FINE_BIT / 2)
}

/// 2 to the power of `eighths / 8`, with the power held within 100 of zero. Exact arithmetic gives
/// one result on every processor.
#[inline]
pub const fn weight(eighths: Eighths) -> f32 {
    const FRACTIONS: [f32; 8] =
        [1.0, 1.090_507_7, 1.189_207_1, 1.296_839_6, SQRT_2, 1.542_210_8, 1.681_792_8, 1.834_008_1];
    let eighths = if eighths.abs() > 100 * BIT { eighths.signum() * 100 * BIT } else { eighths };
    let power_of_two = f32::from_bits((((eighths >> 3) + 127) as u32) << 23);
    FRACTIONS[(eighths & 7) as usize] * power_of_two
}

/// The cost of a choice among `count` equally likely things. `count` must be at most 128.
pub fn choice_cost(count: usize) -> Eighths {
    static COSTS: LazyLock<[Eighths; 129]> =
        LazyLock::new(|| std::array::from_fn(|n| cost(1.0 / n as f64)));
    COSTS[count]
}

/// The cost of an event of this probability.
#[inline]
pub fn cost(probability: f64) -> Eighths {
    // The mantissas above which the logarithm is rounded to the next eighth: 2 to the power of
    // 1/16, of 3/16 and so on.
    const STEPS: [f64; 8] = [
        1.044_273_782_427_413_8,
        1.138_788_634_756_691_6,
        1.241_857_812_073_484,
        1.354_255_546_936_892_7,
        1.476_826_145_939_499_3,
        1.610_490_331_949_254_3,
        1.756_252_160_373_299_5,
        1.915_206_561_397_147_4,
    ];
    let bits = probability.to_bits();
    let exponent = (bits >> 52 & 0x7FF) as Eighths - 1023;
    let mantissa = f64::from_bits(bits & ((1 << 52) - 1) | 1.0_f64.to_bits());
    -BIT * exponent - STEPS.iter().map(|&step| Eighths::from(mantissa > step)).sum::<Eighths>()
}

/// The random number at position `serial` in the SplitMix64 sequence of `seed`. Every machine
/// gives the same sequence.
pub fn split_mix(seed: u64, serial: u64) -> u64 {
    let mut z = seed.wrapping_add(serial.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

#[test]
fn a_cost_is_the_rounded_logarithm() {
    let mut random = fastrand::Rng::with_seed(1);
    for probability in (0..10_000).map(|_| 4.0 * random.f64().powi(9)) {
        assert_eq!(
            cost(probability),
            (-8.0 * probability.log2()).round() as Eighths,
            "{probability}"
        );
    }
}
