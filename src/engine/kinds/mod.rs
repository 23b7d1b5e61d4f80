//! What the rule sets say of each kind of thing, put together: its fields, and how it is described.

mod behaviour;
mod called;
mod describe;
mod edit;
mod own;
mod params;
mod side;

pub use behaviour::{Behaviour, Derived, Edit, FieldSet, Measure, Scale, Typed};
pub use called::{field_called, find_kind};
pub use edit::{Assignment, assign, write_fields};
pub use params::{Components, Members};
pub use side::Side;
