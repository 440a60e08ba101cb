//! Random edits, requests, cancellations and changes on disk. `KLEENE_SOAK_STEPS` makes the run longer.

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::Client;
use crate::project::Project;
use crate::support::{files_in, repository};
use crate::text;

const REQUESTS: [&str; 8] =
    ["hover", "hover", "definition", "references", "completion", "documentSymbol", "codeAction", "rename"];
const SNIPPETS: [&str; 12] = ["", "x", "\n", "\r\n", ": ", "  ", "- ", "[", "\"", "😀", "# ", "`"];
const STEPS_IN_A_ROUND: usize = 100;
const INTERNAL_ERROR: i64 = -32603;

fn findings(diagnostics: &[Value], line: impl Fn(&Value) -> u64) -> BTreeSet<String> {
    diagnostics.iter().map(|it| format!("{} {} {}", line(it), it["code"], it["message"])).collect()
}

#[test]
fn no_reply_is_lost_and_the_last_findings_are_those_of_a_check() {
    let steps = std::env::var("KLEENE_SOAK_STEPS").map_or(600, |steps| steps.parse().unwrap());
    let (project, mut rng) = (Project::empty(), Rng::with_seed(steps as u64));
    let mut originals = files_in(&repository().join("test-workspaces"));
    originals.retain(|(name, _)| {
        name.contains("-broken/") || name.starts_with("review-team/") || name.starts_with("price-cache/")
    });
    originals.iter().for_each(|(name, bytes)| project.write(name, bytes));
    let mut client =
        Client::start_with(&project, json!({"initializationOptions": {"diagnostics": {"workspace": true}}}));
    let (mut open, mut memory): (Vec<&str>, Vec<u64>) = Default::default();

    for _ in 0..steps / STEPS_IN_A_ROUND {
        let mut asked = Vec::new();
        for _ in 0..STEPS_IN_A_ROUND {
            let (name, original) = &originals[rng.usize(..originals.len())];
            let uri = project.uri(rng.choice(&open).copied().unwrap_or(name));
            match rng.u8(..20) {
                0 => project.write(name, original),
                1 => project.write(name, &original[..rng.usize(..=original.len())]),
                2 if rng.bool() => _ = fs::remove_file(project.path(name)),
                3 if open.len() > 3 => client.close(&project.uri(open.remove(0))),
                4 if open.len() < 8 && !open.contains(&&**name) => {
                    client.open_text(&project.uri(name), str::from_utf8(original).unwrap());
                    open.push(name);
                }
                5 => client.notify("$/cancelRequest", json!({"id": asked.last().unwrap_or(&0)})),
                _ if open.is_empty() => {}
                action => {
                    let places: Vec<usize> = text::boundaries(client.text(&uri)).collect();
                    let start = rng.usize(..places.len());
                    let span = places[start]..places[(start + rng.usize(..4)).min(places.len() - 1)];
                    if action < 14 {
                        client.edit(&uri, span, SNIPPETS[rng.usize(..SNIPPETS.len())]);
                        continue;
                    }
                    let range = text::range(client.text(&uri), span, "utf-16");
                    let context = json!({"diagnostics": [], "includeDeclaration": true});
                    let params = json!({"textDocument": {"uri": uri}, "position": range["start"], "range": range, "context": context, "newName": "other"});
                    asked.push(client.ask(&format!("textDocument/{}", REQUESTS[rng.usize(..REQUESTS.len())]), params));
                }
            }
        }
        asked.into_iter().for_each(|id| assert_ne!(client.reply(id)["error"]["code"], INTERNAL_ERROR));
        client.sync();
        assert!(!client.log.iter().any(|message| message.to_string().contains("syntax/internal_error")));
        // Only what each file shows last is kept, or the log would slow the test down.
        let mut seen = BTreeSet::new();
        let log = client
            .log
            .drain(..)
            .rev()
            .filter(|it| it["params"]["uri"].as_str().is_some_and(|uri| seen.insert(uri.to_owned())));
        client.log = log.collect();
        memory.extend(client.memory());
    }

    open.iter().for_each(|name| project.write(name, client.text(&project.uri(name))));
    let checked = project.findings();
    for (name, _) in &originals {
        let own: Vec<Value> = checked.iter().filter(|it| it["path"] == **name).cloned().collect();
        let expected = findings(&own, |it| it["start"]["line"].as_u64().unwrap());
        client.wait_until(|client| {
            findings(client.shown(&project.uri(name)), |it| it["range"]["start"]["line"].as_u64().unwrap() + 1)
                == expected
        });
    }
    let peaks: Vec<u64> =
        memory.chunks(memory.len().div_ceil(5).max(1)).map(|fifth| fifth.iter().max().unwrap() / 1024).collect();
    eprintln!("MiB in each fifth of {steps} steps: {peaks:?}");
}
