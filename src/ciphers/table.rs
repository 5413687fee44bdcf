//! Which code serves each cipher.

use super::autokey::Autokey;
use super::bytewise::Bytewise;
use super::keyword::Keyword;
use super::kind::CipherImpl;
use super::linear::Linear;
use super::railfence::Railfence;
use super::rotation::Rotation;
use super::substitution::Substitution;
use super::xor::RepeatingXor;
use crate::kernel::Kernel;
use crate::options::{Cipher, Digits};

/// The code of `cipher`. Only Caesar's cipher heeds `digits`, and only the rotations keep `kernel`.
pub fn kind(cipher: Cipher, digits: Digits, kernel: Kernel) -> Box<dyn CipherImpl> {
    match cipher {
        Cipher::Caesar | Cipher::Rot13 => Box::new(Rotation::new(Cipher::Caesar, digits, kernel)),
        Cipher::Ascii94 | Cipher::Ascii95 | Cipher::Space27 | Cipher::Alnum36 => {
            Box::new(Rotation::new(cipher, Digits::Keep, kernel))
        }
        Cipher::Bytes | Cipher::Xor => Box::new(Bytewise::new(cipher)),
        Cipher::Affine | Cipher::Atbash | Cipher::Progressive => Box::new(Linear::new(cipher)),
        Cipher::Vigenere | Cipher::VigenereChars | Cipher::Beaufort => {
            Box::new(Keyword::new(cipher))
        }
        Cipher::Autokey => Box::new(Autokey),
        Cipher::RepeatingXor => Box::<RepeatingXor>::default(),
        Cipher::Substitution => Box::new(Substitution),
        Cipher::Railfence => Box::<Railfence>::default(),
    }
}
