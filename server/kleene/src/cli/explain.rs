//! `kleene explain`.

use anyhow::{Error, Result};
use kleene_analysis::page::Page;
use kleene_analysis::settings::check_selector;
use kleene_analysis::{Check, checks};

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
