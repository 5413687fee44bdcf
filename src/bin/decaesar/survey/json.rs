//! A survey as one JSON object.

use std::collections::BTreeMap;

use decaesar::internal::{FileCounts, KeyRun, Sender, is_unprintable};
use serde_json::{Value, json};

use super::findings::Findings;

/// The survey as a line of JSON. `has_senders` says whether `--key-by` was given.
pub fn render(findings: &Findings, has_senders: bool) -> String {
    let survey = findings.survey;
    let [decoded, plain, unsure] = survey.classes;
    // Every shift is listed, even one that no message has.
    let mut shifts = survey.shifts.clone();
    for shift in 0..findings.config.shift_count() {
        shifts.entry(shift).or_default();
    }
    let runs: Vec<_> = survey.runs.iter().map(|run| run_object(findings, run)).collect();
    let mut object = json!({
        "messages": findings.totals.messages,
        "decoded": decoded,
        "plain": plain,
        "unsure": unsure,
        "shifts": shifts,
        "languages": survey.languages,
        "runs": runs,
        "run_count": survey.run_count,
        "runs_cut": survey.run_count > survey.runs.len() as u64,
    });
    if findings.config.names_ciphers() {
        let ciphers: BTreeMap<_, _> =
            survey.ciphers.iter().map(|(cipher, count)| (cipher.to_string(), count)).collect();
        object["ciphers"] = json!(ciphers);
    }
    if has_senders || findings.has_several_files() {
        let files = survey.files.ranked().into_iter();
        object["files"] = files.map(|(file, _)| file_object(findings, file)).collect();
    }
    if has_senders {
        let senders = findings.senders().into_iter();
        object["groups"] = senders.map(|sender| sender_object(findings, sender)).collect();
        object["groups_cut"] = survey.groups.is_cut.into();
    }
    escape_unprintable(&object.to_string()) + "\n"
}

fn run_object(findings: &Findings, run: &KeyRun) -> Value {
    let mut object = json!({
        "file": findings.file_name(run.input),
        "first_line": run.first_line,
        "last_line": run.last_line,
        "shift": run.shift,
    });
    if findings.config.names_ciphers() {
        object["cipher"] = run.cipher.to_string().into();
        object["key"] = run.key.clone().into();
    }
    object
}

/// An object with the number of messages in each class, and in all.
fn class_counts(classes: [u64; 3]) -> Value {
    let [decoded, plain, unsure] = classes;
    json!({
        "messages": decoded + plain + unsure,
        "decoded": decoded,
        "plain": plain,
        "unsure": unsure,
    })
}

fn file_object(findings: &Findings, file: &FileCounts) -> Value {
    let mut object = class_counts(file.classes);
    object["file"] = findings.file_name(file.input).into();
    object
}

fn sender_object(findings: &Findings, sender: &Sender) -> Value {
    let keys = sender.keys.iter().map(|used| {
        let mut key = json!({"shift": used.shift, "messages": used.count});
        if findings.config.names_ciphers() {
            key["cipher"] = used.cipher.to_string().into();
            key["key"] = used.key.clone().into();
        }
        key
    });
    let mut object = class_counts(sender.classes);
    object["name"] = sender.name.clone().into();
    object["keys"] = keys.collect();
    object
}

/// Escapes the control characters that serde_json leaves in `json`, which a terminal would obey.
fn escape_unprintable(json: &str) -> String {
    let escaped = |c: char| match is_unprintable(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.into(),
    };
    json.chars().map(escaped).collect()
}
