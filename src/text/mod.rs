//! What people type: tidying it, and the rules for a name and for a class's tag.

mod case;
mod class;
mod fold;
mod name;
mod student;
#[cfg(test)]
mod tests;
mod tidy;

pub(crate) use class::{Class, MAX_TAG};
pub(crate) use fold::{fold, has_word};
pub(crate) use name::{BadName, MAX_NAME, MAX_NAME_BYTES, Name, caseless};
pub(crate) use student::StudentName;
pub(crate) use tidy::{digit, tidy};
