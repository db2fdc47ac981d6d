//! How a stored count can be worked out again, which `wenda check` does.

/// Its parts are SQL that suits both databases. Numbers in it are those of the entity crate's enums.
pub struct Counter {
    pub table: &'static str,
    pub column: &'static str,
    /// Two columns that name a row, or one and `0`.
    pub keys: [&'static str; 2],
    /// The rows of the table that keep the count.
    pub only: &'static str,
    /// What the row itself brings to the count.
    pub base: &'static str,
    /// Selects the keys, as `k0` and `k1`, and an `amount` for each row that counts.
    pub counted: Option<&'static str>,
    /// Whether a row is made only when there is something to count, and so may be missing.
    pub is_sparse: bool,
}

impl Counter {
    /// In a table whose key is `id`.
    pub const fn of(table: &'static str, column: &'static str) -> Self {
        Self {
            table,
            column,
            keys: ["id", "0"],
            only: "TRUE",
            base: "0",
            counted: None,
            is_sparse: false,
        }
    }
}
