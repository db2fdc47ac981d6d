//! A visitor or member who calls the API over HTTP.

use reqwest::RequestBuilder;

use super::{Socket, Value, json};

pub const PASSWORD: &str = "vivid-otter-plum-canyon";

#[derive(Clone)]
pub struct Client {
    pub address: String,
    pub token: Option<String>,
    pub http: reqwest::Client,
    pub(super) headers: Vec<(&'static str, String)>,
}

/// The code of a reply's first error.
pub fn error_code(reply: &Value) -> &str {
    reply["errors"][0]["extensions"]["code"]
        .as_str()
        .unwrap_or_else(|| panic!("no error in {reply}"))
}

/// A payload's user errors, each as `CODE field`.
pub fn mistakes(payload: &Value) -> Vec<String> {
    let spell = |error: &Value| {
        format!("{} {}", error["code"].as_str().unwrap(), error["field"].as_str().unwrap_or("-"))
    };
    payload["userErrors"].as_array().unwrap().iter().map(spell).collect()
}

/// One field of each item of a list, by JSON pointer.
pub fn pluck(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().clone()).collect()
}

impl Client {
    pub fn new(address: &str) -> Self {
        // With no roots, since loading the system's takes long and nothing here is HTTPS.
        let http =
            reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(super::PATIENCE);
        let http = http.build().unwrap();
        Self { address: address.into(), token: None, http, headers: Vec::new() }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn with_token(&self, token: &Value) -> Self {
        Self { token: Some(token.as_str().unwrap().into()), ..self.clone() }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        Self { headers: [&self.headers[..], &[(name, value.into())]].concat(), ..self.clone() }
    }

    /// The same member, at another server.
    pub fn at(&self, other: &Self) -> Self {
        Self { token: self.token.clone(), ..other.clone() }
    }

    pub fn request(&self) -> RequestBuilder {
        self.request_to("/graphql")
    }

    pub fn request_to(&self, path: &str) -> RequestBuilder {
        let request = self.http.post(self.url(path));
        let request = self
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn post(&self, body: Value) -> Value {
        self.request().json(&body).send().await.unwrap().json().await.unwrap()
    }

    /// The whole reply.
    pub async fn send(&self, query: &str, variables: Value) -> Value {
        self.post(json!({ "query": query, "variables": variables })).await
    }

    /// The one root field of an operation that must succeed.
    pub async fn run(&self, query: &str, variables: Value) -> Value {
        let reply = self.send(query, variables).await;
        assert!(reply.get("errors").is_none(), "{query}: {reply}");
        reply["data"].as_object().unwrap().values().next().unwrap().clone()
    }

    pub async fn get(&self, query: &str) -> Value {
        self.run(query, json!({})).await
    }

    /// Some fields of the object with this id, of the given type.
    pub async fn node(&self, id: &Value, on: &str, fields: &str) -> Value {
        self.run(
            &format!("query($id: ID!) {{ node(id: $id) {{ ... on {on} {{ {fields} }} }} }}"),
            json!({ "id": id }),
        )
        .await
    }

    /// The document of a mutation that takes `$input`.
    pub fn mutation(name: &str, fields: &str) -> String {
        let input = format!("{}{}Input", name[..1].to_uppercase(), &name[1..]);
        format!(
            "mutation($input: {input}!) {{ {name}(input: $input) {{ {fields} userErrors {{ code field message }} }} }}"
        )
    }

    /// The payload of a mutation, user errors included.
    pub async fn mutate(&self, name: &str, input: Value, fields: &str) -> Value {
        self.run(&Self::mutation(name, fields), json!({ "input": input })).await
    }

    /// A mutation that must succeed.
    pub async fn change(&self, name: &str, input: Value) {
        assert_eq!(self.mutate(name, input, "").await["userErrors"], json!([]), "{name}");
    }

    /// Each notification as `KIND actor`. All must be unread.
    pub async fn inbox(&self) -> Vec<String> {
        let viewer = self.get("{ viewer { unreadNotificationCount notifications { nodes { kind actor { username } } } } }").await;
        let nodes = viewer["notifications"]["nodes"].as_array().unwrap();
        assert_eq!(viewer["unreadNotificationCount"], nodes.len());
        nodes
            .iter()
            .map(|n| {
                format!(
                    "{} {}",
                    n["kind"].as_str().unwrap(),
                    n["actor"]["username"].as_str().unwrap()
                )
            })
            .collect()
    }

    async fn create(&self, name: &str, input: Value, object: &str) -> Value {
        let payload = self.mutate(name, input, &format!("{object} {{ id }}")).await;
        assert_eq!(payload["userErrors"], json!([]));
        payload[object]["id"].clone()
    }

    pub async fn register(&self, username: &str, email: &str, password: &str) -> Value {
        self.mutate(
            "register",
            json!({ "username": username, "email": email, "password": password }),
            "token",
        )
        .await
    }

    pub async fn member(&self, username: &str) -> Self {
        self.with_token(
            &self.register(username, &format!("{username}@example.com"), PASSWORD).await["token"],
        )
    }

    /// The member's `User.id`.
    pub async fn id(&self) -> Value {
        self.get("{ viewer { user { id } } }").await["user"]["id"].clone()
    }

    pub async fn follow(&self, subject: &Value) {
        self.change("follow", json!({ "subjectId": subject })).await;
    }

    pub async fn message(&self, recipient: &Self, body: &str) -> Value {
        self.create(
            "sendMessage",
            json!({ "recipientId": recipient.id().await, "body": body }),
            "message",
        )
        .await
    }

    pub async fn ask(&self, title: &str) -> Value {
        self.ask_tagged(title, &[]).await
    }

    pub async fn ask_tagged(&self, title: &str, tags: &[&str]) -> Value {
        self.create(
            "askQuestion",
            json!({ "title": title, "body": "Some detail.", "tags": tags }),
            "question",
        )
        .await
    }

    pub async fn answer(&self, question: &Value, body: &str) -> Value {
        self.create("postAnswer", json!({ "questionId": question, "body": body }), "answer").await
    }

    pub async fn comment(&self, parent: &Value, body: &str) -> Value {
        self.create("postComment", json!({ "parentId": parent, "body": body }), "comment").await
    }

    pub async fn lift(&self, kind: &str, weight: f64, bodyweight: f64, sex: &str) -> Value {
        let input = json!({ "kind": kind, "weight": weight, "bodyweight": bodyweight, "sex": sex });
        self.create("recordLift", input, "lift").await
    }

    /// The subject with its new counts.
    pub async fn vote(&self, subject: &Value, direction: &str) -> Value {
        let fields = "subject { score upvoteCount downvoteCount viewerVote }";
        let payload = self
            .mutate("vote", json!({ "subjectId": subject, "direction": direction }), fields)
            .await;
        assert_eq!(payload["userErrors"], json!([]));
        payload["subject"].clone()
    }

    /// An acknowledged socket of this member or visitor.
    pub async fn socket(&self) -> Socket {
        let mut socket = Socket::connect(self, "graphql-transport-ws", None).await.unwrap();
        socket.init(self).await;
        assert_eq!(socket.receive().await["type"], "connection_ack");
        socket
    }

    /// A socket on which the subscription is already in force.
    pub async fn watch(&self, query: &str, variables: Value) -> Socket {
        let mut socket = self.socket().await;
        socket.subscribe("1", query, variables).await;
        socket.settle().await;
        socket
    }
}
