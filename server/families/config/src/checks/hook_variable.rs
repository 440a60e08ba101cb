use kleene_lint::{Severity, Sink, check};
use kleene_syntax::pattern;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, Node};

use crate::model::file::ConfigFile;

check! {
    /// A hook has a variable that Claude Code does not fill in there.
    ///
    /// In the `headers` of an `http` hook, a variable is empty unless the hook lists it under `allowedEnvVars`. There is
    /// no fix, since that sends its value to the address.
    ///
    /// A plugin's hook with `${user_config.name}` in a line for the shell is not run at all, which is an error. The
    /// option is in the environment as `$CLAUDE_PLUGIN_OPTION_NAME`, and is filled in under `args`.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "https://a.example", "headers": {"X-Key": "$KEY"}}]}]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "https://a.example", "headers": {"X-Key": "$KEY"}, "allowedEnvVars": ["KEY"]}]}]}}
    /// ```
    code: "config/hook_variable",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.can_have_hooks() && ["headers", "${user_config."].iter().any(|it| file.text.contains(it)),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    for hook in file.groups().flat_map(|group| group.hooks()) {
        match hook.get("type").and_then(Node::text) {
            Some("http") => check_headers(hook, sink),
            Some("command") if file.is_of_plugin() && hook.get("args").is_none() => check_options(hook, sink),
            _ => {}
        }
    }
}

fn check_headers(hook: Node<'_>, sink: &mut Sink<'_>) {
    let listed: Vec<&str> =
        hook.get("allowedEnvVars").into_iter().flat_map(Node::items).filter_map(Node::text).collect();
    let has_unlisted = |header: &Entry<'_>| {
        let mut variables =
            pattern!(r"\$\{?(?-i:([A-Z_][A-Z0-9_]*))\b").captures_iter(header.value.text().unwrap_or_default());
        variables.any(|it| !listed.contains(&&it[1]))
    };
    // The variable's name is a part of a value that may be secret, so it is not shown.
    if let Some(header) = hook.get("headers").into_iter().flat_map(Node::entries).find(has_unlisted) {
        let message = format!(
            "Claude Code sends {} with its variable left empty. List the variable under this hook's `allowedEnvVars`.",
            code(header.name())
        );
        sink.report(header.key.span(), message);
    }
}

fn check_options(hook: Node<'_>, sink: &mut Sink<'_>) {
    let Some(command) = hook.get("command") else { return };
    if let Some(option) = command.text().and_then(|line| pattern!(r"(?-i:\$\{user_config)\.(\w+)\}").captures(line)) {
        let message = format!(
            "Claude Code does not run a hook that has {} in a line for the shell. Write {}.",
            code(&option[0]),
            code(format!("\"$CLAUDE_PLUGIN_OPTION_{}\"", option[1].to_uppercase()))
        );
        sink.report(command.span(), message).severity(Severity::Error);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{expect, said, with_group};

    #[test]
    fn each_variable_of_a_header_is_listed_and_none_is_named() {
        let listing = |names: &str| {
            let fields = format!(r#""headers": {{"A": "$PIN:${{PUK}}"}}, "allowedEnvVars": [{names}]"#);
            with_group("Stop", &format!(r#""hooks": [{{"type": "http", "url": "https://a.example", {fields}}}]"#))
        };
        expect(&CHECK, &listing(r#""PIN""#), "left empty");
        assert!(!said(&CHECK, &listing("")).contains("PIN"));
        expect(&CHECK, &listing(r#""PIN", "PUK""#), "");
    }

    #[test]
    fn an_option_of_a_plugin_is_not_put_into_a_line() {
        let plugin = |fields: &str| {
            let hooks = format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{{"type": "command", {fields}}}]}}]}}}}"#);
            format!("//- .claude-plugin/plugin.json\n{{}}\n//- hooks/hooks.json\n{hooks}\n")
        };
        expect(&CHECK, &plugin(r#""command": "a ${user_config.api_key}""#), "$CLAUDE_PLUGIN_OPTION_API_KEY");
        expect(&CHECK, &plugin(r#""command": "a", "args": ["${user_config.api_key}"]"#), "");
    }
}
