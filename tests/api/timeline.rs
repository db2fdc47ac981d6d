use std::collections::HashSet;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

/// The whole timeline, read in small pages. Each item is its verb, its thing and its actors.
async fn read(member: &Client) -> Vec<Value> {
    let query = "query($after: String) { viewer { timeline(first: 4, after: $after) { pageInfo { hasNextPage endCursor }
        nodes { verb actorCount actors { id } followed { id } post { id ... on Answer { question { id } } } } } } }";
    let (mut items, mut after) = (Vec::new(), Value::Null);
    loop {
        let page = member.run(query, json!({ "after": after })).await["timeline"].clone();
        for item in page["nodes"].as_array().unwrap() {
            let thing = match item["verb"].as_str().unwrap() {
                "FOLLOWED" => &item["followed"]["id"],
                "ANSWERED" => &item["post"]["question"]["id"],
                _ => &item["post"]["id"],
            };
            assert_eq!(item["actorCount"], item["actors"].as_array().unwrap().len());
            items.push(json!([item["verb"], thing, pluck(&item["actors"], "/id")]));
        }
        if page["pageInfo"]["hasNextPage"] == false {
            return items;
        }
        after = page["pageInfo"]["endCursor"].clone();
    }
}

#[tokio::test]
async fn actors_merge_and_changes_show_at_once() {
    let (site, node) = Site::running().await;
    let (ann, bob, cat, dan) = (
        node.member("ann").await,
        node.member("bob").await,
        node.member("cat").await,
        node.member("dan").await,
    );
    let (bob_id, cat_id) = (bob.id().await, cat.id().await);
    let question = dan.ask("Why?").await;
    bob.vote(&question, "UP").await;
    let answer = bob.answer(&question, "So.").await;
    cat.vote(&question, "UP").await;
    site.finish_jobs().await;
    assert_eq!(read(&ann).await, [Value::Null; 0]);

    ann.follow(&bob_id).await;
    ann.follow(&cat_id).await;
    let answered = json!(["ANSWERED", question, [bob_id]]);
    assert_eq!(
        read(&ann).await,
        [json!(["UPVOTED", question, [cat_id, bob_id]]), answered.clone()]
    );
    ann.change("unfollow", json!({ "subjectId": cat_id })).await;
    let upvoted = json!(["UPVOTED", question, [bob_id]]);
    assert_eq!(read(&ann).await, [answered, upvoted.clone()]);
    bob.change("deletePost", json!({ "postId": answer })).await;
    assert_eq!(read(&ann).await, [upvoted]);
    ann.change("block", json!({ "userId": dan.id().await })).await;
    assert_eq!(read(&ann).await, [Value::Null; 0]);
}

struct Deed {
    verb: &'static str,
    thing: Value,
    actor: Value,
    sources: Vec<Value>,
    /// The post concerned, and its author.
    post: Option<(Value, Value)>,
}

/// What happened, kept by the test, from which a plain pull is worked out.
#[derive(Default)]
struct History {
    deeds: Vec<Deed>,
    /// Each holds pairs of a member and what they follow, block or upvote.
    follows: HashSet<(Value, Value)>,
    blocks: HashSet<(Value, Value)>,
    upvotes: HashSet<(Value, Value)>,
    deleted: HashSet<Value>,
}

impl History {
    fn add(&mut self, deed: Deed) {
        let is_repeat = |other: &Deed| {
            (other.verb, &other.thing, &other.actor) == (deed.verb, &deed.thing, &deed.actor)
        };
        if deed.verb == "ANSWERED" || !self.deeds.iter().any(is_repeat) {
            self.deeds.push(deed);
        }
    }

    fn pull(&self, reader: &Value) -> Vec<Value> {
        let pair = |a: &Value, b: &Value| (a.clone(), b.clone());
        let is_blocked = |other: &Value| self.blocks.contains(&pair(reader, other));
        let is_shown = |deed: &&Deed| {
            deed.sources.iter().any(|source| self.follows.contains(&pair(reader, source)))
                && deed.actor != *reader
                && !is_blocked(&deed.actor)
                && !is_blocked(&deed.thing)
                && deed.post.as_ref().is_none_or(|(post, author)| {
                    !self.deleted.contains(post) && !is_blocked(author)
                })
                && (deed.verb != "UPVOTED"
                    || self.upvotes.contains(&pair(&deed.actor, &deed.thing)))
                && (deed.verb != "FOLLOWED"
                    || self.follows.contains(&pair(&deed.actor, &deed.thing)))
        };
        let mut items: Vec<(&str, &Value, Vec<&Value>)> = Vec::new();
        for deed in self.deeds.iter().rev().filter(is_shown) {
            match items.iter_mut().find(|item| (item.0, item.1) == (deed.verb, &deed.thing)) {
                Some(item) if item.2.contains(&&deed.actor) => {}
                Some(item) => item.2.push(&deed.actor),
                None => items.push((deed.verb, &deed.thing, vec![&deed.actor])),
            }
        }
        items.iter().map(|item| json!(item)).collect()
    }
}

#[tokio::test]
async fn pushed_and_pulled_together_equal_a_plain_pull() {
    let (site, node) = Site::running().await;
    let (mut members, mut history, mut random) =
        (Vec::new(), History::default(), StdRng::seed_from_u64(11));
    for n in 0..5 {
        let member = node.member(&format!("member{n}")).await;
        members.push((member.id().await, member));
    }
    let (mut questions, mut answers, mut followable) =
        (Vec::new(), Vec::<(Value, Value)>::new(), Vec::new());
    followable.extend(members.iter().flat_map(|(id, _)| [id.clone(), id.clone()]));
    let mut longest = 0;
    for step in 0..240 {
        let (me, member) = members.choose(&mut random).unwrap();
        let deed = |verb, thing: &Value, source: Option<&Value>, post| Deed {
            verb,
            thing: thing.clone(),
            actor: me.clone(),
            sources: source.into_iter().chain([me]).cloned().collect(),
            post,
        };
        let set = |pairs: &mut HashSet<_>, other: &Value, is_on| {
            if is_on {
                pairs.insert((me.clone(), other.clone()))
            } else {
                pairs.remove(&(me.clone(), other.clone()))
            }
        };
        let (choice, is_on) =
            (if step == 0 { 0 } else { random.random_range(0..16) }, random.random_bool(0.7));
        match choice {
            0..=1 => {
                let question = member.ask_tagged("Why?", &[["a", "b"][step % 2]]).await;
                let tag =
                    node.node(&question, "Question", "tags { id }").await["tags"][0]["id"].clone();
                history.add(deed(
                    "ASKED",
                    &question,
                    Some(&tag),
                    Some((question.clone(), me.clone())),
                ));
                followable.extend([question.clone(), tag]);
                questions.push((question, me.clone()));
            }
            2..=4 => {
                let (question, _) = questions.choose(&mut random).unwrap();
                answers.push((member.answer(question, "So.").await, me.clone()));
                history.add(deed("ANSWERED", question, Some(question), answers.last().cloned()));
            }
            5..=7 => {
                let others: Vec<_> = questions
                    .iter()
                    .chain(&answers)
                    .filter(|(post, author)| author != me && !history.deleted.contains(post))
                    .collect();
                let Some(&post) = others.choose(&mut random) else { continue };
                member.vote(&post.0, if is_on { "UP" } else { "DOWN" }).await;
                set(&mut history.upvotes, &post.0, is_on);
                if is_on {
                    history.add(deed("UPVOTED", &post.0, None, Some(post.clone())));
                }
            }
            8..=13 => {
                let subject = followable.choose(&mut random).unwrap();
                if subject == me
                    || [(me.clone(), subject.clone()), (subject.clone(), me.clone())]
                        .iter()
                        .any(|pair| history.blocks.contains(pair))
                {
                    continue;
                }
                member
                    .change(
                        if is_on { "follow" } else { "unfollow" },
                        json!({ "subjectId": subject }),
                    )
                    .await;
                set(&mut history.follows, subject, is_on);
                if is_on {
                    history.add(deed(
                        "FOLLOWED",
                        subject,
                        None,
                        questions.iter().find(|(id, _)| id == subject).cloned(),
                    ));
                }
            }
            14 => {
                let Some((answer, _)) = answers.iter().rfind(|(_, author)| author == me) else {
                    continue;
                };
                let is_gone =
                    history.deleted.insert(answer.clone()) || !history.deleted.remove(answer);
                member
                    .change(
                        if is_gone { "deletePost" } else { "restorePost" },
                        json!({ "postId": answer }),
                    )
                    .await;
            }
            _ => {
                let Some((other, _)) = members.choose(&mut random).filter(|(other, _)| other != me)
                else {
                    continue;
                };
                member
                    .change(if is_on { "unblock" } else { "block" }, json!({ "userId": other }))
                    .await;
                set(&mut history.blocks, other, !is_on);
                history
                    .follows
                    .retain(|(a, b)| is_on || ![(me, other), (other, me)].contains(&(a, b)));
            }
        }
        if step % 20 >= 18 {
            site.finish_jobs().await;
            for (id, reader) in &members {
                let expected = history.pull(id);
                longest = longest.max(expected.len());
                assert_eq!(read(reader).await, expected, "at step {step}");
            }
            // Members cross the threshold and come back; readers stay away; entries cover less.
            site.sql(match step / 20 % 4 {
                0 => "UPDATE follower_count SET followers = followers % 5000 + 5000 WHERE source % 8 = 1",
                1 => "DELETE FROM timeline WHERE member_id % 2 = 0",
                2 => "UPDATE follower_count SET followers = followers % 5000",
                _ => "UPDATE timeline SET complete_after = (SELECT MAX(id) - 15 FROM activity); DELETE FROM timeline_entry WHERE activity_id <= (SELECT MAX(id) - 15 FROM activity)",
            })
            .await;
        }
    }
    assert!(longest > 30, "{longest} items");
    assert!(site.count("pulled_source").await > 0 && site.count("timeline_entry").await > 0);
}

#[tokio::test]
async fn a_retagged_question_moves_and_an_unused_tag_is_left_out() {
    let (site, node) = Site::running().await;
    let (ann, bob, cat) =
        (node.member("ann").await, node.member("bob").await, node.member("cat").await);
    let (moved, settled) =
        (bob.ask_tagged("Why?", &["old"]).await, bob.ask_tagged("How?", &["new"]).await);
    for (member, name) in [(&ann, "old"), (&cat, "new")] {
        member
            .follow(&node.get(&format!(r#"{{ tag(name: "{name}") {{ id }} }}"#)).await["id"])
            .await;
    }
    cat.follow(&ann.id().await).await;
    site.finish_jobs().await;
    assert_eq!(
        (read(&ann).await.len(), pluck(&read(&cat).await.into(), "/0")),
        (1, json!(["FOLLOWED", "ASKED"]))
    );
    bob.change("editPost", json!({ "postId": moved, "baseRevision": 1, "tags": ["new"] })).await;
    site.finish_jobs().await;
    assert_eq!(
        (read(&ann).await.len(), pluck(&read(&cat).await.into(), "/1")),
        (0, json!([settled, moved]))
    );
}
