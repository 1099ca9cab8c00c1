//! Edits a TOML text until it holds another table. Every comment stays, and so does each line that need not change.

use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

type Node<'a> = Spanned<DeValue<'a>>;

/// Returns the text edited to hold the keys of `new`, or `None` if editing in place cannot achieve that.
pub(super) fn patched(text: &str, new: &Table) -> Option<String> {
    let (old, spans) = (text.parse::<Table>().ok()?, DeTable::parse(text).ok()?.into_inner());
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut patch = Patch { text, line_end, edits: Vec::new() };
    let place =
        InsertionPoint::Line { at: patch.end_of_line(patch.end_of_keys(&spans).unwrap_or(0)), prefix: String::new() };
    patch.table(&spans, &old, new, &place, true);

    // The sort is stable, so what is added at one place keeps its order.
    patch.edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut done) = (String::new(), 0);
    for (range, replacement) in &patch.edits {
        edited.extend([text.get(done..range.start.max(done))?, replacement]);
        done = range.end.max(done);
    }
    edited += text.get(done..)?;
    (edited.parse::<Table>().ok()? == *new).then_some(edited)
}

/// The byte offset at which a table's new keys are inserted. `prefix` is the dotted path to that table from the header
/// or the opening brace before the offset.
enum InsertionPoint {
    Line { at: usize, prefix: String },
    Inline { at: usize, prefix: String },
}

struct Patch<'a> {
    text: &'a str,
    line_end: &'static str,
    edits: Vec<(Range<usize>, String)>,
}

impl Patch<'_> {
    fn table(&mut self, spans: &DeTable, old: &Table, new: &Table, place: &InsertionPoint, is_root: bool) {
        for (key, node) in spans {
            let (name, start) = (key.get_ref().as_ref(), key.span().start);
            match (old.get(name), new.get(name)) {
                (Some(old), Some(new)) if old == new || self.edit(name, node, old, new, place) => {}
                (_, new) => {
                    self.remove(start, node);
                    new.into_iter().for_each(|new| self.add(name, new, place, is_root));
                }
            }
        }
        for (name, value) in new.iter().filter(|(name, _)| !old.contains_key(*name)) {
            self.add(name, value, place, is_root);
        }
    }

    /// Changes a value where it stands, and returns whether it could.
    fn edit(&mut self, name: &str, node: &Node, old: &Value, new: &Value, place: &InsertionPoint) -> bool {
        match (node.get_ref(), old, new) {
            (DeValue::Table(spans), Value::Table(old), Value::Table(new))
                if !self.is_inline(node) || (!old.is_empty() && old.keys().all(|key| new.contains_key(key))) =>
            {
                let end = self.end_of_keys(spans).unwrap_or(node.span().end);
                let inside = |prefix: &str| format!("{prefix}{}.", quoted_key(name));
                let place = match place {
                    _ if self.is_inline(node) => InsertionPoint::Inline { at: end, prefix: String::new() },
                    _ if self.is_header(node) => {
                        InsertionPoint::Line { at: self.end_of_line(end), prefix: String::new() }
                    }
                    InsertionPoint::Line { at, prefix } => InsertionPoint::Line { at: *at, prefix: inside(prefix) },
                    InsertionPoint::Inline { at, prefix } => InsertionPoint::Inline { at: *at, prefix: inside(prefix) },
                };
                self.table(spans, old, new, &place, false);
            }
            (DeValue::Array(nodes), Value::Array(old), Value::Array(new))
                if old.len() == new.len() && old.iter().chain(new).all(Value::is_table) =>
            {
                for ((node, old), new) in nodes.iter().zip(old).zip(new).filter(|((_, old), new)| old != new) {
                    self.edit(name, node, old, new, place);
                }
            }
            _ if self.is_inline(node) => self.edits.push((node.span(), new.to_string())),
            _ => return false,
        }
        true
    }

    fn add(&mut self, name: &str, value: &Value, place: &InsertionPoint, is_root: bool) {
        let is_list_of_tables = value.as_array().is_some_and(|list| list.first().is_some_and(Value::is_table));
        let (at, text) = match place {
            _ if is_root && is_list_of_tables => {
                let lines = Table::from_iter([(name.to_owned(), value.clone())]).to_string();
                (self.text.len(), format!("\n\n{lines}").replace('\n', self.line_end))
            }
            InsertionPoint::Line { at, prefix } => {
                (*at, format!("{}{prefix}{} = {value}", self.line_end, quoted_key(name)))
            }
            InsertionPoint::Inline { at, prefix } => (*at, format!(", {prefix}{} = {value}", quoted_key(name))),
        };
        self.edits.push((at..at, text));
    }

    /// Removes the keys and the headers of a node, whose own key starts at `start`.
    fn remove(&mut self, start: usize, node: &Node) {
        if self.is_inline(node) || (self.is_header(node) && node.get_ref().is_table()) {
            let start = if self.is_inline(node) { start } else { node.span().start };
            let (line, end) = (self.text[..start].rfind('\n').map_or(0, |at| at + 1), node.span().end);
            let has_comment = !self.text[end..self.end_of_line(end)].trim().is_empty();
            let line = if has_comment { line } else { line.saturating_sub(self.line_end.len()) };
            self.edits.push((line..end, String::new()));
        }
        match node.get_ref() {
            _ if self.is_inline(node) => {}
            DeValue::Table(table) => table.iter().for_each(|(key, node)| self.remove(key.span().start, node)),
            DeValue::Array(nodes) => nodes.iter().for_each(|node| self.remove(node.span().start, node)),
            _ => {}
        }
    }

    /// Returns whether a node is written inline, after an `=` or in an array, instead of by headers or dotted keys.
    fn is_inline(&self, node: &Node) -> bool {
        match node.get_ref() {
            DeValue::Table(_) => self.text[node.span()].starts_with('{'),
            DeValue::Array(nodes) => nodes.first().is_none_or(|first| self.is_inline(first)),
            _ => true,
        }
    }

    fn is_header(&self, node: &Node) -> bool {
        !self.is_inline(node) && self.text[node.span()].starts_with('[')
    }

    /// Returns the byte offset at which a table's last value ends, ignoring values under other headers.
    fn end_of_keys(&self, table: &DeTable) -> Option<usize> {
        let end_of = |node: &Node| match node.get_ref() {
            _ if self.is_inline(node) => Some(node.span().end),
            DeValue::Table(dotted) if !self.is_header(node) => self.end_of_keys(dotted),
            _ => None,
        };
        table.values().filter_map(end_of).max()
    }

    fn end_of_line(&self, from: usize) -> usize {
        self.text[from..].find(['\r', '\n']).map_or(self.text.len(), |length| from + length)
    }
}

fn quoted_key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { name.into() } else { Value::from(name).to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_a_table_is_edited_in_place() {
        for (before, after) in [
            ("a = 1 # one\n\n# next\n[t]\nb = 2\n", "a = 5 # one\nc = { d = 1 }\n\n# next\n[t]\nb = 2\ne = 3\n"),
            ("a = 1\r\n[t] # empty\r\n", "a = 1\r\n[t] # empty\r\nb = 2\r\n"),
            ("t = { z = 1 } # inline\nu.a = 1", "t = { z = 1, b = 2 } # inline\nu.a = 1\nu.b = 2"),
            ("a = 1\nt = { z = 1, y = 2 }\n", "a = 1\nt = { y = 2 }\n"),
            ("a = 1\n[t]\nb = 2\nc = 3 # why\nd = 4\n", "a = 1\n[t]\n # why\nd = 4\n"),
            ("a = 1\n[m.ice]\nb = 2\n", "a = 1\nm.\"old oak\" = { b = 3 }\n[m.ice]\nb = 2\n"),
            (
                "a = 1\n[[o]]\nb = 1\n[o.f]\nc = 1\n[[o]]\nb = 2\n",
                "a = 1\n[[o]]\nb = 1\nm = 1\n[o.f]\nc = 2\n[[o]]\nb = 3\n",
            ),
            ("a = 1\no = [\n  { b = 1 }, # first\n]\n", "a = 1\no = [\n  { b = 1, c = 2 }, # first\n]\n"),
            ("a = 1\n# all\n[[o]]\nb = 1\n[t]\nc = 1", "a = 1\n# all\n[t]\nc = 1\n\n[[o]]\nb = 2\n\n[[o]]\nb = 3\n"),
        ] {
            assert_eq!(patched(before, &after.parse().unwrap()).as_deref(), Some(after));
        }
    }
}
