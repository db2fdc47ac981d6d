use async_graphql::{InputValueError, InputValueResult, Scalar, ScalarType, Value};
use chrono::SecondsFormat;
use entity::Millis;

pub struct DateTime(pub Millis);

/// A moment in RFC 3339 form, in UTC, such as `2014-01-21T20:26:05.383Z`.
#[Scalar]
impl ScalarType for DateTime {
    fn parse(value: Value) -> InputValueResult<Self> {
        let Value::String(text) = &value else { return Err(InputValueError::expected_type(value)) };
        Ok(Self(chrono::DateTime::parse_from_rfc3339(text)?.timestamp_millis()))
    }

    fn to_value(&self) -> Value {
        let time = chrono::DateTime::from_timestamp_millis(self.0).unwrap_or_default();
        Value::String(time.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}
