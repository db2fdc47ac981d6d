//! The picture of a member who has chosen none: a symmetric pattern drawn from their id.

use std::fmt::Write;

use sha2::{Digest, Sha256};

pub fn svg(seed: u64) -> String {
    let digest = Sha256::digest(seed.to_be_bytes());
    let hue = u16::from_be_bytes([digest[30], digest[31]]) % 360;
    let mut cells = String::new();
    for (row, column) in (0..5).flat_map(|row| (0..5_usize).map(move |column| (row, column))) {
        if digest[row * 3 + column.abs_diff(2)] % 2 == 0 {
            let _ = write!(cells, "M{} {}h1v1h-1z", column + 1, row + 1);
        }
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 7 7"><path fill="hsl({hue},60%,92%)" d="M0 0h7v7H0z"/><path fill="hsl({hue},55%,45%)" d="{cells}"/></svg>"#
    )
}
