//! Exact chances and means.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

/// An exact number in lowest terms. It displays and serializes as `9/20`, `1` or `0`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub(crate) RBig);

impl Fraction {
    /// Zero.
    pub const ZERO: Self = Self(RBig::ZERO);
    /// One.
    pub const ONE: Self = Self(RBig::ONE);

    /// `numerator` over `denominator`.
    ///
    /// # Panics
    ///
    /// If the denominator is zero.
    pub fn new(numerator: impl Into<i128>, denominator: u64) -> Self {
        Self::of(numerator.into(), denominator)
    }

    pub(crate) fn of(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Self {
        Self(RBig::from_parts(numerator.into(), denominator.into()))
    }

    /// The nearest float, for display.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// As a percentage with at most one decimal, such as `37.5%`. Only the impossible is `0%`, and only the
    /// certain `100%`.
    pub fn percent(&self) -> String {
        match (self.to_f64() * 1000.0).round() / 10.0 {
            0.0 if *self > Self::ZERO => "<0.1%".to_owned(),
            100.0 if *self < Self::ONE => ">99.9%".to_owned(),
            percent => format!("{percent}%"),
        }
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self(whole.into())
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for &Fraction {
            type Output = Fraction;

            fn $method(self, other: Self) -> Fraction {
                Fraction($operator::$method(&self.0, &other.0))
            }
        }

        impl $operator for Fraction {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self($operator::$method(self.0, other.0))
            }
        }
    )+};
}

arithmetic!(Add add, Sub sub, Mul mul);

impl Neg for Fraction {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl std::iter::Sum for Fraction {
    fn sum<I: Iterator<Item = Self>>(fractions: I) -> Self {
        fractions.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
