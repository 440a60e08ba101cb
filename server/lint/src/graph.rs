//! A subject as nodes and arrows, for Mermaid or Graphviz.

use std::fmt::Write;

use crate::page::printable;

#[derive(Default)]
pub struct Graph {
    nodes: Vec<(String, NodeShape, Tone)>,
    edges: Vec<(usize, usize, String, Tone)>,
}

#[derive(Clone, Copy)]
pub enum NodeShape {
    Box,
    Round,
    Hexagon,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    /// Drawn dashed.
    Weak,
    /// Drawn in red.
    Fault,
}

impl Graph {
    pub fn node(&mut self, label: impl Into<String>, shape: NodeShape, tone: Tone) -> usize {
        self.nodes.push((label.into(), shape, tone));
        self.nodes.len() - 1
    }

    pub fn edge(&mut self, from: usize, to: usize, label: impl Into<String>, tone: Tone) {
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
                NodeShape::Box => ("[", "]"),
                NodeShape::Round => ("([", "])"),
                NodeShape::Hexagon => ("{{", "}}"),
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
                NodeShape::Box => "box",
                NodeShape::Round => "ellipse",
                NodeShape::Hexagon => "hexagon",
            };
            _ = writeln!(out, "  n{id} [shape={shape}, {}];", attributes(label, *tone));
        }
        for (from, to, label, tone) in &self.edges {
            _ = writeln!(out, "  n{from} -> n{to} [{}];", attributes(label, *tone));
        }
        out + "}\n"
    }
}
