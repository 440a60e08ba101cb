//! A family's own account of one subject, as a report or a graph.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::Value;

use crate::db::Snapshot;
use crate::family::{FAMILIES, Family};
use crate::page::{Page, printable};

pub struct Report {
    pub passed: bool,
    /// For people.
    pub page: Page,
    /// For programs.
    pub data: Value,
}

/// Something that has a report, such as one mapping.
pub struct Subject {
    family: &'static dyn Family,
    pub path: PathBuf,
}

impl Subject {
    pub fn family(&self) -> &'static str {
        self.family.name()
    }

    pub fn report(&self, snapshot: &Snapshot) -> Result<Report, String> {
        self.family.report(snapshot, &self.path)
    }

    pub fn graph(&self, snapshot: &Snapshot) -> Result<Graph, String> {
        self.family.graph(snapshot, &self.path)
    }
}

impl Snapshot {
    /// The subjects that some files belong to, each once.
    pub fn subjects(&self, files: &[PathBuf]) -> Vec<Subject> {
        let of_family = |&family: &&'static dyn Family| {
            let mut paths: Vec<PathBuf> = files.iter().filter_map(|file| family.subject(self, file)).collect();
            paths.sort();
            paths.dedup();
            paths.into_iter().map(move |path| Subject { family, path })
        };
        FAMILIES.iter().flat_map(of_family).collect()
    }
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<(String, Shape, Tone)>,
    edges: Vec<(usize, usize, String, Tone)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Box,
    Round,
    Hexagon,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    /// Drawn dashed.
    Weak,
    /// Drawn in red.
    Fault,
}

impl Graph {
    pub(crate) fn node(&mut self, label: impl Into<String>, shape: Shape, tone: Tone) -> usize {
        self.nodes.push((label.into(), shape, tone));
        self.nodes.len() - 1
    }

    pub(crate) fn edge(&mut self, from: usize, to: usize, label: impl Into<String>, tone: Tone) {
        self.edges.push((from, to, label.into(), tone));
    }

    pub fn to_mermaid(&self) -> String {
        // Mermaid reads HTML and Markdown inside quotes, so all but harmless characters become entities.
        let escape = |label: &str| -> String {
            let entity = |c: char| {
                if c.is_alphanumeric() || " _-.,/=()?".contains(c) { c.to_string() } else { format!("#{};", c as u32) }
            };
            printable(label).chars().map(entity).collect()
        };
        let mut out = String::from("flowchart LR\n");
        for (id, (label, shape, tone)) in self.nodes.iter().enumerate() {
            let (open, close) = match shape {
                Shape::Box => ("[", "]"),
                Shape::Round => ("([", "])"),
                Shape::Hexagon => ("{{", "}}"),
            };
            let class = match tone {
                Tone::Plain => "",
                Tone::Weak => ":::weak",
                Tone::Fault => ":::fault",
            };
            _ = writeln!(
                out,
                "  n{id}{open}\"{}\"{close}{class}",
                if label.is_empty() { " ".to_owned() } else { escape(label) }
            );
        }
        for (from, to, label, tone) in &self.edges {
            let arrow = if *tone == Tone::Plain { "-->" } else { "-.->" };
            let label = if label.is_empty() { String::new() } else { format!("|\"{}\"|", escape(label)) };
            _ = writeln!(out, "  n{from} {arrow}{label} n{to}");
        }
        out + "  classDef weak stroke-dasharray: 4 4\n  classDef fault stroke:#d32f2f,stroke-width:2px\n"
    }

    pub fn to_dot(&self) -> String {
        let attributes = |label: &str, tone: Tone| {
            let style = match tone {
                Tone::Plain => "",
                Tone::Weak => ", style=dashed",
                Tone::Fault => ", color=red",
            };
            format!(
                "label=\"{}\"{style}",
                printable(label).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
            )
        };
        let mut out = String::from("digraph {\n  rankdir=LR;\n");
        for (id, (label, shape, tone)) in self.nodes.iter().enumerate() {
            let shape = match shape {
                Shape::Box => "box",
                Shape::Round => "ellipse",
                Shape::Hexagon => "hexagon",
            };
            _ = writeln!(out, "  n{id} [shape={shape}, {}];", attributes(label, *tone));
        }
        for (from, to, label, tone) in &self.edges {
            _ = writeln!(out, "  n{from} -> n{to} [{}];", attributes(label, *tone));
        }
        out + "}\n"
    }
}
