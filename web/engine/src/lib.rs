//! The library as the page's worker calls it: one request in JSON, and one answer.

mod file;
mod host;
mod message;
mod settings;

use std::cell::RefCell;
use std::error::Error;
use std::io::{Read, Write};

use serde_json::{Value, json};

use host::Channel;
use settings::{Crackers, Search};

type Outcome<T = Value> = Result<T, Box<dyn Error>>;

thread_local! {
    static CRACKERS: RefCell<Crackers> = RefCell::default();
}

fn all_of(mut channel: Channel) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    channel.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn answer(crackers: &mut Crackers) -> Outcome {
    let request: Value = serde_json::from_slice(&all_of(Channel::Request)?)?;
    let (text, settings) = (request["text"].as_str().unwrap_or_default(), &request["settings"]);
    match request["task"].as_str().unwrap_or_default() {
        "model" => crackers.add_model(all_of(Channel::Bytes)?).map(|()| json!({})),
        "crack" => Ok(message::crack(crackers.get(settings, Search::Spans)?, text)),
        "readings" => Ok(message::readings(crackers.get(settings, Search::Spans)?, text)),
        "encrypt" => message::encrypt(crackers.get(settings, Search::Whole)?, text),
        task @ ("decode" | "survey") => {
            file::run(crackers.get(settings, Search::Whole)?, task == "survey")
        }
        other => Err(format!("unknown task '{other}'").into()),
    }
}

/// Reads a request, and writes its answer or its error.
#[unsafe(no_mangle)]
pub extern "C" fn serve() {
    let answer = CRACKERS
        .with_borrow_mut(answer)
        .unwrap_or_else(|error| json!({"error": error.to_string()}));
    // If this fails, the worker knows why.
    let _ = Channel::Request.write_all(answer.to_string().as_bytes());
}
