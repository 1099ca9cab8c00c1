//! STL as text. stl_io is not used for it: it stops without a word after the first solid, takes
//! lower case only, and rounds to 32 bits.

use glam::DVec3;

use crate::error::{AssetError, EXPORT_AGAIN, quoted};
use crate::limits::check_triangles;
use crate::model::Node;
use crate::text::{Line, is_blank};

pub(super) fn read(text: &str, stem: &str, file: &str) -> Result<Vec<Node>, AssetError> {
    let mut words = Words { rest: text, line: Line { file, number: 1 } };
    let (mut nodes, mut triangles) = (Vec::new(), 0);
    while let Some(word) = words.next() {
        words.check(word, "solid")?;
        let name = Some(words.name()).filter(|name| !name.is_empty()).unwrap_or(stem);
        let mut corners = Vec::new();
        loop {
            let word = words.next_or_fail("`endsolid`")?;
            if words.completes(word, "endsolid")? {
                words.name();
                break;
            }
            words.check(word, "facet")?;
            corners.extend(words.facet()?);
            triangles += 1;
            check_triangles(triangles, words.line)?;
        }
        nodes.push(super::node(name, corners));
    }
    Ok(nodes)
}

struct Words<'a> {
    rest: &'a str,
    line: Line<'a>,
}

impl<'a> Words<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let start = self.rest.find(|c| !is_blank(c))?;
        let (blank, rest) = self.rest.split_at(start);
        self.line.number += blank.matches('\n').count();
        let (word, rest) = rest.split_at(rest.find(is_blank).unwrap_or(rest.len()));
        self.rest = rest;
        Some(word)
    }

    fn next_or_fail(&mut self, expected: &str) -> Result<&'a str, AssetError> {
        self.next().ok_or_else(|| self.line.error(format!("the file is cut short before {expected}"), EXPORT_AGAIN))
    }

    /// Reads a solid's name: the rest of the line or, in a file that is all on one line, what precedes the next facet.
    fn name(&mut self) -> &'a str {
        const FACET: &str = " facet normal";
        let ends_name = |rest: &str| {
            rest.starts_with('\n') || rest.get(..FACET.len()).is_some_and(|start| start.eq_ignore_ascii_case(FACET))
        };
        let end = self.rest.char_indices().map(|(at, _)| at).find(|&at| ends_name(&self.rest[at..]));
        let (name, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        name.trim_matches(is_blank)
    }

    /// Returns whether `word` is `keyword`. Some keywords may be two words, so after `end` or `outer` it reads the
    /// rest.
    fn completes(&mut self, word: &str, keyword: &str) -> Result<bool, AssetError> {
        let is_first_half = |half: &&str| word.eq_ignore_ascii_case(half) && keyword.starts_with(half);
        match ["end", "outer"].into_iter().find(is_first_half) {
            Some(half) => self.expect(&keyword[half.len()..]).map(|()| true),
            None => Ok(word.eq_ignore_ascii_case(keyword)),
        }
    }

    fn check(&mut self, word: &str, keyword: &str) -> Result<(), AssetError> {
        if self.completes(word, keyword)? {
            return Ok(());
        }
        let keyword = keyword.replace("outer", "outer ");
        Err(self.line.error(format!("expected `{keyword}`, found {}", quoted(word)), EXPORT_AGAIN))
    }

    fn expect(&mut self, keyword: &str) -> Result<(), AssetError> {
        let word = self.next_or_fail("the end of a facet")?;
        self.check(word, keyword)
    }

    /// Reads the corners of a facet, after the word `facet`.
    fn facet(&mut self) -> Result<[DVec3; 3], AssetError> {
        // A facet with no area has `nan` or nothing for its normal, so those words are skipped without parsing.
        const NORMAL_WORDS: usize = 4;
        let mut word = self.next_or_fail("the end of a facet")?;
        for _ in 0..NORMAL_WORDS {
            if !word.get(.."outer".len()).is_some_and(|start| start.eq_ignore_ascii_case("outer")) {
                word = self.next_or_fail("the end of a facet")?;
            }
        }
        self.check(word, "outerloop")?;
        let corners = [self.vertex()?, self.vertex()?, self.vertex()?];
        self.expect("endloop")?;
        self.expect("endfacet")?;
        Ok(corners)
    }

    fn vertex(&mut self) -> Result<DVec3, AssetError> {
        self.expect("vertex")?;
        let mut number = || self.next_or_fail("the end of a vertex").and_then(|word| self.line.number(word));
        Ok(DVec3::new(number()?, number()?, number()?))
    }
}
