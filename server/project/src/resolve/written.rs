//! How a written path starts. [`kleene_syntax::link`] has already taken off its escapes, anchor and line number.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// With a name, `.` or `..`.
    Relative,
    Slash,
    /// `~/`
    Home,
    /// `{baseDir}/` or `${CLAUDE_SKILL_DIR}/`
    SkillFolder,
    /// `${CLAUDE_PLUGIN_ROOT}/`
    PluginRoot,
    /// Any other variable, such as `$PROJECT/`.
    Variable,
}

#[derive(Clone, Copy, Debug)]
pub struct WrittenPath<'a> {
    pub start: Start,
    /// The start as it is written, with its slash. Empty for a relative path.
    pub prefix: &'a str,
    pub rest: &'a str,
}

impl<'a> WrittenPath<'a> {
    pub fn read(text: &'a str) -> WrittenPath<'a> {
        let Some((first, rest)) = text.split_once('/') else { return WrittenPath::relative(text) };
        let start = match first {
            "" => Start::Slash,
            "~" => Start::Home,
            "{baseDir}" | "${CLAUDE_SKILL_DIR}" | "$CLAUDE_SKILL_DIR" => Start::SkillFolder,
            "${CLAUDE_PLUGIN_ROOT}" | "$CLAUDE_PLUGIN_ROOT" => Start::PluginRoot,
            _ if first.starts_with(['$', '{']) => Start::Variable,
            _ => return WrittenPath::relative(text),
        };
        WrittenPath { start, prefix: &text[..=first.len()], rest }
    }

    pub(super) fn relative(text: &'a str) -> WrittenPath<'a> {
        WrittenPath { start: Start::Relative, prefix: "", rest: text }
    }
}
