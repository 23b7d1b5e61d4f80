//! Which rows and columns of an `.xlsx` sheet are hidden. calamine does not say.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::grid::Unseen;
use crate::base::error::Result;
use crate::formats::import::archive::Archive;
use crate::formats::import::xml;

/// The part of the file that each sheet is in, by the sheet's name.
pub fn parts(archive: &mut Archive) -> Result<BTreeMap<String, String>> {
    let mut text_of = |name: &str| {
        archive.find(|part| part.ends_with(name)).map(|part| archive.text(&part)).transpose()
    };
    let Some((workbook, links)) = text_of("workbook.xml")?.zip(text_of("workbook.xml.rels")?)
    else {
        return Ok(BTreeMap::new());
    };
    let (workbook, links) = (xml::parse(&workbook)?, xml::parse(&links)?);
    let links = xml::descendants(links.root(), "Relationship");
    let targets = BTreeMap::from_iter(
        links.filter_map(|link| xml::attribute(link, "Id").zip(xml::attribute(link, "Target"))),
    );
    let part = |sheet: Node| {
        let target =
            targets.get(xml::attribute(sheet, "id")?)?.trim_start_matches('/').to_lowercase();
        Some((xml::attribute(sheet, "name")?.into(), archive.find(|part| part.ends_with(&target))?))
    };
    Ok(xml::descendants(workbook.root(), "sheet").filter_map(part).collect())
}

pub fn note(sheet: &str, unseen: &mut Unseen) -> Result<()> {
    if !["hidden=\"1", "hidden=\"t", "hidden='1", "hidden='t"]
        .iter()
        .any(|mark| sheet.contains(mark))
    {
        return Ok(());
    }
    let document = xml::parse(sheet)?;
    let is_hidden = |node: Node| matches!(xml::attribute(node, "hidden"), Some("1" | "true"));
    let place = |node: Node, name| xml::attribute(node, name)?.parse::<u32>().ok()?.checked_sub(1);
    let mut next = 0;
    for row in xml::descendants(document.root(), "row") {
        let number = place(row, "r").unwrap_or(next);
        unseen.rows.extend(is_hidden(row).then_some(number..=number));
        next = number.saturating_add(1);
    }
    let columns = xml::descendants(document.root(), "col").filter(|columns| is_hidden(*columns));
    let columns =
        columns.filter_map(|columns| Some(place(columns, "min")?..=place(columns, "max")?));
    unseen.columns.extend(columns.filter(|columns| !columns.is_empty()));
    Ok(())
}
