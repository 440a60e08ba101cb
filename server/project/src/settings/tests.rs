use kleene_db::{Database, Effort, MemoryDisk};

use super::{Direction, Engine, *};

fn path(name: &str) -> PathBuf {
    paths::normalize(&Path::new("/workspace").join(name))
}

fn open(files: &[(&str, &str)], config: Config) -> Snapshot {
    let disk = MemoryDisk::default();
    files.iter().for_each(|(name, text)| disk.write(&path(name), text.as_bytes()));
    Database::new(Arc::new(disk), config).snapshot(Effort::Full)
}

#[test]
fn a_flag_beats_a_directive_beats_the_file_beats_the_editor() {
    let files = [
        (".kleene.yaml", "intent: {engine: first-match, priority: ignored}"),
        ("a.yaml", "# kleene: priority=higher-wins profile=strict"),
    ];
    let editor = serde_json::json!({"intent": {"engine": "ranked", "builtin_actions": ["x"]}});
    let mut config = Config { editor: Options::from_json(&editor, &[]).0, ..Config::default() };
    config.flags.set("profile", "default").unwrap();
    let settings = Settings::of(&open(&files, config), &path("a.yaml"));
    let expected = Options {
        profile: Some(Profile::Default),
        engine: Some(Engine::FirstMatch),
        priority: Some(Direction::HigherWins),
        builtin_actions: Some(vec!["x".into()]),
        ..Options::default()
    };
    assert_eq!(settings.options, expected);
}

fn excluded<const N: usize>(globs: &str, files: [&str; N]) -> [bool; N] {
    let snapshot = open(&[(".kleene.yaml", &format!("exclude: {globs}"))], Config::default());
    files.map(|file| is_excluded(&snapshot, &path(file)))
}

#[test]
fn a_star_stays_within_one_folder() {
    let files = ["a/x.yaml", "a/b/x.yaml", "c/a/x.yaml", "c/vendor/d/x.yaml"];
    assert_eq!(excluded("[a/*.yaml, vendor]", files), [true, false, false, true]);
}

#[test]
fn a_later_glob_with_an_exclamation_mark_takes_files_back() {
    let files = ["skills/a/SKILL.md", "skills/b/SKILL.md"];
    assert_eq!(excluded(r#"["skills/*", "!skills/a"]"#, files), [false, true]);
    assert_eq!(excluded(r#"["./skills", "!./skills/a/"]"#, files), [false, true]);
    assert_eq!(excluded(r#"["!skills/a", "skills/*"]"#, files), [true, true]);
}

#[test]
fn forms_that_git_would_not_match_have_their_plain_meaning() {
    assert_eq!(excluded("[./a]", ["a/x.md", "b/a/x.md"]), [true, false]);
    assert_eq!(excluded("['#old', x.md/]", ["a/#old/y.md", "a/x.md", "a/y.md"]), [true, true, false]);
    assert_eq!(excluded("['{a,b}/*.md']", ["a/x.md", "b/x.md", "c/x.md"]), [true, true, false]);
}

#[test]
fn a_folder_gets_the_overrides_that_cover_all_its_files() {
    for (glob, applies) in [("src", true), ("src/**", true), ("src/*", true), ("src/*.md", false), ("component", false)]
    {
        let settings = format!("overrides: [{{ files: '{glob}', profile: strict }}]");
        let snapshot = open(&[(".kleene.yaml", &settings)], Config::default());
        assert_eq!(Settings::of_folder(&snapshot, &path("src")).is_strict(), applies, "{glob}");
    }
}
