use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.table("site");
}
