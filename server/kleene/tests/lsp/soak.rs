//! Random edits, requests, cancellations and changes on disk, beside a build.
//!
//! `KLEENE_SOAK_STEPS` makes the run longer.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::churn::Churn;
use crate::client::Client;
use crate::project::Project;
use crate::support::{files_in, repository};
use crate::text;

const REQUESTS: [&str; 8] =
    ["hover", "hover", "definition", "references", "completion", "documentSymbol", "codeAction", "rename"];
const SNIPPETS: [&str; 12] = ["", "x", "\n", "\r\n", ": ", "  ", "- ", "[", "\"", "😀", "# ", "`"];
const STEPS_IN_A_ROUND: usize = 100;
/// By how much the last third of a run may outgrow the middle one. The first fills the caches.
const MOST_GROWTH_PERCENT: u64 = 25;
const INTERNAL_ERROR: i64 = -32603;

fn findings(diagnostics: &[Value], line: impl Fn(&Value) -> u64) -> BTreeSet<String> {
    diagnostics.iter().map(|it| format!("{} {} {}", line(it), it["code"], it["message"])).collect()
}

/// Each file's name and bytes.
type Files = [(String, Vec<u8>)];

/// Someone who does things at random.
struct Monkey<'a> {
    project: &'a Project,
    originals: &'a Files,
    client: Client,
    rng: Rng,
    open: Vec<&'a str>,
    /// The ids of this round's requests.
    asked: Vec<u64>,
}

impl Monkey<'_> {
    fn step(&mut self) {
        let Monkey { project, client, rng, open, asked, .. } = self;
        let (name, original) = &self.originals[rng.usize(..self.originals.len())];
        let uri = project.uri(rng.choice(open.iter()).copied().unwrap_or(name));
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
            action if action < 14 => self.edit(&uri),
            _ => self.ask(&uri),
        }
    }

    fn short_span(&mut self, uri: &str) -> Range<usize> {
        let places: Vec<usize> = text::boundaries(self.client.text(uri)).collect();
        let start = self.rng.usize(..places.len());
        places[start]..places[(start + self.rng.usize(..4)).min(places.len() - 1)]
    }

    fn edit(&mut self, uri: &str) {
        let span = self.short_span(uri);
        self.client.edit(uri, span, SNIPPETS[self.rng.usize(..SNIPPETS.len())]);
    }

    fn ask(&mut self, uri: &str) {
        let span = self.short_span(uri);
        let range = text::range(self.client.text(uri), span, "utf-16");
        let context = json!({"diagnostics": [], "includeDeclaration": true});
        let params = json!({"textDocument": {"uri": uri}, "position": range["start"], "range": range, "context": context, "newName": "other"});
        let method = format!("textDocument/{}", REQUESTS[self.rng.usize(..REQUESTS.len())]);
        self.asked.push(self.client.ask(&method, params));
    }

    /// Every request has its reply, and nothing has crashed.
    fn end_round(&mut self) {
        let client = &mut self.client;
        self.asked.drain(..).for_each(|id| assert_ne!(client.reply(id)["error"]["code"], INTERNAL_ERROR));
        client.sync();
        assert!(!client.log.iter().any(|message| message.to_string().contains("syntax/internal_error")));
        // Only what each file shows last is kept, or the log would slow the test down.
        let mut seen = BTreeSet::new();
        let is_last = |it: &Value| it["params"]["uri"].as_str().is_some_and(|uri| seen.insert(uri.to_owned()));
        client.log = client.log.drain(..).rev().filter(is_last).collect();
    }

    /// Saves the buffers, and waits until each file shows what `kleene check` finds in it.
    fn save_and_compare(&mut self) {
        let Monkey { project, originals, client, open, .. } = self;
        open.iter().for_each(|name| project.write(name, client.text(&project.uri(name))));
        let checked = project.findings();
        let line_shown = |it: &Value| it["range"]["start"]["line"].as_u64().unwrap() + 1;
        for (name, _) in *originals {
            let own: Vec<Value> = checked.iter().filter(|it| it["path"] == **name).cloned().collect();
            let expected = findings(&own, |it| it["start"]["line"].as_u64().unwrap());
            client.wait_until(|client| findings(client.shown(&project.uri(name)), line_shown) == expected);
        }
    }
}

#[test]
fn no_reply_is_lost_the_findings_are_those_of_a_check_and_memory_levels_off() {
    let steps = std::env::var("KLEENE_SOAK_STEPS").map_or(900, |steps| steps.parse().unwrap());
    let (project, rng) = (Project::empty(), Rng::with_seed(steps as u64));
    let mut originals = files_in(&repository().join("test-workspaces"));
    originals.retain(|(name, _)| {
        name.contains("-broken/") || name.starts_with("review-team/") || name.starts_with("price-cache/")
    });
    originals.iter().for_each(|(name, bytes)| project.write(name, bytes));
    project.write(".gitignore", "dist/\nlib/*.o\n");
    // One folder is ignored whole, one has its files ignored, and one is not ignored.
    let _build = Churn::start(["dist", "lib", "out"].map(|folder| project.path(folder)).into());
    let client = Client::start_with(&project, json!({"initializationOptions": {"diagnostics": {"workspace": true}}}));
    let mut monkey =
        Monkey { project: &project, originals: &originals, client, rng, open: Vec::new(), asked: Vec::new() };

    let mut memory: Vec<u64> = Vec::new();
    for _ in 0..steps / STEPS_IN_A_ROUND {
        (0..STEPS_IN_A_ROUND).for_each(|_| monkey.step());
        monkey.end_round();
        monkey.save_and_compare();
        memory.extend(monkey.client.memory());
    }

    let peaks: Vec<u64> =
        memory.chunks(memory.len().div_ceil(3).max(1)).map(|third| *third.iter().max().unwrap()).collect();
    eprintln!("KiB in each third of {steps} steps: {peaks:?}");
    if let [_, middle, last] = peaks[..] {
        assert!(last <= middle + middle * MOST_GROWTH_PERCENT / 100, "memory keeps growing");
    }
}
