//! Every mutation and private field, as every kind of caller.
//!
//! A row has a letter for each of `COLUMNS`, and its input names the owner's things:
//! `+` succeeds, `0` is null, `U` is UNAUTHENTICATED, `F` is FORBIDDEN, and `N`, `I` and `C` are the
//! mistakes NOT_FOUND, INVALID and CONFLICT.

use std::collections::BTreeSet;

use crate::support::*;

const COLUMNS: [&str; 9] = [
    "visitor",
    "inactive member",
    "member",
    "moderator",
    "administrator",
    "owner's read token",
    "owner's read and write token",
    "moderator's read and moderate token",
    "owner",
];
const ANYONE: &str = "+++++++++";
const WRITERS: &str = "UF+++F+F+";
const MODERATORS: &str = "UFF++FF+F";
const ADMINISTRATORS: &str = "UFFF+FFFF";
/// Each acts on their own account.
const SESSIONS: &str = "U++++FFF+";
const ACTIVE_SESSIONS: &str = "UF+++FFF+";
/// Single sign-on is off here. tests/clients has a provider.
const OFF: &str = "FFFFFFFFF";

struct Cast {
    site: Site,
    node: Node,
    sink: MailSink,
    gateway: SmsGateway,
    callers: Vec<Client>,
    tried: BTreeSet<String>,
}

impl Cast {
    async fn gather() -> Self {
        let (site, node, sink, gateway) = Site::with_services().await;
        node.member("inactive").await;
        for name in ["member", "moderator", "admin", "owner", "other"] {
            sink.active_member(&node, name).await;
        }
        site.appoint(&node, "moderator", "moderator").await;
        site.appoint(&node, "admin", "admin").await;
        let mut cast =
            Self { site, node, sink, gateway, callers: Vec::new(), tried: BTreeSet::new() };
        cast.sign_in().await;
        cast
    }

    async fn sign_in(&mut self) {
        let node = &self.node;
        let (moderator, owner) = (node.login("moderator").await, node.login("owner").await);
        self.callers = vec![
            Client::clone(node),
            node.login("inactive").await,
            node.login("member").await,
            moderator.clone(),
            node.login("admin").await,
            owner.api_token(&["READ"]).await,
            owner.api_token(&["READ", "WRITE"]).await,
            moderator.api_token(&["READ", "MODERATE"]).await,
            owner,
        ];
    }

    fn owner(&self) -> Client {
        self.callers[8].clone()
    }

    /// `input` is made afresh for each column. Null is a mutation that takes none.
    async fn check_each(
        &mut self,
        name: &str,
        expected: &str,
        input: impl AsyncFn(usize, &Client) -> Value,
    ) {
        let mut letters = ['?'; 9];
        // Tokens first, since their members' acts may revoke them.
        for column in [5, 6, 7, 0, 1, 2, 3, 4, 8] {
            let caller = &self.callers[column];
            let reply = match input(column, caller).await {
                Value::Null => {
                    caller
                        .send(
                            &format!("mutation {{ {name} {{ userErrors {{ code }} }} }}"),
                            json!({}),
                        )
                        .await
                }
                input => caller.send(&Client::mutation(name, ""), json!({ "input": input })).await,
            };
            letters[column] = letter(&reply, &reply["data"][name]);
        }
        self.compare(&format!("Mutation.{name}"), String::from_iter(letters), expected);
    }

    async fn check(&mut self, name: &str, expected: &str, input: Value) {
        self.check_each(name, expected, async |_, _| input.clone()).await;
    }

    async fn check_read(&mut self, name: &str, expected: &str, query: &str, pointer: &str) {
        let mut letters = String::new();
        for caller in &self.callers {
            let reply = caller.send(query, json!({})).await;
            letters.push(letter(&reply, reply["data"].pointer(pointer).unwrap_or(&Value::Null)));
        }
        self.compare(name, letters, expected);
    }

    fn compare(&mut self, name: &str, letters: String, expected: &str) {
        assert_eq!(letters, expected, "{name}, as {COLUMNS:?}");
        self.tried.insert(name.into());
    }

    /// Each field of a type, with a selection that fits it.
    async fn fields_of(&self, name: &str) -> Vec<(String, &'static str)> {
        let query = format!(
            r#"{{ __type(name: "{name}") {{ fields {{ name type {{ kind ofType {{ kind }} }} }} }} }}"#
        );
        let fields = self.node.get(&query).await["fields"].take();
        let selection = |field: &Value| {
            let kinds = field["type"].to_string();
            if kinds.contains("SCALAR") || kinds.contains("ENUM") { "" } else { "{ __typename }" }
        };
        fields
            .as_array()
            .unwrap()
            .iter()
            .map(|field| (field["name"].as_str().unwrap().into(), selection(field)))
            .collect()
    }

    async fn assert_all_were_tried(&self, type_name: &str) {
        for (field, _) in self.fields_of(type_name).await {
            assert!(
                self.tried.contains(&format!("{type_name}.{field}")),
                "give {type_name}.{field} a row"
            );
        }
    }
}

fn letter(reply: &Value, result: &Value) -> char {
    let code = reply["errors"][0]["extensions"]["code"]
        .as_str()
        .or(result["userErrors"][0]["code"].as_str());
    match code {
        None if result.is_null() => '0',
        None => '+',
        Some(code @ ("UNAUTHENTICATED" | "FORBIDDEN" | "NOT_FOUND" | "INVALID" | "CONFLICT")) => {
            code.chars().next().unwrap()
        }
        Some(_) => panic!("{reply}"),
    }
}

async fn notification_of(member: &Client) -> Value {
    let latest = async || {
        let viewer = member.get("{ viewer { notifications { nodes { id } } } }").await;
        viewer["notifications"]["nodes"][0]["id"].clone()
    };
    eventually("a notification", async || latest().await.is_string()).await;
    latest().await
}

async fn community_rows(cast: &mut Cast) {
    let (owner, other) = (cast.owner(), cast.node.login("other").await);
    let (question, others_question) =
        (owner.ask_tagged("Mine?", &["ale"]).await, other.ask("Theirs?").await);
    let (answer, message) =
        (other.answer(&question, "So.").await, other.message(&owner, "Hello").await);
    let (other_id, owners_comment) =
        (other.id().await, async || json!({ "postId": owner.comment(&question, "Mine").await }));

    cast.check("askQuestion", WRITERS, json!({ "title": "Why?", "body": "So." })).await;
    cast.check("postAnswer", WRITERS, json!({ "questionId": question, "body": "So." })).await;
    cast.check("postComment", WRITERS, json!({ "parentId": question, "body": "So." })).await;
    cast.check("vote", WRITERS, json!({ "subjectId": others_question, "direction": "UP" })).await;
    cast.check("recordView", ANYONE, json!({ "questionId": question })).await;
    cast.check(
        "editPost",
        "UFFFFF+F+",
        json!({ "postId": question, "baseRevision": 1, "body": "Edited" }),
    )
    .await;
    cast.check_each("deletePost", "UFFFFF+F+", async |_, _| owners_comment().await).await;
    let deleted = async |_, _: &Client| {
        let comment = owners_comment().await;
        owner.change("deletePost", comment.clone()).await;
        comment
    };
    cast.check_each("restorePost", "UFNNNF+F+", deleted).await;
    for name in ["acceptAnswer", "unacceptAnswer"] {
        cast.check(name, "UFFFFF+F+", json!({ "answerId": answer })).await;
    }
    let description = json!({ "tagId": owner.get(r#"{ tag(name: "ale") { id } }"#).await["id"], "description": "Ale" });
    let moderator = cast.callers[3].clone();
    let described = async |_, _: &Client| {
        moderator
            .change("describeTag", json!({ "tagId": description["tagId"], "description": "" }))
            .await;
        owner.change("describeTag", description.clone()).await;
        description.clone()
    };
    cast.check_each("describeTag", "UFF++F+++", described).await;
    for name in ["addBookmark", "removeBookmark"] {
        cast.check(name, WRITERS, json!({ "postId": question })).await;
    }
    for name in ["follow", "unfollow"] {
        cast.check(name, WRITERS, json!({ "subjectId": other_id })).await;
    }
    for name in ["block", "unblock"] {
        cast.check(name, WRITERS, json!({ "userId": other_id })).await;
    }
    cast.check("sendMessage", WRITERS, json!({ "recipientId": other_id, "body": "Hi" })).await;
    cast.check("signalTyping", WRITERS, json!({ "recipientId": other_id })).await;
    cast.check("markMessagesRead", "UFNNNF+F+", json!({ "messageId": message })).await;
    cast.check_each(
        "deleteMessage",
        "UFNNNF+F+",
        async |_, _| json!({ "messageId": other.message(&owner, "Hi").await }),
    )
    .await;
    cast.check(
        "markNotificationsRead",
        "UFNNNF+F+",
        json!({ "notificationId": notification_of(&owner).await }),
    )
    .await;
    cast.check(
        "setNotificationPreference",
        WRITERS,
        json!({ "kind": "UPVOTE", "isEnabled": false }),
    )
    .await;
    cast.check("updateProfile", WRITERS, json!({ "bio": "Hello" })).await;
    cast.check("setRole", ADMINISTRATORS, json!({ "userId": other_id, "role": "ADMINISTRATOR" }))
        .await;

    let upload = async || owner.upload(picture(4)).await.unwrap();
    cast.check("setAvatar", "UFNNNF+F+", json!({ "uploadId": upload().await["id"] })).await;
    cast.check_each(
        "deleteUpload",
        "UFN++F+++",
        async |_, _| json!({ "url": upload().await["url"] }),
    )
    .await;
    let mut letters = String::new();
    for caller in &cast.callers {
        let (_, reply) = caller.try_upload(picture(4)).await;
        letters.push(letter(&reply, &reply));
    }
    cast.compare("POST /uploads", letters, WRITERS);
}

async fn staff_rows(cast: &mut Cast) {
    let (owner, other, admin) =
        (cast.owner(), cast.node.login("other").await, cast.callers[4].clone());
    let (question, troll) =
        (owner.ask("Mine?").await, cast.sink.active_member(&cast.node, "troll").await.id().await);
    cast.check("report", WRITERS, json!({ "subjectId": troll, "reason": "SPAM" })).await;
    let case = async |_, _: &Client| {
        other.change("report", json!({ "subjectId": troll, "reason": "SPAM" })).await;
        json!({ "caseId": admin.cases(1, "").await[0]["id"], "verdict": "KEEP" })
    };
    cast.check_each("settleCase", MODERATORS, case).await;
    cast.check("hidePost", MODERATORS, json!({ "postId": question, "reason": "Rude" })).await;
    cast.check("showPost", MODERATORS, json!({ "postId": question })).await;
    let edit = json!({ "postId": question, "baseRevision": 1, "body": "Mended" });
    let edited = owner.mutate("editPost", edit, "post { revisions { nodes { id } } }").await;
    let revision = &edited["post"]["revisions"]["nodes"][1]["id"];
    cast.check("hideRevision", MODERATORS, json!({ "revisionId": revision, "reason": "Rude" }))
        .await;
    cast.check("resetUsername", MODERATORS, json!({ "userId": troll, "reason": "Rude" })).await;
    cast.check("markQuestion", MODERATORS, json!({ "questionId": question, "isPinned": true }))
        .await;
    cast.check("suspendUser", MODERATORS, json!({ "userId": troll, "hours": 1, "reason": "Rude" }))
        .await;
    cast.check("banUser", MODERATORS, json!({ "userId": troll, "reason": "Rude" })).await;
    for name in ["removeSpammer", "reinstateUser"] {
        cast.check(name, MODERATORS, json!({ "userId": troll })).await;
    }
    cast.check("updateSiteSettings", ADMINISTRATORS, json!({ "name": "Ask" })).await;
    cast.check("setWords", ADMINISTRATORS, json!({ "words": ["darn"], "rule": "MASK" })).await;
    cast.check("removeWords", ADMINISTRATORS, json!({ "words": ["darn"] })).await;
    cast.check("announce", ADMINISTRATORS, json!({ "body": "Hello" })).await;

    // Its name leads to loopback, so nothing is ever sent.
    let hook = json!({ "url": "http://localhost:1/", "events": ["COMMENT_POSTED"] });
    let made = admin.mutate("createWebhook", hook.clone(), "webhook { id }").await;
    let webhook = json!({ "webhookId": made["webhook"]["id"] });
    owner.comment(&question, "So.").await;
    let query = "{ admin { webhooks { deliveries { nodes { id } } } } }";
    let delivery =
        async || admin.get(query).await["webhooks"][0]["deliveries"]["nodes"][0]["id"].clone();
    eventually("a delivery", async || delivery().await.is_string()).await;
    cast.check("resendWebhookDelivery", ADMINISTRATORS, json!({ "deliveryId": delivery().await }))
        .await;
    cast.check("updateWebhook", ADMINISTRATORS, webhook.clone()).await;
    cast.check("deleteWebhook", ADMINISTRATORS, webhook).await;
    cast.check("createWebhook", ADMINISTRATORS, hook).await;
}

async fn lifting_rows(cast: &mut Cast) {
    let owner = cast.owner();
    let lift = async || json!({ "liftId": owner.lift("SQUAT", 100.0, 80.0, "MALE").await });
    let claim = json!({ "kind": "SQUAT", "weight": 100, "bodyweight": 80, "sex": "MALE" });
    cast.check("recordLift", WRITERS, claim).await;
    cast.check_each("deleteLift", "UFNNNF+F+", async |_, _| lift().await).await;
    cast.check(
        "strikeLift",
        MODERATORS,
        json!({ "liftId": lift().await["liftId"], "reason": "No" }),
    )
    .await;
    // Rows with no video, so that this needs no ffmpeg.
    let row = "INSERT INTO bar_path (member_id, duration, frame_count, frame_id, width, height, state, run, percent, created_at) \
        SELECT id, 1000, 30, 0, 99, 99, 4, 1, 100, 0 FROM member WHERE username = 'owner'";
    cast.site.sql(&[row; 2].join(";")).await;
    let latest = async || owner.get("{ barPaths { nodes { id } } }").await["nodes"][0]["id"].take();
    let (id, plate) = (latest().await, json!({ "x": 0, "y": 0, "width": 20, "height": 20 }));
    cast.check_read(
        "barPath",
        "U0000++0+",
        &format!("{{ barPath(id: {id}) {{ id }} }}"),
        "/barPath",
    )
    .await;
    cast.check("trackBarPath", "UFNNNFCFC", json!({ "barPathId": id, "plate": plate })).await;
    let input = async |_, _: &Client| json!({ "barPathId": latest().await });
    cast.check_each("deleteBarPath", "UFNNNF+F+", input).await;
}

async fn visitors_rows(cast: &mut Cast) {
    let (node, sink, gateway) =
        (Client::clone(&cast.node), cast.sink.clone(), cast.gateway.clone());
    let address = |column| format!("new{column}@example.com");
    let phone = "+8613800138000";
    cast.check("createCaptcha", ANYONE, Value::Null).await;
    cast.check_each("register", ANYONE, async |n, _| json!({ "username": format!("new{n}"), "email": address(n), "password": PASSWORD })).await;
    cast.check_each(
        "confirmEmail",
        ANYONE,
        async |n, _| json!({ "token": sink.next(&address(n)).await.token() }),
    )
    .await;
    cast.check_each("requestPasswordReset", ANYONE, async |n, _| json!({ "email": address(n) }))
        .await;
    cast.check_each("resetPassword", ANYONE, async |n, _| json!({ "token": sink.next(&address(n)).await.token(), "newPassword": PASSWORD })).await;
    let login = json!({ "login": "new0", "password": PASSWORD });
    cast.check("login", ANYONE, login.clone()).await;
    let (_, codes) = node.login("new0").await.enable_totp().await;
    let ticket = async || {
        node.mutate("login", login.clone(), "secondFactorTicket").await["secondFactorTicket"].take()
    };
    cast.check_each(
        "completeLogin",
        ANYONE,
        async |n, _| json!({ "ticket": ticket().await, "code": codes[n] }),
    )
    .await;
    let site = &cast.site;
    let mut stopped_resets = Vec::new();
    for n in 0..COLUMNS.len() {
        let address = format!("squatter{n}@example.com");
        node.member(&format!("squatter{n}")).await;
        sink.next(&address).await;
        site.sql(&format!("UPDATE credential SET totp_secret = '' WHERE email = '{address}'"))
            .await;
        stopped_resets.push(crate::recovery::stopped_reset(&node, &sink, &address).await);
    }
    cast.check_each("releaseEmail", ANYONE, async |n, _| stopped_resets[n].clone()).await;
    cast.check("requestPhoneCode", ANYONE, json!({ "phone": phone })).await;
    cast.check_each(
        "loginWithPhone",
        ANYONE,
        async |_, _| json!({ "phone": phone, "code": gateway.code(&node, phone).await }),
    )
    .await;
    cast.check("startOidc", OFF, Value::Null).await;
    cast.check("loginWithOidc", OFF, json!({ "flowKey": "k", "state": "s", "code": "c" })).await;
    cast.check(
        "linkOidc",
        "UFFFFFFFF",
        json!({ "password": PASSWORD, "flowKey": "k", "state": "s", "code": "c" }),
    )
    .await;
}

async fn account_rows(cast: &mut Cast) {
    let (node, gateway, owner) = (Client::clone(&cast.node), cast.gateway.clone(), cast.owner());
    let password = json!({ "password": PASSWORD });
    cast.check_each(
        "changeEmail",
        SESSIONS,
        async |n, _| json!({ "password": PASSWORD, "email": format!("moved{n}@example.com") }),
    )
    .await;
    cast.check("resendConfirmation", SESSIONS, Value::Null).await;
    let new_phone = async |n, _: &Client| {
        let phone = format!("+861380013810{n}");
        json!({ "password": PASSWORD, "phone": phone, "code": gateway.code(&node, &phone).await })
    };
    cast.check_each("changePhone", ACTIVE_SESSIONS, new_phone).await;
    cast.check("removeSignInMethod", SESSIONS, json!({ "password": PASSWORD, "method": "PHONE" }))
        .await;
    cast.check("exportData", SESSIONS, password.clone()).await;
    cast.check(
        "createApiToken",
        ACTIVE_SESSIONS,
        json!({ "password": PASSWORD, "name": "new", "scopes": ["READ"] }),
    )
    .await;
    cast.check(
        "revokeSignIn",
        "UNNNNFFF+",
        json!({ "id": owner.account("apiTokens { id }").await["apiTokens"][0]["id"] }),
    )
    .await;
    cast.check("revokeOtherSessions", SESSIONS, Value::Null).await;

    cast.check("startTotp", ACTIVE_SESSIONS, password.clone()).await;
    let apps = parking_lot::Mutex::new(std::collections::HashMap::new());
    let first_code = async |n, caller: &Client| {
        let reply =
            caller.send(&Client::mutation("startTotp", "url"), json!({ "input": password })).await;
        let app = reply.pointer("/data/startTotp/url").map(Authenticator::from_url);
        let code = app.as_ref().map_or("000000".into(), |app| app.code(0));
        apps.lock().insert(n, app);
        json!({ "code": code })
    };
    cast.check_each("enableTotp", ACTIVE_SESSIONS, first_code).await;
    for name in ["renewRecoveryCodes", "disableTotp"] {
        cast.site.sql("UPDATE credential SET totp_step = 0").await;
        let code = |n| apps.lock()[&n].as_ref().map_or("000000".into(), |app| app.code(0));
        cast.check_each(
            name,
            "UI+++FFF+",
            async |n, _| json!({ "password": PASSWORD, "code": code(n) }),
        )
        .await;
    }

    cast.check(
        "changePassword",
        SESSIONS,
        json!({ "password": PASSWORD, "newPassword": PASSWORD }),
    )
    .await;
    cast.sign_in().await;
    cast.check("logout", "U++++++++", Value::Null).await;
    cast.sign_in().await;
    cast.check("deleteAccount", SESSIONS, json!({ "password": PASSWORD, "posts": "PURGE" })).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_mutation_admits_exactly_whom_it_should() {
    let mut cast = Cast::gather().await;
    Box::pin(community_rows(&mut cast)).await;
    Box::pin(staff_rows(&mut cast)).await;
    Box::pin(lifting_rows(&mut cast)).await;
    Box::pin(visitors_rows(&mut cast)).await;
    Box::pin(account_rows(&mut cast)).await;
    cast.assert_all_were_tried("Mutation").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_private_field_is_shown_to_exactly_whom_it_should_be() {
    let mut cast = Cast::gather().await;
    let (owner, other) = (cast.owner(), cast.node.login("other").await);
    let asked = owner
        .mutate(
            "askQuestion",
            json!({ "title": "Why?", "body": "So.", "clientKey": "k1" }),
            "question { id }",
        )
        .await;
    let (question, other_id) = (&asked["question"]["id"], other.id().await);
    other.answer(question, "So.").await;
    let deleted = owner.comment(question, "Oops").await;
    owner.change("deletePost", json!({ "postId": deleted })).await;
    let image = owner.upload(picture(4)).await.unwrap();

    const OWNERS_ALONE: &str = "00000++0+";
    let session = owner.account("id sessions { id }").await;
    for (name, id, expected) in [
        ("a message", &other.message(&owner, "Hello").await, OWNERS_ALONE),
        ("a notification", &notification_of(&owner).await, OWNERS_ALONE),
        ("a deleted post", &deleted, "000000000"),
        ("a viewer", &owner.get("{ viewer { id } }").await["id"], "000000000"),
        ("an account", &session["id"], "000000000"),
        ("a session", &session["sessions"][0]["id"], "000000000"),
        ("an upload", &image["id"], "000000000"),
    ] {
        cast.check_read(name, expected, &format!("{{ node(id: {id}) {{ id }} }}"), "/node").await;
    }
    cast.check_read(
        "Post.clientKey",
        OWNERS_ALONE,
        &format!("{{ question(id: {question}) {{ clientKey }} }}"),
        "/question/clientKey",
    )
    .await;
    cast.check_read(
        "followed",
        "U++++++++",
        "{ questions(followed: true) { __typename } }",
        "/questions",
    )
    .await;

    cast.check_read(
        "Post.sourceBody",
        OWNERS_ALONE,
        &format!("{{ question(id: {question}) {{ sourceBody }} }}"),
        "/question/sourceBody",
    )
    .await;
    cast.check_read(
        "postRecord",
        "000++++++",
        &format!("{{ postRecord(postId: {deleted}) {{ id }} }}"),
        "/postRecord",
    )
    .await;
    cast.check_read("staff", MODERATORS, "{ staff { auditLog { __typename } } }", "/staff").await;
    cast.check_read("admin", ADMINISTRATORS, "{ admin { members { __typename } } }", "/admin")
        .await;
    cast.check_read("statistics", ADMINISTRATORS, "{ statistics { __typename } }", "/statistics")
        .await;

    // All the rest hangs on `viewer`, which takes no argument that could name another member.
    for (field, selection) in cast.fields_of("Viewer").await {
        let (arguments, expected) = match &*field {
            "account" => (String::new(), "0++++FFF+"),
            "conversation" => (format!("(userId: {other_id})"), OWNERS_ALONE),
            _ => (String::new(), "0++++++++"),
        };
        let query = format!("{{ viewer {{ {field}{arguments} {selection} }} }}");
        cast.check_read(&format!("Viewer.{field}"), expected, &query, &format!("/viewer/{field}"))
            .await;
    }
    for (field, selection) in cast.fields_of("Account").await {
        let expected = match &*field {
            "phone" | "pendingEmail" | "removedPhoneEnding" => "00000FFF0",
            "confirmationMail" => "0+000FFF0",
            _ => "0++++FFF+",
        };
        let query = format!("{{ viewer {{ account {{ {field} {selection} }} }} }}");
        cast.check_read(
            &format!("Account.{field}"),
            expected,
            &query,
            &format!("/viewer/account/{field}"),
        )
        .await;
    }
    for (column, caller) in cast.callers.iter().enumerate() {
        let own = caller.get("{ viewer { email uploads { nodes { id } } deletedPosts { nodes { id } } conversations { nodes { id } } } }").await;
        let sees_owners = own["email"] == "owner@example.com";
        assert_eq!(sees_owners, OWNERS_ALONE.as_bytes()[column] == b'+', "{}", COLUMNS[column]);
        assert_eq!(
            own.to_string().matches("\"id\"").count(),
            3 * usize::from(sees_owners),
            "{}",
            COLUMNS[column]
        );
    }

    let (thread, bar_path) =
        (format!("(questionId: {question})"), format!("(barPathId: {question})"));
    for (field, selection) in cast.fields_of("Subscription").await {
        let (arguments, expected) = match &*field {
            "votesChanged" | "answerPosted" | "threadChanged" | "viewerCount" => (&*thread, ANYONE),
            "barPathChanged" => (&*bar_path, "U++++++++"),
            "newQuestionCount" => ("", ANYONE),
            "reviewQueueChanged" => ("", MODERATORS),
            _ => ("", "U++++++++"),
        };
        let mut letters = String::new();
        for caller in &cast.callers {
            let mut socket = caller
                .watch(&format!("subscription {{ {field}{arguments} {selection} }}"), json!({}))
                .await;
            socket.subscribe("2", "{ __typename }", json!({})).await;
            let first = socket.receive().await;
            letters.push(if first["type"] == "error" {
                letter(&json!({ "errors": first["payload"] }), &first)
            } else {
                '+'
            });
        }
        cast.compare(&format!("Subscription.{field}"), letters, expected);
    }
}
