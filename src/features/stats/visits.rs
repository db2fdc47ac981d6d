//! Who came: a sketch of their addresses, and the exact set of members.
//!
//! Merging either a second time changes nothing, so nodes need not agree on who saved what.

use std::hash::{Hash, Hasher};
use std::net::IpAddr;

use datasketches::hll::{HllSketch, HllType, HllUnion};
use entity::{MemberId, daily_visit};
use platform::error::{Error, Result};
use roaring::RoaringTreemap;

use super::Day;

/// 2^16 registers have a standard error of 0.41%, so 2% is 4.9 of them.
const PRECISION: u8 = 16;

/// What the sketch hashes. Were these bytes to change, everyone would count as new.
pub struct Visitor<'a> {
    /// Unknown to clients, who could otherwise pick addresses that inflate the estimate.
    pub salt: &'a str,
    pub address: IpAddr,
}

impl Hash for Visitor<'_> {
    // Bare bytes, since what `derive` writes may differ between platforms and Rust versions.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let address = match self.address {
            IpAddr::V4(address) => address.to_ipv6_mapped(),
            IpAddr::V6(address) => address,
        };
        hasher.write(self.salt.as_bytes());
        hasher.write(&address.octets());
    }
}

#[derive(Clone)]
pub struct Visits {
    visitors: HllUnion,
    members: RoaringTreemap,
}

impl Default for Visits {
    fn default() -> Self {
        let visitors = HllUnion::new(PRECISION).expect("the precision is from 4 to 21");
        Self { visitors, members: RoaringTreemap::new() }
    }
}

impl Visits {
    pub fn add(&mut self, visitor: Visitor<'_>, member: Option<MemberId>) {
        self.visitors.update_value(visitor);
        if let Some(member) = member {
            self.members.insert(member.0.cast_unsigned());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.visitors.update(&other.visitors.to_sketch(HllType::Hll8));
        self.members |= &other.members;
    }

    /// By the estimator that does not depend on the order of merging.
    pub fn visitor_count(&self) -> i64 {
        self.visitors.composite_estimate().round() as i64
    }

    pub fn member_count(&self) -> i64 {
        self.members.len().cast_signed()
    }

    pub fn from_row(row: &daily_visit::Model) -> Result<Self> {
        let members = RoaringTreemap::deserialize_from(&*row.members).map_err(Error::internal)?;
        let mut visits = Self { members, ..Self::default() };
        visits.visitors.update(&HllSketch::deserialize(&row.visitors).map_err(Error::internal)?);
        Ok(visits)
    }

    pub fn to_row(&self, day: Day) -> Result<daily_visit::Model> {
        let mut members = Vec::with_capacity(self.members.serialized_size());
        self.members.serialize_into(&mut members).map_err(Error::internal)?;
        let visitors = self.visitors.serialize(HllType::Hll4);
        Ok(daily_visit::Model { day: day.0, visitors, members })
    }
}
