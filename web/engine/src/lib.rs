//! The library as the page's worker calls it: one request in JSON, and one answer in JSON.
//!
//! `web/types.d.ts` has the same requests and answers as JavaScript sees them.

mod archive;
mod crack;
mod crackers;
mod file;
mod host;
mod key;
mod notes;
mod reading;

use std::cell::RefCell;
use std::error::Error;
use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crackers::{Crackers, Settings};
use host::Channel;
use reading::Recipe;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// What the page asks for. A task ignores the fields that it has no use for.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request {
    task: String,
    settings: Settings,
    /// The text to crack.
    text: String,
    /// The name of the file, which chooses the file's format.
    file_name: String,
    /// The stretches of plaintext that were, or are to be, encrypted under `recipe`.
    plaintexts: Vec<String>,
    recipe: Recipe,
    /// The shift that the user has turned the key to.
    shift: u8,
    /// The place of a new model's language in the command's list of languages.
    rank: usize,
}

thread_local! {
    static CRACKERS: RefCell<Crackers> = RefCell::default();
}

fn to_json(answer: impl Serialize) -> Outcome<Vec<u8>> {
    Ok(serde_json::to_vec(&answer)?)
}

fn answer(crackers: &mut Crackers) -> Outcome<Vec<u8>> {
    let request: Request = serde_json::from_slice(&Channel::Request.read_all()?)?;
    let Request { task, settings, text, file_name, plaintexts, recipe, shift, rank } = &request;
    match task.as_str() {
        "addModel" => {
            crackers.add_model(*rank, Channel::Bytes.read_all()?)?;
            to_json(json!({}))
        }
        "crack" => to_json(crack::crack(crackers.for_settings(settings)?, text)?),
        "readings" => to_json(crack::readings(crackers.for_settings(settings)?, text)),
        "unpack" => to_json(archive::unpack(file_name)?),
        "decode" => to_json(file::decode(crackers.for_settings(settings)?, file_name)?),
        "survey" => to_json(file::survey(crackers.for_settings(settings)?, file_name)?),
        "describe" => to_json(key::describe(&crackers.for_recipe(recipe)?, plaintexts, recipe)?),
        "turn" => to_json(key::turn(&crackers.for_recipe(recipe)?, plaintexts, recipe, *shift)),
        unknown => Err(format!("unknown task '{unknown}'").into()),
    }
}

/// Reads a request, and writes its answer or its error.
#[unsafe(no_mangle)]
pub extern "C" fn serve() {
    let json = CRACKERS
        .with_borrow_mut(answer)
        .unwrap_or_else(|error| json!({"error": error.to_string()}).to_string().into_bytes());
    // Only the worker can make this write fail, and the worker reports its own failures.
    let _ = Channel::Request.write_all(&json);
}
