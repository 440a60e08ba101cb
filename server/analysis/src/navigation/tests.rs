use kleene_lint::Place;
use kleene_lint::fix::Fix;
use kleene_project::paths;
use kleene_syntax::{ColumnUnit, pattern};

use crate::navigation::rename;
use crate::testing::{Fixture, applied, at_cursor};

fn label(place: &Place) -> String {
    let line = place.range(ColumnUnit::Char).0.line + 1;
    format!("{}:{line} {}", paths::relative(&place.path, &Fixture::root()), &place.text[place.span]).trim().to_owned()
}

fn definition(files: &str) -> Vec<String> {
    let (fixture, path, offset) = at_cursor(files);
    super::definition(&fixture.snapshot(), &path, offset).iter().map(|(_, place)| label(place)).collect()
}

fn renamed(files: &str, new: &str) -> Result<String, String> {
    let (fixture, path, offset) = at_cursor(files);
    let changes = rename(&fixture.snapshot(), &path, offset, new)?;
    Ok(applied(&fixture, &Fix { changes, ..Fix::new("") }))
}

/// `«old»` marks what becomes `new`, in the files' names too. The rename starts at `$0`.
#[track_caller]
fn check_rename(files: &str, new: &str) {
    let (before, after) =
        (files.replace(['«', '»'], ""), pattern!("«[^»]*»").replace_all(files, new).replace("$0", ""));
    assert_eq!(renamed(&before, new), Ok(applied(&Fixture::new(&after), &Fix::new(""))));
}

const SKILL: &str = "//- skills/ship/SKILL.md\n---\nname: ship\n---\n";

#[test]
fn a_flag_is_renamed_in_every_style_of_condition() {
    check_rename(
        "intent_flags:\n  «has_a»: { keywords: [has_a] } # has_a\n  has_ab: {}\nrules:\n\
         - { name: has_a, action: x, conditions: &c { '«has_a»': T } }\n- { name: b, action: x, conditions: *c }\n\
         - condition:\n    «has$0_a»: F\n    has_ab: T\n",
        "wants_a",
    );
}

#[test]
fn an_action_leads_to_what_it_names() {
    let files = format!(
        "intent_flags: {{}}\nrules: [{{ name: a, action: @ }}]\nactions:\n  go: {{ invoke_skill: ship }}\n\
         //- workflow.yaml\nnodes:\n  ask: {{}}\n{SKILL}"
    );
    for (action, place) in [
        ("g$0o", "intent-mapping.yaml:4 go"),
        ("a$0sk", "workflow.yaml:2 ask"),
        ("'kit:sh$0ip'", "skills/ship/SKILL.md:2 ship"),
        ("delegate_sh$0ip", "skills/ship/SKILL.md:2 ship"),
    ] {
        assert_eq!(definition(&files.replace('@', action)), [place]);
    }
}

#[test]
fn rules_actions_and_nodes_are_renamed_with_their_tests() {
    check_rename("intent_flags: {}\n# expect: \"a\" -> «a»\nrules: [{ name: «a$0», action: b }]\n", "c");
    check_rename(
        "intent_flags: {}\n# expect: \"a\" -> «a»\nrules: [{ name: a, action: «a$0» }]\nactions: { «a»: {} }\n",
        "c",
    );
    check_rename(
        "intent_flags: {}\nrules: [{ name: a, action: «a$0sk» }]\n//- workflow.yaml\nstart_node: «ask»\nnodes:\n  «ask»: { type: ask, next: [«ask»] }\n",
        "query",
    );
}

#[test]
fn an_action_is_renamed_where_a_workflow_compares_or_assigns_it() {
    let files = |action: &str, more: &str| {
        format!("intent_flags: {{}}\nrules: [{{ name: a, action: {} }}]\n{more}", action.replace('»', "$0»")).replace(
            "nodes:\n",
            &format!(
                "nodes:\n  a: {{ condition: {{ field: matched_action, value: {action} }}, on_true: b }}\n  \
                 b: {{ if: \"winner.action in ['x', '{action}'] && mode == 'go'\", then: c }}\n  \
                 c: {{ switch: matched_action, cases: {{ {action}: d }} }}\n  \
                 d: {{ set: {{ matched_action: {action} }}, actions: [{{ field: mode, value: go }}] }}\n"
            ),
        )
    };
    let workflow = "//- workflow.yaml\nnodes:\n";
    check_rename(&files("«go»", workflow), "run");
    check_rename(&files("«go»", &format!("{workflow}  «go»: {{ next: «go» }}\n")), "run");
    check_rename(&files("«go»", &format!("actions: {{ «go»: {{}} }}\n{workflow}  go: {{}}\n")), "run");
    check_rename(
        &files("delegate_«go»", &format!("{workflow}//- skills/«go»/SKILL.md\n---\nname: «go»\n---\n")),
        "run",
    );
    let plain = files("«go»", workflow).replace(['«', '»'], "");
    assert_eq!(definition(&plain), ["workflow.yaml:2 go"]);
    assert!(renamed(&plain, "x").unwrap_err().contains("is taken"));
}

#[test]
fn a_skill_is_renamed_with_its_folder_and_every_mention() {
    check_rename(
        r#"
//- .claude-plugin/plugin.json
{"name": "kit", "skills": ["./skills/«ship-it»"]}
//- README.md
Run /«ship-it», /kit:«ship-it» or `«ship-it»`; see [it](skills/«ship-it»/SKILL.md#using-«ship-it»).
Not other:ship-it, ship-it-now, ship-it.md, https://example.com/skills/ship-it or docs/ship-it/.
//- agents/a.md
---
name: a
skills: [«ship-it»]
---
//- commands/intent-mapping.yaml
intent_flags: { has_ship: { keywords: [ship-it] } }
rules: [{ name: a, action: "kit:«ship-it»" }]
fallback: delegate_«ship-it»
//- skills/other/SKILL.md
See [that](../«ship-it»/run.sh) and ${CLAUDE_PLUGIN_ROOT}/skills/«ship-it»/run.sh.
//- skills/«ship-it»/SKILL.md
---
name: «ship$0-it»
description: Say "ship-it" to use «ship-it».
---
# Using «ship-it»
//- skills/«ship-it»/run.sh
cat ~/.claude/skills/«ship-it»/SKILL.md
"#,
        "release-it",
    );
}

#[test]
fn a_name_of_one_word_is_a_mention_only_with_a_sign() {
    check_rename(
        "//- skills/«ship»/SKILL.md\n---\nname: «sh$0ip»\n---\nWe ship with /«ship», the «ship» skill or Skill(«ship»), not `ship`.\n",
        "send",
    );
}

#[test]
fn a_mention_that_could_be_another_thing_stays() {
    let agent = "//- .claude/agents/code-review.md\n---\nname: code-review\n---\n";
    check_rename(
        &format!(
            "{agent}//- .claude/skills/«code-review»/SKILL.md\n---\nname: «code-$0review»\n---\nThe «code-review» skill, @code-review, code-review.\n"
        ),
        "audit",
    );
}

#[test]
fn agents_and_commands_take_their_files_along() {
    check_rename(
        "//- .opencode/agent/«critic».md\n---\nmode: subagent\n---\n//- .opencode/agent/lead.md\n---\npermission:\n  task: { '*': allow, «critic»: deny }\n---\n\
         Ask @«cri$0tic», not a critic.\n//- .opencode/command/c.md\n---\nagent: «critic»\n---\n//- opencode.json\n{\"agent\": {\"«critic»\": {}}}\n",
        "judge",
    );
    check_rename("//- .claude/commands/git/«push».md\n$0Push.\n//- CLAUDE.md\nRun /git:«push», then push.\n", "send");
}

#[test]
fn ids_are_renamed_across_a_design_set() {
    let set = |feature: &str, scenario: &str| {
        format!(
            "//- features.yaml\nfeatures: [{{ id: {feature}, name: A, behaviors: [{{ id: F1-B1 }}] }}, {{ id: F10, name: After {feature}., depends_on: [{feature}] }}]\n\
             //- scenarios.yaml\nscenarios: [{{ id: {scenario}, feature_ref: {feature} }}]\nfeature_gates: {{ {feature}: [{scenario}] }}\n\
             //- plan.yaml\nexecution_order: [{{ sequence: 1, feature_ref: {feature}, scenario_gate: {{ scenario_ids: [{scenario}], count: 1 }} }}]\n"
        )
    };
    check_rename(&set("«F1»", "1").replacen("«F1»", "«F$01»", 1), "F2");
    check_rename(&set("F1", "«1»").replacen("«1»", "«$01»", 1), "SC-1");
    assert!(renamed(&set("F1", "S1").replacen("F1", "F$01", 1), "S1").unwrap_err().contains("taken by a scenario"));
}

const MAP: &str = "//- a.py\n\nif late: x\n//- map/«S-001»-a.md\n# State: «S-001»\n## What the code does\nWhen `late`.\nFile: `a.py:2`\n\
    //- map/S-002-b.md\n# State: S-002\n- [«S-001» — A](./«S-001»-a.md)\n//- README.md\n[A](map/«S-001»-a.md)\n";

#[test]
fn a_state_leads_to_its_document_and_then_to_its_code() {
    let map = MAP.replace(['«', '»'], "");
    assert_eq!(definition(&map.replace("[S-001", "[S-0$001")), ["map/S-001-a.md:1 S-001"]);
    assert_eq!(definition(&map.replace("State: S-001", "State: S-0$001")), ["a.py:2 late"]);
    assert_eq!(definition(&map.replace("a.py:2", "a.p$0y:2")), ["a.py:2 late"]);
    check_rename(&MAP.replace("[«S-001»", "[«S-0$001»"), "S-020");
}

#[test]
fn headings_and_pages_are_renamed_with_their_links() {
    let files =
        format!("{SKILL}[a](more.md#old-name) `more.md`\n//- skills/ship/more.md\n## Old name ##\n[b](#old-name)\n");
    assert_eq!(definition(&files.replacen("#old", "#o$0ld", 1)), ["skills/ship/more.md:1 Old name"]);
    assert_eq!(
        renamed(&files.replace("## Old", "## O$0ld"), "New & good").unwrap(),
        files.replace("Old name", "New & good").replace("old-name", "new--good")
    );
    check_rename(&files.replace("more.md", "«more.md»").replacen("«more", "«mo$0re", 1), "rest.md");
}

#[test]
fn a_name_that_is_invalid_or_taken_is_refused() {
    let mapping = "intent_flags: { a: {}, b: {} }\nrules: [{ name: r, action: ship }]\nactions: { go: {} }\n";
    let (flag, skill) = (
        mapping.replace("{ a", "{ a$0"),
        format!("{}{SKILL}//- skills/send/notes.md\n", mapping.replace("ship", "sh$0ip")),
    );
    let agents =
        "//- .opencode/agent/a-b.md\n$0---\npermission: { task: { 'a-*': deny } }\n---\n//- .opencode/agent/a-c.md\n";
    for (files, new, reason) in [
        (&*flag, "b", "taken by another flag"),
        (&flag, "a b", "not a valid name"),
        (&flag, "", "not a valid name"),
        (&flag, "true", "YAML would not"),
        (&format!("{flag}x: [\n"), "c", "does not parse"),
        (&skill, "Ship_It", "lowercase"),
        (&skill, "go", "another action"),
        (&skill, "send", "taken by skills/send"),
        (agents, "a-c", "taken by"),
        (agents, "plan", "built-in"),
        (agents, "b", "who may call"),
        (&MAP.replace(['«', '»'], "").replace("[S-001", "[S-0$001"), "S-002", "taken by S-002-b.md"),
        (&format!("{SKILL}[a](SKI$0LL.md)\n"), "b.md", "found by its name"),
    ] {
        let result = renamed(files, new);
        assert!(result.as_ref().is_err_and(|refusal| refusal.contains(reason)), "{new}: {result:?}");
    }
}

#[test]
fn permissions_follow_a_rename_and_code_does_not() {
    let files = r#"
//- .claude/settings.json
{"permissions": {"deny": ["Skill(«deploy» *)", "Skill(«deploy»:*)"]}}
//- .claude/skills/«deploy»/SKILL.md
---
name: «dep$0loy»
---
[x](https://e.com/?q=/deploy), `GET /deploy`, `echo $deploy`.
```js
app.get("/deploy");
```
//- hooks/start.sh
cat .claude/skills/«deploy»/SKILL.md
//- opencode.json
{"permission": {"skill": {"«deploy»": "deny", "in-*": "deny"}}}
"#;
    check_rename(files, "ship");
    let plain = files.replace(['«', '»'], "") + "//- .claude/commands/sync.md\n";
    assert!(renamed(&plain, "in-house").unwrap_err().contains("who may call"));
    assert!(renamed(&plain, "sync").unwrap_err().contains("taken by .claude/commands/sync.md"));
    check_rename(
        "//- .claude/agents/«TaskMaster».md\n---\nname: «Task$0Master»\ntools: Agent(other, «TaskMaster»)\n---\nYou are «TaskMaster».\n",
        "lead",
    );
}

#[test]
fn an_anchor_opens_where_the_check_finds_it() {
    let page = "//- skills/ship/more.md\n# Title\n\n<a id=\"html\"></a>\n\n## Named {#own}\n";
    for (anchor, places) in [
        ("html", &["skills/ship/more.md:3 html"][..]),
        ("own", &["skills/ship/more.md:5 ## Named {#own}"]),
        ("user-content-title", &["skills/ship/more.md:1 Title"]),
        ("L3", &["skills/ship/more.md:1"]),
        ("gone", &[]),
    ] {
        assert_eq!(definition(&format!("{SKILL}[a](more.md#{anchor}$0)\n{page}")), places, "{anchor}");
    }
}

#[test]
fn a_link_that_no_check_judges_may_start_above_its_file() {
    assert_eq!(definition("//- .claude/agents/a.md\n[a](docs/a$0.md)\n//- docs/a.md\n"), ["docs/a.md:1"]);
}

#[test]
fn a_path_opens_the_file_of_a_skill_that_is_named_or_of_a_source_that_is_anywhere() {
    let other = "//- skills/b-kit/SKILL.md\n//- skills/b-kit/references/a.md\n";
    assert_eq!(
        definition(&format!("{SKILL}The b-kit skill has `references/a$0.md`.\n{other}")),
        ["skills/b-kit/references/a.md:1"]
    );
    let state = "//- map/S-001-a.md\n# State: S-001\n**Source:** fe$0es.md\n//- docs/deep/fees.md\n";
    assert_eq!(definition(state), ["docs/deep/fees.md:1"]);
}

#[test]
fn a_link_to_a_source_or_a_pack_is_read_as_a_link() {
    let state = "//- map/S-001-a.md\n# State: S-001\n**Intent status:** DEFINED\n**Source:** [it](/do$0cs/a%20b.md)\n";
    let plan = "//- plans/a.md\n# Implementation Plan\n\nResearchPack: [it](../do$0cs/a%20b.md)\n";
    for file in [state, plan] {
        let files = format!("{file}//- docs/a b.md\n# ResearchPack: B\n");
        assert_eq!(definition(&files), ["docs/a b.md:1"]);
        let found = at_cursor(&files).0.all_diagnostics();
        assert!(found.iter().all(|it| !it.message().contains("b.md")), "{file}");
    }
}

#[test]
fn names_in_json_are_found_through_escapes_and_in_half_typed_text() {
    let agent = "//- .opencode/agent/«café».md\n---\nmode: all\n---\n//- opencode.json\n";
    let escaped = [agent, r#"{"command":{"a":{"agent":"c$0af\u00e9"}}}"#, "\n"].concat().replace(['«', '»'], "");
    assert!(renamed(&escaped, "bar").unwrap().contains(r#"{"agent":"bar"}"#));
    let half_typed = [agent, "{\"model\": \"a\n\"permission\": {\"task\": {\"«ca$0fé»\": \"deny\", \n"].concat();
    check_rename(&half_typed, "bar");
    let half_typed = half_typed.replace(['«', '»'], "").replace("deny", "ask");
    assert_eq!(definition(&half_typed), [".opencode/agent/café.md:1 ---"]);
    assert!(crate::testing::hover_text(&half_typed).contains("Agent"));
    let manifest = "//- .claude-plugin/plugin.json\n{\"name\": ,\"hooks\":\".\\/$0\\ud83d\\ude80.json\"\n//- 🚀.json\n";
    assert_eq!(definition(manifest), ["🚀.json:1"]);
}

#[test]
fn a_skills_permission_follows_a_rename_in_json_without_spaces() {
    let skill = "//- .opencode/skills/«ship»/SKILL.md\n---\nname: «sh$0ip»\n---\n//- opencode.json\n";
    check_rename(
        &[skill, r#"{"permission":{"skill":{"«ship»":"deny"},"bash":{"ship":"deny"}}}"#, "\n"].concat(),
        "send",
    );
}

#[test]
fn a_path_with_json_escapes_follows_its_file() {
    let files = "//- .claude-plugin/plugin.json\n{\"agents\": \".\\/agents\\/caf\\u00e9.md\"}\n//- agents/café.md\n---\nname: ca$0fé\n---\n";
    assert!(renamed(files, "bar").unwrap().contains(r#"".\/agents\/bar.md""#));
}
