//! A survey as one JSON object.

use std::collections::BTreeMap;

use decaesar::internal::{Group, Holding, KeyRun, is_unprintable};
use serde_json::json;

use super::findings::Findings;

pub fn object(findings: &Findings, has_groups: bool) -> String {
    let (survey, names_ciphers) = (findings.survey, findings.config.names_ciphers());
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
    for shift in 0..findings.config.shift_count() {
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
    let counts = |[decoded, plain, unsure]: [u64; 3]| json!({"messages": decoded + plain + unsure, "decoded": decoded, "plain": plain, "unsure": unsure});
    let file = |(own, _): (&Holding, bool)| {
        let mut object = counts(own.classes);
        object["file"] = findings.file(own.input).into();
        object
    };
    if has_groups || findings.has_several_files() {
        object["files"] = survey.files.ranked().into_iter().map(file).collect();
    }
    let group = |group: &Group| {
        let keys = group.keys.iter().map(|own| {
            let mut key = json!({"shift": own.shift, "messages": own.count});
            if names_ciphers {
                (key["cipher"], key["key"]) =
                    (own.cipher.to_string().into(), own.key.clone().into());
            }
            key
        });
        let mut object = counts(group.classes);
        (object["name"], object["keys"]) = (group.name.clone().into(), keys.collect());
        object
    };
    if has_groups {
        (object["groups"], object["groups_cut"]) =
            (findings.groups().into_iter().map(group).collect(), survey.groups.is_cut.into());
    }
    // serde_json leaves the control characters outside ASCII, which a terminal would obey.
    let escaped = |c: char| match is_unprintable(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.into(),
    };
    object.to_string().chars().map(escaped).chain(["\n".into()]).collect()
}
