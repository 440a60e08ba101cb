use kleene_lint::complaint::Complaint;
use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::shape::{Fault, Mismatch, Shape};
use kleene_project::hosts::toml_files::{CODEX_AGENT, GEMINI_COMMAND, is_foreign_to_codex};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::{and, code, nearest};
use kleene_syntax::words::name_parts;
use kleene_syntax::yaml::{Entry, Node, double_quoted};

use crate::model::toml_file::TomlFile;

check! {
    /// An agent of Codex or a command of Gemini CLI lacks a key, or has one that its host refuses.
    ///
    /// A command needs a `prompt`. An agent needs a `name`, a `description` and `developer_instructions`. If
    /// `.codex/config.toml` names it as the `config_file` of a role, it needs only a description, there or here.
    ///
    /// Codex drops an agent for any key that is not one of its settings. Kleene does not know all of those, so it
    /// reports only the keys of Claude Code's agents, keys that are not in snake case, and near misses of a missing key.
    ///
    /// ```text bad
    /// //- .codex/agents/scout.toml
    /// description = "Finds code."
    /// developer_instructions = "Search."
    /// ```
    ///
    /// ```text good
    /// //- .codex/agents/scout.toml
    /// name = "scout"
    /// description = "Finds code."
    /// developer_instructions = "Search."
    /// ```
    code: "component/toml_field",
    severity: Error,
    reads: TomlFile,
}

fn run(file: &TomlFile<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = file.fields().filter(|_| !file.is_astray()) else { return };
    let shape: &Shape = if file.place.host == Host::Codex { &CODEX_AGENT } else { &GEMINI_COMMAND };
    let (mismatches, role) = (shape.mismatches(fields), file.role());
    let lacking = |it: &Mismatch<'_>| if let Fault::Missing(field) = it.fault { Some(field.key) } else { None };
    let mut missing: Vec<&str> = mismatches.iter().filter_map(lacking).filter(|key| is_needed(key, role)).collect();
    let mut stand_ins = Vec::new();
    for entry in fields.entries().filter(|it| shape.field(it.name()).is_none() && it.value.text().is_some()) {
        if let Some(meant) = missing.extract_if(.., |key| stands_for(entry.name(), key)).next() {
            report_stand_in(file, entry, meant, sink);
            stand_ins.push(entry.name());
        }
    }
    let is_refused = |it: &&Mismatch<'_>| match it.fault {
        Fault::Expected(_) => true,
        Fault::UnknownKey(_) => is_foreign_to_codex(&it.path()) && !stand_ins.contains(&it.path().as_str()),
        Fault::Missing(_) => false,
    };
    mismatches.iter().filter(is_refused).for_each(|mismatch| report_refused(file, mismatch, sink));
    if !missing.is_empty() {
        report_missing(file, fields, &missing, sink);
    }
}

/// As `Name` does for `name`, and `instructions` for `developer_instructions`.
fn stands_for(written: &str, key: &str) -> bool {
    let written = name_parts(written).join("_");
    key.ends_with(&format!("_{written}")) || written == key || nearest(&written, [key]).is_some()
}

fn report_stand_in(file: &TomlFile<'_>, entry: Entry<'_>, meant: &str, sink: &mut Sink<'_>) {
    let (noun, span) = (file.place.kind.noun(), entry.key.span());
    let message = format!("This {noun} lacks {}. {} Rename {} to that.", code(meant), file.loss(), code(entry.name()));
    let fix = Fix::change_to(meant).uncovering().edit(file.path, [TextEdit::replace(span, meant)]);
    sink.report(span, message).data("hosts", file.hosts()).offer([fix]);
}

/// Of its file, a role needs only the description that it lacks itself.
fn is_needed(key: &str, role: Option<Node<'_>>) -> bool {
    role.is_none_or(|role| key == "description" && role.get(key).is_none())
}

fn report_refused(file: &TomlFile<'_>, mismatch: &Mismatch<'_>, sink: &mut Sink<'_>) {
    let Complaint { span, fault, advice, fix } = Complaint::of(file.path, mismatch);
    sink.report(span, format!("{fault} {} {advice}", file.loss())).data("hosts", file.hosts()).offer(fix);
}

fn report_missing(file: &TomlFile<'_>, fields: Node<'_>, missing: &[&str], sink: &mut Sink<'_>) {
    let fault = format!("This {} lacks {}. {}", file.place.kind.noun(), and(missing.iter().map(code)), file.loss());
    let table = fields.entries().find(|entry| missing.iter().all(|key| entry.value.get(key).is_some()));
    let (span, advice, fix) = if let Some(table) = table {
        (table.key.span(), format!("Move the keys of {} to the top of the file.", code(table.name())), None)
    } else {
        let advice = if missing.len() > 1 { "Add them." } else { "Add it." };
        (file.anchor(), advice.to_owned(), missing.contains(&"name").then(|| name_after_file(file)))
    };
    sink.report(span, format!("{fault} {advice}")).data("hosts", file.hosts()).offer(fix.map(Fix::uncovering));
}

fn name_after_file(file: &TomlFile<'_>) -> Fix {
    let name = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let line = format!("name = {}{}", double_quoted(&name), file.text.newline());
    Fix::new(format!("Name it {}", code(&name))).edit(file.path, [TextEdit::insert(0, line)])
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, codes};

    const NAME: &str = "name = \"scout\"\n";
    const REST: &str = "description = 'Finds.'\ndeveloper_instructions = 'Search.'\n";

    fn agent(text: &str) -> String {
        format!("//- .codex/agents/scout.toml\n{text}")
    }

    #[test]
    fn a_missing_key_is_added_or_taken_from_its_stand_in() {
        let sound = agent(&format!("{NAME}{REST}"));
        check_fix(&CHECK, "Name it", &agent(REST), &sound);
        for (key, written) in [("developer_", ""), ("developer_i", "developerI"), ("description", "descripton")] {
            assert_eq!(codes(&sound.replace(key, written)), ["toml_field"]);
            check_fix(&CHECK, "Change to", &sound.replace(key, written), &sound);
        }
    }

    #[test]
    fn a_command_has_stand_ins_too() {
        let command = |key: &str| format!("//- .gemini/commands/a.toml\n{key} = 'Go.'\n");
        check_fix(&CHECK, "Change to", &command("promt"), &command("prompt"));
    }

    #[test]
    fn keys_in_a_table_are_one_finding() {
        check(&CHECK, &agent(&format!("[agent]\n#^^^^^ error: Move the keys of `agent`\n{NAME}{REST}")));
    }

    #[test]
    fn a_key_that_may_be_a_setting_is_left_alone() {
        check(&CHECK, &agent(&format!("{NAME}{REST}web_search = 'live'\nmaxTurns = 3\n#<^^^^^^ error: no key\n")));
    }

    #[test]
    fn a_near_word_is_suggested() {
        let with_mode = |mode: &str| agent(&format!("{NAME}{REST}sandbox_mode = \"{mode}\"\n"));
        check_fix(&CHECK, "Change to", &with_mode("readonly"), &with_mode("read-only"));
    }

    #[test]
    fn a_directive_counts_but_not_inside_a_text() {
        let directive = "# kleene: ignore[component/toml_field]";
        assert_eq!(codes(&agent(&format!("{NAME}{REST}{directive}\ncolor = 'red'\n"))), [""; 0]);
        assert_eq!(codes(&agent(&format!("{directive}\n{REST}"))), [""; 0]);
        assert_eq!(codes(&agent(&format!("{NAME}{REST}color = '{directive}'\n"))), ["toml_field"]);
    }
}
