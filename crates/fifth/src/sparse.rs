/// Declares a struct in which any key may be left out, and is left out when it has its default.
macro_rules! sparse {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$key_meta:meta])* $vis:vis $key:ident: $kind:ty,)+ }) => {
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$meta])*
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$key_meta])* #[serde(skip_serializing_if = "crate::sparse::is_default")] $vis $key: $kind,)+
        }
    };
}

#[inline]
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
