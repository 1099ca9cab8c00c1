//! Union-find with path halving (Tarjan and van Leeuwen 1984), and with parity: each member agrees with the root of its
//! set, or opposes it.

pub(crate) struct UnionFind {
    /// Each member's parent, and whether it opposes that parent.
    parents: Vec<(u32, bool)>,
}

impl UnionFind {
    pub(crate) fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).map(|member| (member, false)).collect() }
    }

    /// Returns the root of a member's set, which is its lowest member, and whether the member opposes that root.
    #[inline]
    pub(crate) fn find(&mut self, mut member: u32) -> (u32, bool) {
        let mut opposes = false;
        loop {
            let (parent, first) = self.parents[member as usize];
            if parent == member {
                return (member, opposes);
            }
            let (grandparent, second) = self.parents[parent as usize];
            self.parents[member as usize] = (grandparent, first ^ second);
            (member, opposes) = (grandparent, opposes ^ first ^ second);
        }
    }

    pub(crate) fn root(&mut self, member: u32) -> usize {
        self.find(member).0 as usize
    }

    #[inline]
    pub(crate) fn join(&mut self, a: u32, b: u32) {
        self.relate(a, b, false);
    }

    /// Joins two sets. Returns false if the two members are already related the other way.
    #[inline]
    pub(crate) fn relate(&mut self, a: u32, b: u32, are_opposed: bool) -> bool {
        let ((a, a_opposes), (b, b_opposes)) = (self.find(a), self.find(b));
        let opposes = a_opposes ^ b_opposes ^ are_opposed;
        if a != b {
            self.parents[a.max(b) as usize] = (a.min(b), opposes);
        }
        a != b || !opposes
    }
}
