//! Declares a struct of settings once, as a table. Its defaults, ranges, flags and node parameters come from that.

use std::fmt::Display;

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
    /// Whether it also takes `auto`, which leaves it to be worked out.
    pub may_be_unset: bool,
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
/// The range of a limit on motion. Less would never arrive.
pub const RATE: Option<(f64, f64)> = Some((0.001, 1000.0));

impl Parameter {
    /// Why a value will not do, if it is a number out of range.
    #[inline(always)]
    pub(crate) fn check(&self, value: &impl Value) -> Result<(), String> {
        match self.range.zip(value.number()) {
            Some(((least, most), number)) if !(least..=most).contains(&number) => Err(self.refusal(value.text())),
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
        format!("{} must be {wanted}, {}not {value}", self.name, if self.may_be_unset { "or auto, " } else { "" })
    }
}

/// What stands for a setting that is unset.
pub const AUTO: &str = "auto";

/// A type that a setting can have.
pub trait Value: Sized {
    const KIND: ParameterKind;
    const MAY_BE_UNSET: bool = false;

    fn parse(text: &str) -> Option<Self>;

    fn text(&self) -> String;

    fn number(&self) -> Option<f64> {
        None
    }
}

impl<T: Value> Value for Option<T> {
    const KIND: ParameterKind = T::KIND;
    const MAY_BE_UNSET: bool = true;

    fn parse(text: &str) -> Option<Self> {
        if text == AUTO { Some(None) } else { T::parse(text).map(Some) }
    }

    fn text(&self) -> String {
        self.as_ref().map_or_else(|| AUTO.to_owned(), T::text)
    }

    fn number(&self) -> Option<f64> {
        self.as_ref()?.number()
    }
}

/// Makes a [`Value`] of each type that has `FromStr` and `Display`. A row is `type: kind, its number if it is one`.
macro_rules! values {
    ($($type:ty: $kind:ident $(, $number:path)?;)*) => {$(
        impl $crate::setting::Value for $type {
            const KIND: $crate::setting::ParameterKind = $crate::setting::ParameterKind::$kind;

            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }

            fn text(&self) -> String {
                self.to_string()
            }

            $(fn number(&self) -> Option<f64> {
                Some($number(*self))
            })?
        }
    )*};
}
pub(crate) use values;

values! {
    bool: Switch;
    String: Text;
    u8: Integer, f64::from;
    u32: Integer, f64::from;
    f64: Number, f64::from;
}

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
                may_be_unset: <$type as $crate::setting::Value>::MAY_BE_UNSET,
                range: $range,
                value_name: $value_name,
            },)*];

            fn read(&self, name: &str) -> Option<String> {
                match name {
                    $(stringify!($field) => Some($crate::setting::Value::text(&self.$field)),)*
                    _ => None,
                }
            }

            fn write(&mut self, name: &str, text: &str) -> Option<Result<(), String>> {
                let parameter = Self::PARAMETERS.iter().find(|parameter| parameter.name == name)?;
                let written = match name {
                    $(stringify!($field) => $crate::setting::Value::parse(text).map(|value| self.$field = value).is_some(),)*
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
