//! Sparse and dense evidence under hashed names.

use xxhash_rust::xxh3::xxh3_64;

/// A feature's hashed name, the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    pub fn new(name: &str) -> Self {
        Self(xxh3_64(name.as_bytes()))
    }

    /// The name of two things in this order, such as a bigram.
    pub fn and(self, next: impl Into<Key>) -> Self {
        let mixed = self.0.rotate_left(23).wrapping_add(next.into().0) ^ 0x2545_f491_4f6c_dd1d;
        Self((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn short(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<usize> for Key {
    fn from(number: usize) -> Self {
        Self(number as u64).and(Self::default())
    }
}

/// What a linear model knows of one example. It learns fastest from values of about 1 or less.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features(pub(crate) Vec<(u32, f32)>);

impl Features {
    /// Values under one name add up.
    pub fn add(&mut self, name: impl Into<Key>, value: f32) {
        if value != 0.0 {
            self.0.push((name.into().short(), value));
        }
    }

    /// Adds each element of a vector, such as an embedding.
    pub fn add_vector(&mut self, name: impl Into<Key>, values: impl IntoIterator<Item = f32>) {
        let name = name.into();
        values.into_iter().enumerate().for_each(|(i, value)| self.add(name.and(i), value));
    }

    /// Adds the distinct members of a set, such as words, as a vector of Euclidean length `length`.
    pub fn add_set(
        &mut self,
        name: impl Into<Key>,
        members: impl IntoIterator<Item = impl Into<Key>>,
        length: f32,
    ) {
        let name = name.into();
        let mut keys: Vec<_> = members.into_iter().map(|member| name.and(member).short()).collect();
        keys.sort_unstable();
        keys.dedup();
        let value = length / (keys.len() as f32).sqrt();
        self.0.extend(keys.into_iter().map(|key| (key, value)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_counts_each_member_once() {
        let mut features = Features::default();
        features.add_set("words", "a b a c d".split(' '), 1.0);
        assert_eq!(features.0.iter().map(|&(_, value)| value).collect::<Vec<_>>(), [0.5; 4]);
    }

    #[test]
    fn order_matters_in_a_joint_name() {
        assert_ne!(Key::new("a").and("b").short(), Key::new("b").and("a").short());
    }
}
