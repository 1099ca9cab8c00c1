//! Serde helpers: lists of numbers whose length is checked, lists of names, and values that are written as text.

use std::fmt;
use std::ops::Deref;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    /// Returns the list as an array of full length, with `with` in the missing places.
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

/// A list of names or patterns. A list with one entry is serialised as a plain string.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Names(pub Vec<String>);

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => only.serialize(serializer),
            all => all.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrList;

        impl<'de> Visitor<'de> for OneOrList {
            type Value = Vec<String>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name in quotes, or a list of them")
            }

            fn visit_str<E>(self, name: &str) -> Result<Vec<String>, E> {
                Ok(vec![name.into()])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<String>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        deserializer.deserialize_any(OneOrList).map(Self)
    }
}

/// Serde's `with` module for an optional value that is stored as text, through `Display` and `FromStr`.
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
