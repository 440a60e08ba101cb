use kleene_lint::{Sink, check, home_path};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};

check! {
    /// An agent or a command reaches a file by way of somebody's home folder.
    ///
    /// This is reported as it is for a skill: see `skill/home_path`.
    ///
    /// ```text bad
    /// //- .claude/commands/ship.md
    /// Run `sh /Users/ada/app/tools/tag.sh`.
    /// //- tools/tag.sh
    /// ```
    ///
    /// ```text good
    /// //- .claude/commands/ship.md
    /// Run `sh tools/tag.sh`.
    /// //- tools/tag.sh
    /// ```
    code: "component/home_path",
    severity: Info,
    reads: Component,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Low, mender: Mender::Agent },
    when: |component| component.hosts.is_some(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    home_path::report(component.snapshot, &component.file.path, sink);
}
