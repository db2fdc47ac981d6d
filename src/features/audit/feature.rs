use crate::registry::InExport::LeftOut;
use crate::registry::OnErasure::Kept;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    let unchanging = Kept("nothing ever changes the log");
    feature
        .table("audit_entry")
        .member("actor_id", unchanging, LeftOut("it is for the staff"))
        .member(
            "member_id",
            unchanging,
            LeftOut("notifications hold the reasons that the member was given"),
        );
}
