//! The models inside the library. data/README.md says where they come from.

use crate::base::Error;

/// Aligns an embedded file, so that each bucket of its dictionary lies within one cache line.
#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

/// An array that has each language code with the bytes of its model file.
macro_rules! embed {
    ($($code:literal),+) => {
        [$((
            $code,
            &Aligned(*include_bytes!(concat!("../../data/models/", $code, ".model"))),
        )),+]
    };
}

// The web page embeds only English, since a first visit waits for every byte.
#[cfg(feature = "english-only")]
static MODELS: [(&str, &Aligned<[u8]>); 1] = embed!("en");
#[cfg(not(feature = "english-only"))]
static MODELS: [(&str, &Aligned<[u8]>); 18] = embed!(
    "en", "de", "es", "fr", "it", "la", "nl", "pt", "ru", "cs", "da", "el", "fi", "id", "pl", "sv",
    "tr", "uk"
);

/// The files of the models that `names` lists, with commas between. The name `auto` stands for all.
/// The files come in the order of [`MODELS`], whatever the order of the names.
pub fn select(names: &str) -> Result<Vec<&'static [u8]>, Error> {
    let names: Vec<String> = names.split(',').map(|name| name.trim().to_lowercase()).collect();
    let codes = MODELS.map(|(code, _)| code);
    if let Some(name) = names.iter().find(|name| *name != "auto" && !codes.contains(&name.as_str()))
    {
        let mut codes = codes;
        codes.sort_unstable();
        let codes = codes.join(", ");
        return Err(Error::bad_value(format!(
            "unknown language '{name}'; choose from {codes} or auto, or make a model of it with \
             `decaesar train`"
        )));
    }
    let is_named = |code: &str| names.iter().any(|name| name == code || name == "auto");
    Ok(MODELS.iter().filter(|(code, _)| is_named(code)).map(|(_, Aligned(file))| file).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;

    /// Start-up skips the checksum of embedded models, so this test checks it.
    #[test]
    fn embedded_models_are_sound_model_files() {
        for (code, bytes) in MODELS {
            assert_eq!(Model::from_bytes(bytes.0.to_vec()).unwrap().name(), code);
        }
    }
}
