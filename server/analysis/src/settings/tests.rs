use super::*;
use crate::intent::{Direction, Engine};
use crate::testing::Fixture;

#[test]
fn a_flag_beats_a_directive_beats_the_file_beats_the_editor() {
    let files = "//- .kleene.yaml\nintent: {engine: first-match, priority: ignored}\n//- a.yaml\n# kleene: priority=higher-wins profile=strict\n";
    let editor = serde_json::json!({"intent": {"engine": "ranked", "builtin_actions": ["x"]}});
    let mut config = Config { editor: Options::from_json(&editor, &[]).0, ..Config::default() };
    config.flags.set("profile", "default").unwrap();
    let settings = Fixture::with_config(files, config).snapshot().settings(&Fixture::path("a.yaml"));
    let expected = Options {
        profile: Some(Profile::Default),
        engine: Some(Engine::FirstMatch),
        priority: Some(Direction::HigherWins),
        builtin_actions: Some(vec!["x".into()]),
        ..Options::default()
    };
    assert_eq!(settings.options, expected);
}

#[test]
fn a_code_beats_its_family_and_an_override_beats_both() {
    let fixture = Fixture::new(
        "//- .kleene.yaml\nchecks: {syntax/yaml: info, syntax: off}\noverrides:\n- files: old/\n  checks: {syntax: warning}\n",
    );
    let severity =
        |file: &str, check: &Check| fixture.snapshot().settings(&Fixture::path(file)).severity(check, Severity::Error);
    use crate::syntax::checks::{limit, yaml};
    assert_eq!(severity("a.yaml", &yaml::CHECK), Some(Severity::Info));
    assert_eq!(severity("a.yaml", &limit::CHECK), None);
    assert_eq!(severity("x/old/a.yaml", &yaml::CHECK), Some(Severity::Warning));
}

#[test]
fn a_star_stays_within_one_folder() {
    let fixture = Fixture::new("//- .kleene.yaml\nexclude: [a/*.yaml, vendor]\n");
    let excluded = ["a/x.yaml", "a/b/x.yaml", "c/a/x.yaml", "c/vendor/d/x.yaml"]
        .map(|file| fixture.snapshot().is_excluded(&Fixture::path(file)));
    assert_eq!(excluded, [true, false, false, true]);
}
