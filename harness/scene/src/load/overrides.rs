//! The `--set` option, which changes one key of a scene or a profile.

use std::fmt;
use std::str::FromStr;

use toml::Value;

use super::kind::Kind;
use crate::data::{fracture, profile};
use crate::error::InputError;
use crate::suggest::suggestion;

const PROFILE_PREFIX: &str = "profile";
/// No key of a scene is half as deep.
const MAX_KEY_PARTS: usize = 8;

/// One `--set KEY=VALUE`. A key that starts with `profile.` changes the profiles, any other the scenes.
#[derive(Debug, Clone)]
pub struct Override {
    text: String,
    kind: Kind,
    path: Vec<String>,
    value: Value,
}

impl FromStr for Override {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let refuse = |cause: &str, help: &str| InputError::new(format!("--set {text}"), cause, help);
        let example = "write KEY=VALUE, as in `fracture.pieces=100` or `profile.target_fps=60`";
        let (key, value) = text.split_once('=').ok_or_else(|| refuse("there is no `=`", example))?;
        let key = key.replace('[', ".").replace(']', "");
        let mut path: Vec<String> = key.split('.').map(|part| part.trim().to_owned()).collect();
        let value = value.trim();
        if path.iter().any(String::is_empty) || path.len() > MAX_KEY_PARTS || value.is_empty() {
            return Err(refuse("this is not a key and a value", example));
        }

        let kind = if path[0] == PROFILE_PREFIX && path.len() > 1 { Kind::Profile } else { Kind::Scene };
        if kind == Kind::Profile {
            path.remove(0);
        } else if path.len() > 1 && strsim::damerau_levenshtein(&path[0], PROFILE_PREFIX) <= 2 {
            return Err(refuse(&format!("unknown key `{}`", path[0]), &suggestion(&path[0], [PROFILE_PREFIX])));
        } else if profile::OWN_KEYS.contains(&path[0].as_str()) {
            return Err(refuse(
                "this is a profile's key",
                &format!("did you mean `{PROFILE_PREFIX}.{}`?", path.join(".")),
            ));
        }

        if kind == Kind::Scene && fracture::KEYS.contains(&path[0].as_str()) {
            return Err(refuse("this key is inside `[fracture]`", &format!("did you mean `fracture.{}`?", path[0])));
        }

        let value = match value.parse::<Value>() {
            Ok(value) => value,
            // Shells strip quotes, so a bare word is text.
            Err(_) if value.starts_with(char::is_alphabetic) => value.into(),
            Err(error) => {
                let help = "write a TOML value, such as 0.5, true, \"glass\" or [1, 2, 3]";
                return Err(refuse(&format!("`{value}` is not a value: {}", error.message()), help));
            }
        };
        Ok(Self { text: text.into(), kind, path, value })
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--set {}", self.text)
    }
}

impl Override {
    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it sets this key of a scene, or a table or a list that holds it.
    pub(crate) fn replaces(&self, key: &str) -> bool {
        self.kind == Kind::Scene && self.path.iter().eq(key.split('.').take(self.path.len()))
    }

    /// Writes the value into the tree, and returns its key with list entries by index.
    pub(crate) fn apply(&self, tree: &mut Value) -> Result<String, InputError> {
        let mut node = tree;
        let mut key = Vec::new();
        for part in &self.path {
            node = match node {
                Value::Table(table) => {
                    key.push(part.clone());
                    table.entry(part).or_insert_with(|| Value::Table(toml::Table::new()))
                }
                Value::Array(entries) => {
                    let index = self.find_entry(entries, part, &key.join("."))?;
                    key.push(index.to_string());
                    &mut entries[index]
                }
                _ => {
                    let key = key.join(".");
                    let cause = format!("`{key}` is a single value, with no `{part}` in it");
                    return Err(InputError::new(self.to_string(), cause, format!("set `{key}` itself")));
                }
            };
        }
        *node = self.value.clone();
        Ok(key.join("."))
    }

    fn find_entry(&self, entries: &[Value], wanted: &str, list: &str) -> Result<usize, InputError> {
        let names: Vec<&str> = entries.iter().filter_map(|entry| entry.get("name")?.as_str()).collect();
        let by_name = names.iter().position(|name| *name == wanted);
        let by_index = wanted.parse().ok().filter(|index| *index < entries.len());
        by_name.or(by_index).ok_or_else(|| {
            let help = if names.is_empty() {
                format!("it has {} entries, counted from 0: `{list}.0` is the first", entries.len())
            } else {
                suggestion(wanted, names)
            };
            InputError::new(self.to_string(), format!("`{list}` has no entry `{wanted}`"), help)
        })
    }
}
