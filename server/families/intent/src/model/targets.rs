//! What each action names, and which skills it leads to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kleene_db::{Query, Snapshot};
use kleene_project::plugin::{Plugin, SkillFacts, plugin_of};
use kleene_project::settings::Settings;
use kleene_syntax::wording::nearest;
use kleene_syntax::words::fold;
use rustc_hash::FxHashMap;

use super::workflow::{Rest, Workflow, workflow_beside};
use super::{Mapping, RuleId, TableAction};
use crate::routing::Routing;

const BUILT_INS: &[&str] =
    &["show_help", "show_menu", "delegate_fallback", "show_main_menu", "show_full_help", "show_flag_help"];
const BUILT_IN_PATTERN: &str = "show_skill_help_*";
pub(crate) const DELEGATE: &str = "delegate_";

pub(crate) type SkillId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetKind {
    Table,
    Skill,
    WorkflowNode,
    BuiltIn,
    /// Only a value that the workflow compares the matched action with.
    Branch,
    Missing,
}

pub(crate) struct Target {
    pub(crate) kind: TargetKind,
    /// The skills that it covers.
    pub(crate) skills: Vec<SkillId>,
}

#[derive(Default)]
pub(crate) struct Targets {
    pub(crate) plugin: Option<Plugin>,
    /// A file that does not parse, and so may hold what an action names.
    pub(crate) unreadable: Option<PathBuf>,
    pub(crate) workflow: Arc<Workflow>,
    pub(crate) built_ins: Vec<String>,
    skill_ids: FxHashMap<String, SkillId>,
    /// The skills that each entry of `actions:` invokes.
    table: FxHashMap<String, Vec<String>>,
    by_action: FxHashMap<String, Target>,
    /// For each skill, the rules whose action covers it.
    rules_by_skill: Vec<Vec<RuleId>>,
    /// For each folded phrase, the skills that quote it.
    claimants: OnceLock<FxHashMap<String, Vec<SkillId>>>,
}

impl Query for Targets {
    fn compute(snapshot: &Snapshot, path: &Path) -> Targets {
        Routing::of(snapshot, path).map(|routing| Targets::new(snapshot, &routing.mapping)).unwrap_or_default()
    }
}

impl Targets {
    /// The mapping need not be the one in the snapshot: a fix may have edited it.
    pub(crate) fn new(snapshot: &Snapshot, mapping: &Mapping) -> Targets {
        let mut targets = Targets::around(snapshot, &mapping.path);
        let invoked = |entry: &TableAction| entry.skills.iter().map(|skill| skill.text.clone()).collect();
        targets.table = mapping.table.iter().map(|entry| (entry.name.text.clone(), invoked(entry))).collect();
        let actions = mapping.outcomes.iter().map(|outcome| &outcome.action).chain(&mapping.names_in_malformed_rules);
        targets.by_action = actions.map(|action| (action.clone(), targets.resolve(action))).collect();
        let mut rules_by_skill = vec![Vec::new(); targets.skills().len()];
        for (id, rule) in mapping.rules.iter().enumerate() {
            targets.of(&rule.action.text).skills.iter().for_each(|&skill| rules_by_skill[skill].push(id));
        }
        Targets { rules_by_skill, ..targets }
    }

    /// What the actions of a mapping could name, whether or not it parses.
    pub(crate) fn around(snapshot: &Snapshot, path: &Path) -> Targets {
        let workflow_path = workflow_beside(snapshot, path);
        let workflow: Arc<Workflow> = workflow_path.as_ref().map(|file| snapshot.get(file)).unwrap_or_default();
        let plugin = plugin_of(snapshot, path);
        let extra = Settings::of(snapshot, path).options.builtin_actions.clone().unwrap_or_default();
        let mut targets = Targets {
            unreadable: workflow_path
                .filter(|_| workflow.is_unreadable)
                .or_else(|| plugin.as_ref()?.unreadable.clone()),
            built_ins: BUILT_INS.iter().chain(&[BUILT_IN_PATTERN]).map(|&name| name.to_owned()).chain(extra).collect(),
            plugin,
            workflow,
            ..Targets::default()
        };
        // A name beats another skill's folder.
        let skills = targets.skills().iter().enumerate();
        let folders = skills.clone().map(|(id, skill)| (skill.folder_name().to_owned(), id));
        targets.skill_ids = folders.chain(skills.map(|(id, skill)| (skill.name.clone(), id))).collect();
        targets
    }

    pub(crate) fn skills(&self) -> &[Arc<SkillFacts>] {
        self.plugin.as_ref().map_or(&[], |plugin| &plugin.skills)
    }

    /// Whether all that an action could name is known, so that a name which is not among it is a fault.
    pub(crate) fn is_certain(&self) -> bool {
        self.plugin.is_some() && self.unreadable.is_none()
    }

    /// The skill with this name or folder, perhaps after a plugin's prefix.
    pub(crate) fn skill_named(&self, name: &str) -> Option<SkillId> {
        self.skill_ids.get(name).or_else(|| self.skill_ids.get(name.rsplit_once(':')?.1)).copied()
    }

    /// What an action of this mapping names.
    pub(crate) fn of(&self, action: &str) -> &Target {
        static MISSING: Target = Target { kind: TargetKind::Missing, skills: Vec::new() };
        self.by_action.get(action).unwrap_or(&MISSING)
    }

    pub(crate) fn rules_for(&self, skill: SkillId) -> &[RuleId] {
        &self.rules_by_skill[skill]
    }

    /// Another skill that quotes a phrase.
    pub(crate) fn other_claimant(&self, skill: SkillId, phrase: &str) -> Option<SkillId> {
        let claimants = self.claimants.get_or_init(|| {
            let mut claimants: FxHashMap<String, Vec<SkillId>> = FxHashMap::default();
            for (id, facts) in self.skills().iter().enumerate() {
                facts.triggers.iter().for_each(|phrase| claimants.entry(fold(&phrase.text)).or_default().push(id));
            }
            claimants
        });
        claimants.get(&fold(phrase))?.iter().copied().find(|&other| other != skill)
    }

    /// The skills that certainly have no rule.
    pub(crate) fn uncovered(&self, mapping: &Mapping) -> Vec<SkillId> {
        let is_named =
            |skill: &SkillId| mapping.names_in_malformed_rules.iter().any(|name| self.of(name).skills.contains(skill));
        (0..self.skills().len())
            .filter(|skill| self.is_certain() && self.rules_for(*skill).is_empty() && !is_named(skill))
            .collect()
    }

    /// False only if the workflow dispatches by comparisons alone, and would not carry this action out.
    pub(crate) fn is_dispatched(&self, action: &str) -> bool {
        let dispatch = &self.workflow.dispatch;
        dispatch.branch(action).is_some() || dispatch.rest.as_ref().is_none_or(|rest| self.serves(rest, action))
    }

    /// A fallback's action needs none, since the last else-branch is the workflow's own fallback.
    pub(crate) fn lacks_branch(&self, mapping: &Mapping, action: &str) -> bool {
        let catch_alls = mapping.catch_alls().map(|rule| &mapping.rules[rule].action);
        let mut fallbacks = catch_alls.chain(mapping.fallback.iter().map(|fallback| &fallback.action));
        !self.is_dispatched(action) && fallbacks.all(|fallback| fallback.text != action)
    }

    /// Whether the last else-branch does what an action asks for.
    fn serves(&self, rest: &Rest, action: &str) -> bool {
        let target = self.resolve(action);
        let passes = |word: &str| rest.values.iter().any(|value| value.contains(word) && self.workflow.has(value));
        let invokes = |skill: &SkillId| rest.values.iter().any(|value| self.skill_named(value) == Some(*skill));
        rest.values.contains(action)
            || match target.kind {
                TargetKind::BuiltIn if action.contains("help") => passes("help"),
                TargetKind::BuiltIn if BUILT_INS.contains(&action) => rest.asks_user || passes("menu"),
                _ => !target.skills.is_empty() && target.skills.iter().all(invokes),
            }
    }

    /// An action that is dispatched and leads to this skill alone: its name, or else one of the workflow's branches.
    pub(crate) fn action_for(&self, skill: SkillId) -> Option<&str> {
        let name = Some(self.skills()[skill].name.as_str()).filter(|name| self.is_dispatched(name));
        name.or_else(|| self.workflow.dispatch.actions().find(|action| self.resolve(action).skills == [skill]))
    }

    /// The action that shows the menu: one of the workflow's branches if it dispatches by them, or else the built-in.
    pub(crate) fn menu(&self) -> Option<&str> {
        let dispatch = &self.workflow.dispatch;
        let branch = dispatch.rest.as_ref().and_then(|_| dispatch.actions().find(|action| action.contains("menu")));
        branch.or(Some("show_menu").filter(|action| self.is_dispatched(action)))
    }

    fn resolve(&self, action: &str) -> Target {
        let covering = |kind: TargetKind, names: Vec<&str>| {
            let mut skills: Vec<SkillId> = names.into_iter().filter_map(|name| self.skill_named(name)).collect();
            skills.sort_unstable();
            skills.dedup();
            Target { kind, skills }
        };
        let skill =
            |name: &str| self.skill_named(name).map(|skill| Target { kind: TargetKind::Skill, skills: vec![skill] });
        let matches = |built_in: &String| {
            built_in.strip_suffix('*').map_or(built_in == action, |prefix| action.starts_with(prefix))
        };
        let built_in = || Target { kind: TargetKind::BuiltIn, skills: Vec::new() };
        (self.table.get(action).map(|skills| covering(TargetKind::Table, skills.iter().map(String::as_str).collect())))
            .or_else(|| skill(action))
            .or_else(|| self.workflow.values_from(action).map(|values| covering(TargetKind::WorkflowNode, values)))
            .or_else(|| skill(action.strip_prefix(DELEGATE)?))
            .or_else(|| self.built_ins.iter().any(matches).then(built_in))
            .or_else(|| self.workflow.values_from_branch(action).map(|values| covering(TargetKind::Branch, values)))
            .unwrap_or(Target { kind: TargetKind::Missing, skills: Vec::new() })
    }

    /// The skill that a name is a slip or a short form for.
    pub(crate) fn nearest_skill(&self, name: &str) -> Option<&str> {
        let names = || self.skills().iter().map(|skill| skill.name.as_str());
        let ending = format!("-{}", name.replace('_', "-"));
        names()
            .filter(|skill| skill.ends_with(&ending))
            .min_by_key(|skill| skill.len())
            .or_else(|| nearest(name, names()))
    }

    /// The action that one which names nothing was probably meant to be. It may have no branch.
    pub(crate) fn nearest_action<'a>(&'a self, mapping: &'a Mapping, action: &str) -> Option<&'a str> {
        let table = mapping.table.iter().map(|entry| entry.name.text.as_str());
        let built_ins = self.built_ins.iter().map(String::as_str).filter(|name| !name.ends_with('*'));
        let skills = self.skills().iter().map(|skill| skill.name.as_str());
        nearest(
            action,
            self.workflow.dispatch.actions().chain(table).chain(skills).chain(self.workflow.names()).chain(built_ins),
        )
        .or_else(|| self.nearest_skill(action.strip_prefix(DELEGATE).unwrap_or(action)))
    }
}
