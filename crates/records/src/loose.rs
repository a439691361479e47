//! Values in the types that other programs give them. pandas, for one, turns a column that has
//! gaps into floats: 7.0 for 7, and 1.0 for true.

use std::collections::BTreeMap;
use std::fmt;

use compact_str::ToCompactString;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Name;

/// Above this, a float has lost digits of the whole number that it was.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// An id or a name, from a string or a number. Null is the empty one.
pub struct LooseName(pub Name);

impl<'de> Deserialize<'de> for LooseName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameVisitor).map(Self)
    }
}

struct NameVisitor;

impl Visitor<'_> for NameVisitor {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string or a number")
    }

    fn visit_str<E>(self, name: &str) -> Result<Name, E> {
        Ok(Name::new(name))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Name, E> {
        Ok(number.to_compact_string())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Name, E> {
        Ok(number.to_compact_string())
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Name, E> {
        match number.abs() <= EXACT_FLOATS {
            true => Ok(number.to_string().into()),
            false => Err(E::custom(format!("{number:e} has lost digits (write it as a string)"))),
        }
    }

    fn visit_unit<E>(self) -> Result<Name, E> {
        Ok(Name::default())
    }
}

pub fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(LooseName::deserialize(deserializer)?.0.into())
}

pub fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Name, Name>, D::Error> {
    let names = BTreeMap::<Name, LooseName>::deserialize(deserializer)?;
    Ok(names.into_iter().map(|(key, LooseName(name))| (key, name)).collect())
}

pub fn whole_number(value: &Value) -> Option<u32> {
    value.as_f64().filter(|&n| f64::from(n as u32) == n).map(|n| n as u32)
}

pub fn page<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    let whole = |value| {
        whole_number(&value).ok_or_else(|| D::Error::custom(format!("{value} is no whole number")))
    };
    Option::<Value>::deserialize(deserializer)?.map(whole).transpose()
}

pub fn offset<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    Ok(page(deserializer)?.ok_or_else(|| D::Error::custom("null is no offset"))? as usize)
}

/// A label or a prediction. One that has been through a CSV file is a string.
pub fn verdict<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    match value.to_string().trim_matches('"').to_lowercase().as_str() {
        "null" | "" => Ok(None),
        "true" | "1" | "1.0" => Ok(Some(true)),
        "false" | "0" | "0.0" => Ok(Some(false)),
        _ => Err(D::Error::custom(format!("must be true or false, not {value}"))),
    }
}
