//! XML and JSON, read alike.

use serde_json::Value;

use crate::base::text::tidy;
use crate::formats::import::xml;

/// An element of XML, or an object of JSON.
pub trait Source: Copy {
    /// Empty if there is none.
    fn attribute(self, name: &str) -> String;

    /// The text inside it.
    fn content(self) -> String;

    /// The members of one of its lists, such as `costs`.
    fn items(self, list: &str) -> Vec<Self>;
}

impl Source for roxmltree::Node<'_, '_> {
    fn attribute(self, name: &str) -> String {
        // A player's notes are an element of their own.
        let element = || xml::children(self, name).next()?.text();
        tidy(xml::attribute(self, name).or_else(element).unwrap_or_default())
    }

    fn content(self) -> String {
        tidy(self.text().unwrap_or_default())
    }

    fn items(self, list: &str) -> Vec<Self> {
        let items = xml::children(self, list).flat_map(|list| list.children());
        items.filter(Self::is_element).collect()
    }
}

impl Source for &Value {
    fn attribute(self, name: &str) -> String {
        match &self[name] {
            Value::Null => String::new(),
            Value::String(text) => tidy(text),
            other => tidy(&other.to_string()),
        }
    }

    fn content(self) -> String {
        self.attribute("$text")
    }

    fn items(self, list: &str) -> Vec<Self> {
        self[list].as_array().into_iter().flatten().collect()
    }
}
