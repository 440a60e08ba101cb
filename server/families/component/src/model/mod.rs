//! What is read from the files.

pub(crate) mod component;
pub(crate) mod draft7;
pub(crate) mod file;
pub(crate) mod idle;
pub(crate) mod limits;
pub(crate) mod links;
pub(crate) mod manifest_faults;
pub(crate) mod permissions;
pub(crate) mod place;
pub(crate) mod plugin_paths;
pub(crate) mod purpose;
pub(crate) mod references;
pub(crate) mod registry;
pub(crate) mod script;
pub(crate) mod toml_file;
