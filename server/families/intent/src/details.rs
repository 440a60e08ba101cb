//! What a finding about routing tells the report and the editor.

use serde::Serialize;

/// A request that shows the fault.
#[derive(Serialize)]
pub(crate) struct Witness {
    pub(crate) witness: String,
}

impl Witness {
    pub(crate) fn new(request: impl Into<String>) -> Witness {
        Witness { witness: request.into() }
    }
}

/// The names of the rules involved.
#[derive(Serialize)]
pub(crate) struct Rules {
    pub(crate) rules: Vec<String>,
}

impl Rules {
    pub(crate) fn new(names: Vec<&str>) -> Rules {
        Rules { rules: names.into_iter().map(str::to_owned).collect() }
    }
}
