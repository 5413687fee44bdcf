//! A set of the shifts of one alphabet.

use crate::base::Fine;

/// A set of Caesar's keys, as one set of shifts for each of a run's alphabets, in order. All
/// built-in languages together have four common alphabets, so that many sets need no allocation.
/// The list may end before the national alphabets.
pub type KeySet = smallvec::SmallVec<[ShiftSet; 4]>;

/// Bit `s` is set if the set holds shift `s`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShiftSet(u128);

impl ShiftSet {
    /// Every shift of an alphabet of `len` symbols.
    pub fn all(len: usize) -> Self {
        Self(u128::MAX >> (128 - len))
    }

    /// The shifts whose entry in `gains` is above `floor`.
    #[inline(always)]
    pub fn above(gains: &[Fine], floor: Fine) -> Self {
        let half = |gains: &[Fine]| {
            gains.iter().zip(0..64).fold(0, |bits, (&gain, i)| bits | u64::from(gain > floor) << i)
        };
        Self(u128::from(half(gains)) | u128::from(gains.get(64..).map_or(0, half)) << 64)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The shifts, from the lowest.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        // The bits are taken in two halves, since counting the zeros of all 128 bits takes a
        // branch.
        let half = |mut bits: u64, first: u8| {
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| first + bits.trailing_zeros() as u8);
                bits &= bits.wrapping_sub(1);
                bit
            })
        };
        half(self.0 as u64, 0).chain(half((self.0 >> 64) as u64, 64))
    }

    #[inline(always)]
    pub fn insert(&mut self, shift: u8) {
        self.0 |= 1 << shift;
    }
}

impl std::ops::BitAnd for ShiftSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl std::ops::BitOrAssign for ShiftSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl FromIterator<u8> for ShiftSet {
    fn from_iter<I: IntoIterator<Item = u8>>(shifts: I) -> Self {
        Self(shifts.into_iter().fold(0, |bits, shift| bits | 1 << shift))
    }
}
