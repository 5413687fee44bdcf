//! Languages for a program that embeds only English, and fetches the other models.

use crate::base::Error;
use crate::model::Model;
use crate::options::Options;

/// Returns `options` with `models` wherever the options stand for every built-in language. English
/// must be the first of `models`.
///
/// # Errors
/// If two of the options do not fit together.
pub fn with_fetched_models(mut options: Options, models: Vec<Model>) -> Result<Options, Error> {
    let spelled_out = options.spelled_out()?;
    let are_open =
        spelled_out.leaves_languages_open() && spelled_out.lone_symbol_cipher().is_none();
    if are_open || (options.all && options.lang.is_empty()) {
        options.lang = models;
        options.expects_first_language = are_open;
    }
    Ok(options)
}
