use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.tables(&["import_mark", "imported_row"]);
}
