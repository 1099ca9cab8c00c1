//! Rules for single values.

use std::fmt::Display;
use std::ops::{Deref, RangeInclusive};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::Violation;

const MAX_NAME_CHARS: usize = 64;

/// NaN is in no range.
pub(crate) fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<(), Violation> {
    if range.contains(&value) {
        return Ok(());
    }
    let help = format!("use a value from {} to {}", range.start(), range.end());
    // A float such as 1e300 prints as hundreds of digits.
    let shown = Some(value.to_string()).filter(|text| text.len() <= 24).unwrap_or("out of all range".into());
    Err(Violation::new(key, format!("`{key}` is {shown}"), help))
}

pub(crate) fn each_within<T: PartialOrd + Display + Copy>(
    key: &str,
    values: &[T],
    range: RangeInclusive<T>,
) -> Result<(), Violation> {
    values.iter().enumerate().try_for_each(|(index, value)| within(&format!("{key}.{index}"), *value, range.clone()))
}

pub(crate) fn at_most(key: &str, count: usize, limit: usize) -> Result<(), Violation> {
    if count <= limit {
        return Ok(());
    }
    Err(Violation::new(key, format!("`{key}` has {count} entries"), format!("use at most {limit}")))
}

/// Names become cells of tables, so they are one line with no space round it.
pub(crate) fn usable_name(key: &str, name: &str) -> Result<(), Violation> {
    let length = name.chars().count();
    if (1..=MAX_NAME_CHARS).contains(&length) && name.trim() == name && !name.contains(char::is_control) {
        return Ok(());
    }
    let help = format!("use 1 to {MAX_NAME_CHARS} characters on one line, with no space at either end");
    Err(Violation::new(key, format!("`{key}` is not a usable name"), help))
}

/// A name that is as near to this text as a name may be.
pub fn usable_name_from(text: &str) -> String {
    let name: String = text.trim().chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
    Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("unnamed").into()
}

/// Reads a list of exactly `N` numbers. Serde's own arrays would drop any extra ones in silence.
pub(crate) fn exactly<'de, D: Deserializer<'de>, T: Deserialize<'de>, const N: usize>(
    deserializer: D,
) -> Result<[T; N], D::Error> {
    let list = Vec::<T>::deserialize(deserializer)?;
    list.try_into().map_err(|list: Vec<T>| D::Error::custom(format!("expected {N} numbers, found {}", list.len())))
}

/// A list of `LEAST` to `MOST` numbers.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Numbers<const LEAST: usize, const MOST: usize>(pub Vec<f64>);

impl<const LEAST: usize, const MOST: usize> Numbers<LEAST, MOST> {
    pub(crate) fn padded(&self, with: f64) -> [f64; MOST] {
        std::array::from_fn(|index| self.0.get(index).copied().unwrap_or(with))
    }
}

impl<const LEAST: usize, const MOST: usize> Deref for Numbers<LEAST, MOST> {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl<'de, const LEAST: usize, const MOST: usize> Deserialize<'de> for Numbers<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Vec::<f64>::deserialize(deserializer)?;
        if (LEAST..=MOST).contains(&list.len()) {
            return Ok(Self(list));
        }
        let expected = if LEAST == MOST { LEAST.to_string() } else { format!("{LEAST} or {MOST}") };
        Err(D::Error::custom(format!("expected {expected} numbers, found {}", list.len())))
    }
}

/// An optional value that is written as its text.
pub(crate) mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(value: &Option<impl Display>, serializer: S) -> Result<S::Ok, S::Error> {
        value.as_ref().map(ToString::to_string).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        deserializer: D,
    ) -> Result<Option<T>, D::Error> {
        Option::<String>::deserialize(deserializer)?.map(|text| text.parse().map_err(D::Error::custom)).transpose()
    }
}
