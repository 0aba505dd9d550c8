//! Words of the game that people type: `fire`, `Dexterity`, `magic resistance`.

use std::fmt;

/// An enum whose members people name in files and commands.
pub trait Named: Copy + PartialEq + 'static {
    /// What one member is called, such as `damage type`.
    const KIND: &'static str;
    /// Every member.
    const ALL: &'static [Self];
    /// The member's name in files and commands.
    fn name(self) -> &'static str;
    /// The member's place in [`Self::ALL`].
    fn index(self) -> usize;
}

/// A word that names nothing of its kind.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownName {
    /// What was looked for, such as `condition`.
    pub kind: &'static str,
    /// What was typed.
    pub typed: String,
    /// The names that exist.
    pub known: Vec<&'static str>,
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} called {:?}; ", self.kind, self.typed)?;
        match nearest(&self.typed, self.known.iter().copied()) {
            Some(name) => write!(f, "did you mean {name:?}?"),
            None => write!(f, "use one of {}", self.known.join(", ")),
        }
    }
}

impl std::error::Error for UnknownName {}

/// The name that `typed` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(80).collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    let scored = names.into_iter().map(|name| (likeness(name), name));
    scored.filter(|(score, _)| *score >= 0.5).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

/// Whether two words are the same but for letter case, spaces and punctuation.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// Declares an enum with its [`Named`], text and serde forms. Each member is `Variant = "name" | "other spelling"`.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        pub enum $name:ident as $kind:literal {
            $($(#[$member_meta:meta])* $member:ident = $text:literal $(| $alias:literal)*,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$member_meta])* #[doc = concat!("\n\nWritten `", $text, "`.")] $member,)+
        }

        impl $name {
            /// Every member.
            pub const ALL: &'static [Self] = &[$(Self::$member),+];

            /// Its name in files and commands.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$member => $text),+ }
            }
        }

        impl $crate::Named for $name {
            const KIND: &'static str = $kind;
            const ALL: &'static [Self] = Self::ALL;
            fn name(self) -> &'static str { self.name() }
            #[inline]
            fn index(self) -> usize { self as usize }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { f.pad(self.name()) }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownName;
            fn from_str(typed: &str) -> Result<Self, Self::Err> {
                const SPELLINGS: &[(&str, $name)] = &[$(($text, $name::$member), $(($alias, $name::$member),)*)+];
                let exact = SPELLINGS.iter().find(|(text, _)| *text == typed);
                let found = exact.or_else(|| SPELLINGS.iter().find(|(text, _)| $crate::names::same_word(text, typed)));
                found.map(|(_, member)| *member).ok_or_else(|| $crate::UnknownName {
                    kind: $kind,
                    typed: typed.chars().take(80).collect(),
                    known: vec![$($text),+],
                })
            }
        }

        serde_as_text!($name, { "type": "string", "enum": [$($text),+] });
    };
}

/// Stores a type as its `Display` text, and reads it with `FromStr`.
macro_rules! serde_as_text {
    ($name:ident, $schema:tt) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                // The game's module alone: those below it are private, and may move.
                format!("{}.{}", module_path!().split("::").nth(1).unwrap_or_default(), stringify!($name)).into()
            }
            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
