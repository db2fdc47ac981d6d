//! The HTML of a post that is still being typed.

use std::sync::LazyLock;
use std::time::Duration;

use content::text;
use entity::MemberId;
use entity::post::Kind;
use platform::error::{Error, Result};
use platform::rate_limit::Limit;
use platform::workers::Workers;

use super::draft::Body;
use crate::Services;

/// Room for a preview after each pause in typing.
const PREVIEWS: Limit = Limit { name: "preview", attempts: 300, per: Duration::from_secs(60) };

static WORKERS: LazyLock<Workers> = LazyLock::new(|| Workers::new("previews", 4, 200));

pub async fn render(services: &Services, member: MemberId, source: String) -> Result<String> {
    services.limiter.attempt(&PREVIEWS, &member.0.to_string()).await?;
    if !text::shows_at_least(1, &source) {
        return Ok(String::new());
    }
    let body = WORKERS.run(|| Body::parse(source, Kind::Answer, None)).await?;
    let mut body = body.map_err(Error::BadInput)?;
    body.link_mentions(&services.store).await?;
    Ok(body.html)
}
