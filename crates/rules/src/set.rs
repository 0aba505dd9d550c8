use std::{borrow::Cow, fmt, marker::PhantomData};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Named;

/// A set of conditions, features or damage types that fits in one word. It is stored as a list of names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Set<T>(u64, PhantomData<T>);

impl<T: Named> Set<T> {
    /// The set with nothing in it.
    pub const EMPTY: Self = {
        assert!(T::ALL.len() <= 64);
        Self(0, PhantomData)
    };

    /// Whether `member` is in the set.
    #[inline]
    pub fn contains(self, member: T) -> bool {
        self.0 >> member.index() & 1 == 1
    }

    /// Whether the set has nothing in it.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// This set and `member`.
    #[inline]
    #[must_use]
    pub fn with(self, member: T) -> Self {
        Self(self.0 | 1 << member.index(), PhantomData)
    }

    /// This set less `member`.
    #[inline]
    #[must_use]
    pub fn without(self, member: T) -> Self {
        Self(self.0 & !(1 << member.index()), PhantomData)
    }

    /// The members of either set.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }

    /// The members, in the order of [`Named::ALL`].
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = T> + use<T> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let member = T::ALL.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(*member)
        })
    }
}

impl<T: Named> Default for Set<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Named> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl<T: Named> fmt::Debug for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(T::name)).finish()
    }
}

impl<T: Named> Serialize for Set<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(T::name))
    }
}

impl<'de, T: Named + Deserialize<'de>> Deserialize<'de> for Set<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<T>::deserialize(deserializer)?.into_iter().collect())
    }
}

impl<T: JsonSchema> JsonSchema for Set<T> {
    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}
