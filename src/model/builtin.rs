//! The models inside the library. data/README.md says where they come from.

use crate::base::Error;

/// Keeps each bucket of a dictionary within one cache line.
#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

macro_rules! embed {
    ($($code:literal),+) => {
        [$((
            $code,
            &Aligned(*include_bytes!(concat!("../../data/models/", $code, ".model"))),
        )),+]
    };
}

#[cfg(feature = "english-only")]
static MODELS: [(&str, &Aligned<[u8]>); 1] = embed!("en");
#[cfg(not(feature = "english-only"))]
static MODELS: [(&str, &Aligned<[u8]>); 9] =
    embed!("en", "de", "es", "fr", "it", "la", "nl", "pt", "ru");

/// The files of the models that `names` lists.
pub fn select(names: &str) -> Result<Vec<&'static [u8]>, Error> {
    let names: Vec<String> = names.split(',').map(|name| name.trim().to_lowercase()).collect();
    let codes = MODELS.map(|(code, _)| code);
    if let Some(name) = names.iter().find(|name| *name != "auto" && !codes.contains(&name.as_str()))
    {
        let codes = codes.join(", ");
        return Err(Error::bad_value(format!(
            "unknown language '{name}'; choose from {codes} or auto"
        )));
    }
    let is_named = |code: &str| names.iter().any(|name| name == code || name == "auto");
    Ok(MODELS.iter().filter(|model| is_named(model.0)).map(|model| &model.1.0).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;

    /// Start-up skips the checksum of embedded models, so it is checked here.
    #[test]
    fn embedded_models_are_sound_model_files() {
        for (code, bytes) in MODELS {
            assert_eq!(Model::from_bytes(bytes.0.to_vec()).unwrap().name(), code);
        }
    }
}
