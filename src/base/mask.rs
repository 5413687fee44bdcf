//! Masks that have one bit for each of 32 messages. A test on a mask serves all of them at once,
//! and has no branch that depends on one message.

/// The number of messages that a mask stands for.
pub const MASK_BITS: usize = 32;

/// One bit from each of `bytes`: bit `i` of the result is bit `which` of byte `i`.
#[inline(always)]
pub fn gather_bits(bytes: &[u8; MASK_BITS], which: u32) -> u32 {
    let of_eight = |eight: &[u8; 8]| {
        // The product has the lowest bit of each byte in its highest byte.
        (u64::from_le_bytes(*eight) >> which & (u64::MAX / 255)).wrapping_mul(0x0102_0408_1020_4080)
            >> 56
    };
    bytes.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | of_eight(eight) as u32)
}

/// The mask of the places that pass `test`, which must have no branch. The loop over the places
/// then becomes vector code.
#[inline(always)]
pub fn mask_where(test: impl Fn(usize) -> bool) -> u32 {
    let mut passed = [0; MASK_BITS];
    for (place, passed) in passed.iter_mut().enumerate() {
        *passed = u8::from(test(place));
    }
    // Without `black_box` the compiler merges the two loops, into code that has no vectors.
    gather_bits(std::hint::black_box(&passed), 0)
}

/// Those bits of `mask` whose places pass `test`. No other place is tested.
#[inline(always)]
pub fn keep_where(mask: u32, test: impl Fn(usize) -> bool) -> u32 {
    places(mask).map(|place| u32::from(test(place)) << place).sum()
}

/// The places of the set bits of `mask`, in ascending order.
#[inline(always)]
pub fn places(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}

#[test]
fn a_mask_gives_back_the_places_that_passed() {
    let is_wanted = |place: usize| place % 3 == 1;
    assert!(places(mask_where(is_wanted)).eq((0..MASK_BITS).filter(|&place| is_wanted(place))));
}
