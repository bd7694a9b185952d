//! Declares a struct of settings once, as a table. Its defaults, ranges, flags and node parameters come from that.

use std::fmt::Display;
use std::str::FromStr;

/// One setting: a field, a flag and a node parameter of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The field's name.
    pub name: &'static str,
    /// What it means.
    pub description: &'static str,
    /// What it holds.
    pub kind: ParameterKind,
    /// The least and the greatest number allowed.
    pub range: Option<(f64, f64)>,
    /// What to call its value in a usage line, such as `METRES`.
    pub value_name: &'static str,
}

/// The type of a [`Parameter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// `true` or `false`.
    Switch,
    /// A whole number.
    Integer,
    /// A finite number.
    Number,
    /// Text.
    Text,
}

/// The range of a length or a time.
pub const AMOUNT: Option<(f64, f64)> = Some((0.0, f64::MAX));

impl Parameter {
    /// Why a value will not do, if it is a number out of range.
    #[inline(always)]
    pub(crate) fn check(&self, value: &impl Value) -> Result<(), String> {
        match self.range.zip(value.number()) {
            Some(((least, most), number)) if !(least..=most).contains(&number) => Err(self.refusal(value)),
            _ => Ok(()),
        }
    }

    #[cold]
    pub(crate) fn refusal(&self, value: impl Display) -> String {
        let wanted = match (self.kind, self.range) {
            (_, Some((least, f64::MAX))) => format!("{least} or more, and a finite number"),
            (ParameterKind::Integer, Some((least, most))) => format!("{least} to {most}, and a whole number"),
            (_, Some((least, most))) => format!("{least} to {most}"),
            (ParameterKind::Switch, _) => "true or false".to_owned(),
            _ => self.value_name.replace('|', " or "),
        };
        format!("{} must be {wanted}, not {value}", self.name)
    }
}

/// A type that a setting can have.
pub trait Value: FromStr + Display {
    const KIND: ParameterKind;

    fn number(&self) -> Option<f64> {
        None
    }
}

impl Value for bool {
    const KIND: ParameterKind = ParameterKind::Switch;
}

impl Value for String {
    const KIND: ParameterKind = ParameterKind::Text;
}

macro_rules! numbers {
    ($($type:ty: $kind:ident),*) => {$(
        impl Value for $type {
            const KIND: ParameterKind = ParameterKind::$kind;

            fn number(&self) -> Option<f64> {
                Some((*self).into())
            }
        }
    )*};
}
numbers!(u8: Integer, u32: Integer, f64: Number);

/// A struct whose fields are read and written by name, as text.
pub trait Table: Default {
    const PARAMETERS: &[Parameter];

    fn read(&self, name: &str) -> Option<String>;

    /// `None` if there is no such field.
    fn write(&mut self, name: &str, text: &str) -> Option<Result<(), String>>;

    fn check_ranges(&self) -> Result<(), String>;
}

/// Declares a struct that is a [`Table`]. A row is `name: type = default, "VALUE NAME", range;`.
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr, $value_name:literal, $range:expr;)*
        }
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::setting::Table for $name {
            const PARAMETERS: &[$crate::setting::Parameter] = &[$($crate::setting::Parameter {
                name: stringify!($field),
                description: concat!($($doc),+).trim_ascii(),
                kind: <$type as $crate::setting::Value>::KIND,
                range: $range,
                value_name: $value_name,
            },)*];

            fn read(&self, name: &str) -> Option<String> {
                match name {
                    $(stringify!($field) => Some(self.$field.to_string()),)*
                    _ => None,
                }
            }

            fn write(&mut self, name: &str, text: &str) -> Option<Result<(), String>> {
                let parameter = Self::PARAMETERS.iter().find(|parameter| parameter.name == name)?;
                let written = match name {
                    $(stringify!($field) => text.parse().map(|value| self.$field = value).is_ok(),)*
                    _ => return None,
                };
                Some(if written { Ok(()) } else { Err(parameter.refusal(format_args!("{text:?}"))) })
            }

            fn check_ranges(&self) -> Result<(), String> {
                let mut parameters = Self::PARAMETERS.iter();
                $(parameters.next().map_or(Ok(()), |parameter| parameter.check(&self.$field))?;)*
                Ok(())
            }
        }
    };
}
pub(crate) use settings;
