//! XML read by local names, since programs differ in their prefixes and namespaces.

use roxmltree::{Document, Node, ParsingOptions};

use super::archive::unreadable;
use crate::base::error::{Result, error};
use crate::base::limits;

/// A cell of a workbook is an element, a paragraph and its text.
const MOST_NODES: u32 = (3 * limits::WORKBOOK_CELLS + 10 * limits::SHEET_ROWS) as u32;

pub fn parse(text: &str) -> Result<Document<'_>> {
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|fault| match fault {
        roxmltree::Error::NodesLimitReached => {
            error!("it has more than the limit of {MOST_NODES} parts")
                .hint("save only what is wanted")
        }
        other => unreadable(other),
    })
}

pub fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.name() == name).map(|it| it.value())
}

pub fn children<'a, 'i>(node: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| is(*child, name))
}

pub fn descendants<'a, 'i>(node: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.descendants().filter(move |child| is(*child, name))
}
