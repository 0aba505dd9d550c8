//! An ordered list that is cheap to copy and can say how it changed.

use std::{collections::HashMap, fmt::Debug, hash::Hash, sync::Arc};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Something with an id.
pub trait Keyed: Clone + PartialEq {
    type Key: Debug + Clone + Eq + Hash + Serialize + DeserializeOwned;
    fn key(&self) -> &Self::Key;
}

/// Combatants or prompts, in order. Copies share each member until it is changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Roster<T>(Vec<Arc<T>>);

/// One change to a [`Roster`].
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change<T: Keyed> {
    /// It takes its namesake's place, or joins at the end.
    Put(Arc<T>),
    Removed(T::Key),
    Ordered(Vec<T::Key>),
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Keyed> Roster<T> {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.0.iter().map(Arc::as_ref)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn position(&self, key: &T::Key) -> Option<usize> {
        self.iter().position(|member| member.key() == key)
    }

    pub fn get(&self, key: &T::Key) -> Option<&T> {
        self.iter().find(|member| member.key() == key)
    }

    pub fn get_mut(&mut self, key: &T::Key) -> Option<&mut T> {
        self.0.iter_mut().find(|member| member.key() == key).map(Arc::make_mut)
    }

    /// Replaces the member with this key, or adds it at the end.
    pub fn put(&mut self, member: T) {
        self.put_shared(Arc::new(member));
    }

    /// Adds a member at a place, or at the end if there is no such place.
    pub fn insert(&mut self, place: usize, member: T) {
        self.0.insert(place.min(self.len()), Arc::new(member));
    }

    pub fn remove(&mut self, key: &T::Key) -> Option<T> {
        self.position(key).map(|place| Arc::unwrap_or_clone(self.0.remove(place)))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.0.retain(|member| keep(member));
    }

    /// The changes that turn this roster into `after`.
    pub fn changes(&self, after: &Self) -> Vec<Change<T>> {
        let (old, new) = (self.by_key(), after.by_key());
        let gone = self.iter().map(T::key).filter(|key| !new.contains_key(key));
        let same =
            |member: &Arc<T>| old.get(member.key()).is_some_and(|was| Arc::ptr_eq(was, member) || *was == member);
        let mut changes: Vec<_> = gone.cloned().map(Change::Removed).collect();
        changes.extend(after.0.iter().filter(|member| !same(member)).cloned().map(Change::Put));

        let stayed = self.iter().map(T::key).filter(|key| new.contains_key(key));
        let joined = after.iter().map(T::key).filter(|key| !old.contains_key(key));
        if !stayed.chain(joined).eq(after.iter().map(T::key)) {
            changes.push(Change::Ordered(after.iter().map(T::key).cloned().collect()));
        }
        changes
    }

    pub fn apply(&mut self, change: &Change<T>) {
        match change {
            Change::Put(member) => self.put_shared(Arc::clone(member)),
            Change::Removed(key) => self.retain(|member| member.key() != key),
            Change::Ordered(keys) => {
                let places: HashMap<_, _> = keys.iter().zip(0_usize..).collect();
                self.0.sort_by_key(|member| places.get(member.key()).copied());
            }
        }
    }

    fn put_shared(&mut self, member: Arc<T>) {
        match self.position(member.key()) {
            Some(place) => self.0[place] = member,
            None => self.0.push(member),
        }
    }

    fn by_key(&self) -> HashMap<&T::Key, &Arc<T>> {
        self.0.iter().map(|member| (member.key(), member)).collect()
    }
}

impl<T> FromIterator<T> for Roster<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        Self(members.into_iter().map(Arc::new).collect())
    }
}
