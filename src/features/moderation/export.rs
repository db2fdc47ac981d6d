//! A member's reports, and their profile as it was reported, in their export.

use entity::{report, review_case};
use platform::clock::rfc3339;
use platform::error::Result;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use serde_json::json;

use crate::registry::{MemberExport, variant_name};

pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let case = review_case::Entity::find()
        .filter(review_case::Column::SubjectId.eq(export.member.0))
        .filter(review_case::Column::Kind.eq(review_case::Kind::Member));
    let profile = case.one(export.db).await?.and_then(|case| case.quote);
    export.add_to_account(json!({ "reportedProfile": profile }));

    export
        .add_rows::<report::Entity>("reports.json", report::Column::ReporterId, |row, _| {
            json!({
                "reason": variant_name(row.reason),
                "details": row.details,
                "createdAt": rfc3339(row.created_at),
            })
        })
        .await
}
