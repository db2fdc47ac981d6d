use async_graphql::{InputValueError, InputValueResult, Scalar, ScalarType, Value};
use entity::Millis;
use platform::clock;

pub struct DateTime(pub Millis);

/// A moment in RFC 3339 form, in UTC, such as `2014-01-21T20:26:05.383Z`.
#[Scalar]
impl ScalarType for DateTime {
    fn parse(value: Value) -> InputValueResult<Self> {
        let Value::String(text) = &value else { return Err(InputValueError::expected_type(value)) };
        Ok(Self(chrono::DateTime::parse_from_rfc3339(text)?.timestamp_millis()))
    }

    fn to_value(&self) -> Value {
        Value::String(clock::rfc3339(self.0))
    }
}
