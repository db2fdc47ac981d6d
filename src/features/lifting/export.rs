//! What a member's export holds of this module.

use entity::{bar_path, lift};
use platform::clock::rfc3339;
use platform::error::Result;
use serde_json::json;

use super::bar_paths;
use super::formulas::Unit;
use crate::registry::{MemberExport, variant_name};

/// A member who never used the module gets no file.
pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let lifts = export.rows::<lift::Entity>(lift::Column::MemberId).await?;
    let paths = export.rows::<bar_path::Entity>(bar_path::Column::MemberId).await?;
    if lifts.is_empty() && paths.is_empty() {
        return Ok(());
    }
    let kilograms = |grams: i32| Unit::Kilograms.of_grams(grams.into());
    let lifts = lifts.iter().map(|lift| {
        json!({
            "kind": variant_name(lift.kind),
            "weightKg": kilograms(lift.grams),
            "bodyweightKg": kilograms(lift.bodyweight_grams),
            "sex": variant_name(lift.sex),
            "strikeReason": lift.strike_reason,
            "createdAt": rfc3339(lift.created_at),
        })
    });
    let paths = paths.iter().map(|row| {
        let points = bar_paths::path_of(row)?.points.into_iter();
        let points = points.map(|point| format!("{:.3} {:.1} {:.1}", point.seconds, point.x, point.y));
        Ok(json!({ "secondsXY": points.collect::<Vec<_>>().join(", "), "createdAt": rfc3339(row.created_at) }))
    });
    let (lifts, paths) = (lifts.collect::<Vec<_>>(), paths.collect::<Result<Vec<_>>>()?);
    export.archive.add_object("lifting.json", &json!({ "lifts": lifts, "barPaths": paths })).await
}
