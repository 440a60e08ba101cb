use kleene_lint::check;
use kleene_project::settings::Rubric;

use crate::model::outline::{Statement, blocks, is_comment, weighed};
use crate::model::pack::Pack;
use crate::model::shapes::installs;
use crate::model::topic::Topic;
use crate::model::verdict::{Evidence, Verdict};
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack has no complete code example.
    ///
    /// Signatures alone do not show how the calls fit together.
    ///
    /// A block of code needs two lines that are no comments or signatures, and must call something particular. It is an
    /// example if it is called one, or if it calls what the pack documents. Any other such block is unsure.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Example
    /// ~~~js
    /// const lru = createLru(100)
    /// lru.put('a', 1)
    /// ~~~
    /// ```
    code: "quality/example",
    severity: Warning,
    reads: Pack,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Completeness, 10, "A complete example"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Example,
    severity: MAJOR,
    fault: "There is no complete code example",
    remedy: "Add one that runs as it stands",
    may: "start a complete example",
    heading: "Working Example",
    skeleton: "```\n[code that runs]\n```",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let fences = blocks(&pack.outline.statements).filter(|block| block[0].is_code());
    Assessment::by_best(pack.outline, &WANTED, fences.map(|fence| judge(pack, fence)))
}

fn judge(pack: &Pack<'_>, fence: &[Statement]) -> Evidence {
    let is_signature = |it: &Statement| {
        let place = pack.apis.binary_search_by_key(&it.span, |api| api.line.span);
        place.is_ok_and(|place| !pack.apis[place].is_passing)
    };
    let lines: Vec<&Statement> =
        fence.iter().filter(|it| !is_comment(&it.text) && !is_signature(it) && !it.commands().any(installs)).collect();
    let is_called_so = fence[0].is_under(Topic::Example);
    let runs = |it: &&Statement| it.text.contains(['(', '<']) || it.commands().next().is_some();
    let names_an_api = |it: &&Statement| {
        let mut names = pack.apis.iter().take(MOST_APIS).filter_map(|api| api.path.rsplit(['.', ' ']).next());
        names.any(|name| it.text.contains(name))
    };
    let is_only_signatures = lines.len() < fence.iter().filter(|it| is_signature(it)).count();
    let shape = match lines.len() {
        0 | 1 => Verdict::Unmet,
        _ if is_only_signatures || (!lines.iter().any(runs) && lines.len() < LEAST_WITHOUT_CALLS) => Verdict::Unmet,
        _ if is_called_so => Verdict::Met,
        2 if fence[0].is_under(Topic::Setup) => Verdict::Unmet,
        _ => Verdict::sure_if(lines.len() > 2 && lines.iter().any(names_an_api)),
    };
    weighed(3, lines).at_most(shape)
}

/// Configuration calls nothing, and is complete only at some length.
const LEAST_WITHOUT_CALLS: usize = 5;
/// An example uses the first.
const MOST_APIS: usize = 50;

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

    #[test]
    fn comments_are_no_code() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
## Example
#<^^^^^^^^ warning: no complete code example
```js
// Make a cache
const lru = createLru(100)
```
",
        );
    }

    #[test]
    fn a_complete_program_needs_no_heading() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n",
            &[
                (
                    Met,
                    "`Image.open(fp: str) -> Image`\n```py\nfrom PIL import Image\nim = Image.open(photo)\nim.thumbnail(size)\n```",
                ),
                (Unsure, "```py\nim = load(photo)\nim.shrink(size)\nim.flip()\n```"),
                (Unsure, "## Try it\n```sh\ncurl $HOST/send -d channel=sms\ncurl $HOST/check -d digits=1234\n```"),
                (Unmet, "## Example\n```js\nconst result = doTheWork();\nhandleAppropriately(result);\n```"),
            ],
        );
    }
}
