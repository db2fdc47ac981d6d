//! What becomes of each member's id in a table. Tests hold these declarations to the entities,
//! and to what an erasure really leaves.

pub struct Table {
    pub name: &'static str,
    pub member_columns: Vec<MemberColumn>,
}

pub struct MemberColumn {
    pub name: &'static str,
    pub on_erasure: OnErasure,
    pub in_export: InExport,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnErasure {
    /// The row is deleted, or the column is set to null.
    Removed,
    /// It goes on naming the blank account, for this reason.
    Kept(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InExport {
    Included,
    /// For this reason.
    LeftOut(&'static str),
}

impl Table {
    pub fn member(
        &mut self,
        name: &'static str,
        on_erasure: OnErasure,
        in_export: InExport,
    ) -> &mut Self {
        self.member_columns.push(MemberColumn { name, on_erasure, in_export });
        self
    }
}
