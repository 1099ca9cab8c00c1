//! Finds the objects that a name or a pattern stands for.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::object::Object;
use super::scene::Scene;
use super::shot::{Aim, Shot};
use crate::pattern::NamePattern;

/// The kind of object that a key can refer to. A pattern skips objects of other kinds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ObjectFilter {
    All,
    Breakable,
    Fixed,
    Dynamic,
    /// Objects that are dynamic, or that can break into loose pieces.
    Draggable,
}

impl ObjectFilter {
    pub(crate) fn admits(self, object: &Object) -> bool {
        match self {
            Self::All => true,
            Self::Breakable => object.breakable,
            Self::Fixed => !object.dynamic,
            Self::Dynamic => object.dynamic,
            Self::Draggable => object.dynamic || object.breakable,
        }
    }

    /// Returns the kind of object that a shot's `each` can refer to.
    pub(crate) fn for_each_of(shot: &Shot) -> Self {
        match &shot.at {
            Aim::Piece(aim) if shot.each.as_ref() == Some(&aim.of) => Self::Breakable,
            _ => Self::All,
        }
    }
}

/// The objects that one name or pattern stands for, in the scene's order.
pub(crate) struct Matches<'a> {
    pub objects: Vec<&'a Object>,
    /// The number of objects, with every copy counted.
    pub copies: usize,
}

/// An index of a scene's objects. It caches each pattern's matches, since all the objects of a level can have the same
/// pattern.
pub(crate) struct ObjectLookup<'a> {
    pub scene: &'a Scene,
    by_name: HashMap<&'a str, usize>,
    by_pattern: RefCell<HashMap<(String, ObjectFilter), Rc<Matches<'a>>>>,
}

impl<'a> ObjectLookup<'a> {
    pub(crate) fn of(scene: &'a Scene) -> Self {
        // The order is reversed so that, if two objects have one name, the first is found.
        let by_name = scene.objects.iter().enumerate().rev().map(|(index, it)| (it.name.as_str(), index)).collect();
        Self { scene, by_name, by_pattern: RefCell::default() }
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Returns the object named exactly `text`, whatever its kind. If there is none, returns the objects that `filter`
    /// admits and that `text` matches as a pattern.
    pub(crate) fn find(&self, text: &str, filter: ObjectFilter) -> Rc<Matches<'a>> {
        let found = |objects: Vec<&'a Object>| {
            Rc::new(Matches { copies: objects.iter().map(|object| object.copies() as usize).sum(), objects })
        };
        if let Some(index) = self.index_of(text) {
            return found(vec![&self.scene.objects[index]]);
        }
        let search = || {
            let Ok(pattern) = NamePattern::new(text) else { return found(Vec::new()) };
            found(self.scene.objects.iter().filter(|it| filter.admits(it) && pattern.matches(&it.name)).collect())
        };
        self.by_pattern.borrow_mut().entry((text.into(), filter)).or_insert_with(search).clone()
    }

    /// Counts the rounds of a shot, including those at every object and copy that its `each` stands for.
    pub(crate) fn count_rounds(&self, shot: &Shot) -> usize {
        shot.each.as_ref().map_or(1, |each| self.find(each, ObjectFilter::for_each_of(shot)).copies)
            * shot.rounds() as usize
    }
}

impl Scene {
    /// Returns the names of the objects that a `[[cut]]` divides.
    pub fn cut_objects(&self) -> HashSet<&str> {
        let lookup = ObjectLookup::of(self);
        let objects =
            self.cuts.iter().flat_map(|cut| lookup.find(&cut.object, ObjectFilter::Breakable).objects.clone());
        objects.map(|object| object.name.as_str()).collect()
    }

    /// Returns the breakable objects that are meshes or are cut, for which a method has to break general solids.
    pub fn objects_needing_solids(&self) -> impl Iterator<Item = &Object> {
        let cut = self.cut_objects();
        self.breakables().filter(move |object| object.box_size().is_none() || cut.contains(object.name.as_str()))
    }

    /// Returns whether a job's method has to break general solids to run the scene. Objects with a method of their own
    /// do not count.
    pub fn needs_solids(&self) -> bool {
        self.objects_needing_solids().any(|object| object.method.is_none())
    }
}
