//! `kleene explain`.

use anyhow::{Error, Result};
use kleene_analysis::checks;
use kleene_analysis::selectors::check_selector;
use kleene_lint::Check;
use kleene_lint::page::Page;

use super::print;

pub(super) fn run(selector: Option<&str>) -> Result<bool> {
    let wanted: Vec<&Check> = checks()
        .filter(|check| selector.is_none_or(|selector| check.matches(selector) || check.name() == selector))
        .collect();
    match wanted[..] {
        [] => check_selector(selector.unwrap_or_default(), Default::default())
            .map_err(|problem| Error::msg(problem.message))?,
        [check] => print(&check.page())?,
        _ => {
            let rows = wanted.iter().map(|check| vec![check.code.to_owned(), check.level(), check.summary()]);
            print(&Page::default().table(&["code", "severity", "finds"], rows).to_text())?;
        }
    }
    Ok(true)
}
