//! What a workspace holds: paths and where they lead, roots, plugins, hosts and settings. This crate knows no check.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

pub mod anchors;
pub mod data;
pub mod directives;
pub mod files_by_name;
pub mod hosts;
pub mod ignored;
pub mod manifests;
pub mod paths;
pub mod phrases;
pub mod plugin;
pub mod resolve;
pub mod root;
pub mod secrets;
pub mod settings;
pub mod skills;
pub mod standing;
