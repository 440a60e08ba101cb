//! Progress while a workspace loads.

use serde_json::json;

use crate::client::Client;
use crate::project::{Project, skill};

#[test]
fn a_large_workspace_shows_progress_from_begin_to_end() {
    let project = Project::empty();
    (0..600).for_each(|n| project.write(&format!("skills/s{n}/SKILL.md"), skill(&format!("n{n}"))));
    for whole in [true, false] {
        let changes = json!({"capabilities": {"window": {"workDoneProgress": true}}, "initializationOptions": {"diagnostics": {"workspace": whole}}});
        let mut client = Client::start_with(&project, changes);
        client.wait_for(|message| message["params"]["value"]["kind"] == "end");
        let token =
            client.wait_for(|message| message["method"] == "window/workDoneProgress/create")["params"]["token"].take();
        let steps: Vec<_> =
            client.log.iter().filter(|it| it["method"] == "$/progress").map(|it| &it["params"]).collect();
        assert!(steps.iter().all(|step| step["token"] == token) && steps[0]["value"]["kind"] == "begin");
        assert!(
            steps.iter().filter_map(|step| step["value"]["percentage"].as_u64()).is_sorted()
                && (!whole || steps.len() > 5)
        );
    }
}
