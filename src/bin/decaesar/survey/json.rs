//! A survey as one JSON object.

use std::collections::BTreeMap;

use decaesar::internal::KeyRun;
use serde_json::json;

use super::findings::Findings;

pub fn object(findings: &Findings) -> String {
    let (survey, names_ciphers) = (findings.survey, findings.engine.names_ciphers());
    let run = |run: &KeyRun| {
        let KeyRun { first_line, last_line, shift, .. } = run;
        let mut object = json!({"file": findings.file(run.input), "first_line": first_line, "last_line": last_line, "shift": shift});
        if names_ciphers {
            (object["cipher"], object["key"]) =
                (run.cipher.to_string().into(), run.key.clone().into());
        }
        object
    };
    let ([decoded, plain, unsure], mut shifts) = (survey.classes, survey.shifts.clone());
    for shift in 0..findings.engine.shift_count() {
        shifts.entry(shift).or_default();
    }
    let mut object = json!({
        "messages": findings.totals.messages,
        "decoded": decoded,
        "plain": plain,
        "unsure": unsure,
        "shifts": shifts,
        "languages": survey.languages,
        "runs": survey.runs.iter().map(run).collect::<Vec<_>>(),
        "run_count": survey.run_count,
        "runs_cut": survey.run_count > survey.runs.len() as u64,
    });
    if names_ciphers {
        let ciphers: BTreeMap<_, _> =
            survey.ciphers.iter().map(|(cipher, count)| (cipher.to_string(), count)).collect();
        object["ciphers"] = json!(ciphers);
    }
    format!("{object}\n")
}
