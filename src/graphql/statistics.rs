//! The site's figures, for administrators.

use async_graphql::{
    Context, InputValueError, InputValueResult, Object, Scalar, ScalarType, SimpleObject, Value,
};
use features::stats::{self, Day, Report};
use platform::error::Result;

use super::context::Execution;
use super::types::Nullable;
use super::viewer_attributes::ViewerAttribute;

#[derive(Default)]
pub struct StatisticsQueries;

#[Object]
impl StatisticsQueries {
    /// The site's figures over a range of days. Only for administrators.
    async fn statistics(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The first day. By default, the range has 30 days.")] from: Option<Date>,
        #[graphql(desc = "The last day, which is included. By default, today.")] to: Option<Date>,
    ) -> Nullable<Statistics> {
        let (from, to) = (from.map(|date| date.0), to.map(|date| date.0));
        Some(Box::pin(statistics(Execution::of(ctx), from, to)).await)
    }
}

async fn statistics(
    execution: &Execution,
    from: Option<Day>,
    to: Option<Day>,
) -> Result<Statistics> {
    execution.require(ViewerAttribute::MayAdminister).await?;
    stats::report(execution.services(), from, to).await.map(Statistics)
}

struct Date(Day);

/// A day by the site's clock, as `YYYY-MM-DD`.
#[Scalar]
impl ScalarType for Date {
    fn parse(value: Value) -> InputValueResult<Self> {
        let Value::String(text) = &value else { return Err(InputValueError::expected_type(value)) };
        let day = Day::parse(text).map(Self);
        day.ok_or_else(|| InputValueError::custom("write a real date as YYYY-MM-DD"))
    }

    fn to_value(&self) -> Value {
        Value::String(self.0.date().to_string())
    }
}

struct Statistics(Report);

/// The site's figures over a range of days.
#[Object]
impl Statistics {
    /// The first day.
    async fn from(&self) -> Date {
        Date(self.0.from)
    }

    /// The last day.
    async fn to(&self) -> Date {
        Date(self.0.to)
    }

    /// The site's clock, at whose midnight a day begins, such as `+08:00`.
    async fn utc_offset(&self, ctx: &Context<'_>) -> String {
        Execution::of(ctx).site().utc_offset.to_string()
    }

    /// The whole range. Someone who came on several days counts once.
    async fn total(&self) -> Figures {
        self.0.total.into()
    }

    /// Each day in order, empty ones too. It is an error for a range of over 366 days.
    async fn days(&self) -> Nullable<Vec<DailyFigures>> {
        let daily = |(day, figures): (Day, stats::Figures)| DailyFigures {
            date: Date(day),
            figures: figures.into(),
        };
        Some(self.0.days().map(|days| days.map(daily).collect()))
    }
}

/// What happened on one day.
#[derive(SimpleObject)]
struct DailyFigures {
    /// The day.
    date: Date,
    #[graphql(flatten)]
    figures: Figures,
}

/// What happened in a period. Imports add nothing, and deletions take nothing away.
#[derive(SimpleObject)]
struct Figures {
    /// The distinct addresses that called the API, estimated to within 2%.
    visitors: i64,
    /// The distinct members who called the API while signed in.
    active_members: i64,
    /// New accounts.
    sign_ups: i64,
    /// Questions, answers and comments together.
    posts: i64,
    /// New questions.
    questions: i64,
    /// New answers.
    answers: i64,
    /// New comments.
    comments: i64,
    /// Votes that were cast or reversed. Withdrawing one does not count.
    votes: i64,
}

impl From<stats::Figures> for Figures {
    fn from(stats::Figures { visitors, active_members, counts }: stats::Figures) -> Self {
        Self {
            visitors,
            active_members,
            sign_ups: counts.sign_ups,
            posts: counts.questions + counts.answers + counts.comments,
            questions: counts.questions,
            answers: counts.answers,
            comments: counts.comments,
            votes: counts.votes,
        }
    }
}
