//! Enums that stand for the words of a flag.

/// Declares an enum whose variants are parsed from, and shown as, the words of a flag.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$each:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            $($(#[$each])* $variant,)+
        }

        impl $name {
            /// Every value, in the order of [`NAMES`](Self::NAMES).
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            /// The words that parse to this type.
            pub const NAMES: &[&str] = &[$($word),+];
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::Error::bad_value(format!(
                        "unknown {} '{word}'; choose from {}",
                        stringify!($name).to_lowercase(),
                        Self::NAMES.join(", "),
                    ))),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $word,)+
                })
            }
        }
    };
}
pub(crate) use choice;
