//! Putting two sets of changes to one record together, field by field.

use itertools::Itertools;
use serde_json::Value;

use crate::base::error::{Result, error};
use crate::model::{Id, Record, Schema};

pub struct Merged {
    pub record: Option<Record>,
    /// Both changed the same field, and the second has had its way.
    pub is_disputed: bool,
}

/// A record with what `first` and `second` have each changed of `base`. `None` is no record.
pub fn merge(
    id: Id,
    base: Option<&Record>,
    first: Option<&Record>,
    second: Option<&Record>,
    schema: &Schema,
) -> Result<Merged> {
    if first == base || second == base {
        let record = if first == base { second } else { first };
        return Ok(Merged { record: record.cloned(), is_disputed: false });
    }
    let mut is_disputed = false;
    let mut merged = || {
        let json = |record| serde_json::from_str::<Value>(Schema::write(record).get());
        let (base, first, second) = (json(base)?, json(first)?, json(second)?);
        let merged = merge_values([&base, &first, &second].map(Some), &mut is_disputed);
        schema.read(id, &merged.unwrap_or_default().to_string())
    };
    let record = merged().map_err(|fault| error!("{fault}"))?;
    Ok(Merged { record, is_disputed })
}

/// `None` is a field that is left out.
fn merge_values(versions: [Option<&Value>; 3], is_disputed: &mut bool) -> Option<Value> {
    match versions {
        [base, first, second] if first == base => second.cloned(),
        [base, first, second] if second == base => first.cloned(),
        [Some(base), Some(Value::Object(first)), Some(Value::Object(second))] => {
            let field = |key: &String| {
                let versions = [base.get(key), first.get(key), second.get(key)];
                Some((key.clone(), merge_values(versions, is_disputed)?))
            };
            Some(second.keys().chain(first.keys()).unique().filter_map(field).collect())
        }
        [.., second] => {
            *is_disputed = true;
            second.cloned()
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_has_its_way_with_the_fields_that_it_alone_changed() {
        let base = json!({"men": 48, "hill": true, "el": 9});
        let merged = |first: Value, second: Value| {
            let mut is_disputed = false;
            (merge_values([&base, &first, &second].map(Some), &mut is_disputed), is_disputed)
        };
        let off_the_hill = json!({"men": 48, "el": 9, "posted": true});
        assert_eq!(
            merged(off_the_hill, json!({"men": 40, "hill": true, "el": 9})),
            (Some(json!({"men": 40, "el": 9, "posted": true})), false)
        );
        assert_eq!(
            merged(json!({"men": 44}), json!({"men": 40})),
            (Some(json!({"men": 40})), true)
        );
    }
}
