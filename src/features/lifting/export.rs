//! What a member's export holds of this module.

use entity::{MemberId, bar_path, lift};
use platform::clock::rfc3339;
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::DatabaseConnection;
use serde_json::{Value, json};

use super::bar_paths;
use super::formulas::Unit;

/// `None` for a member who never used it.
pub async fn of(db: &DatabaseConnection, member: MemberId) -> Result<Option<Value>> {
    let lifts = db.find_any::<lift::Entity, _>(lift::Column::MemberId, [member]).await?;
    let paths = db.find_any::<bar_path::Entity, _>(bar_path::Column::MemberId, [member]).await?;
    if lifts.is_empty() && paths.is_empty() {
        return Ok(None);
    }
    let kilograms = |grams: i32| Unit::Kilograms.of_grams(grams.into());
    let lifts = lifts.iter().map(|lift| {
        json!({
            "kind": format!("{:?}", lift.kind),
            "weightKg": kilograms(lift.grams),
            "bodyweightKg": kilograms(lift.bodyweight_grams),
            "sex": format!("{:?}", lift.sex),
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
    Ok(Some(json!({ "lifts": lifts, "barPaths": paths })))
}
