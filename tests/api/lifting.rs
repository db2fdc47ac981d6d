use rand::prelude::*;

use crate::support::*;

/// Each standing as `rank username value`, and then the viewer's own.
async fn board(viewer: &Client, arguments: &str) -> (Vec<String>, Option<String>) {
    let standing = "rank value user { username }";
    let spell = |it: &Value| {
        Some(format!("{} {} {}", it["rank"], it["user"]["username"].as_str()?, it["value"]))
    };
    let (mut found, mut after) = (Vec::new(), Value::Null);
    loop {
        let query = format!(
            "{{ strengthLeaderboard({arguments}, first: 2, after: {after}) {{ nodes {{ {standing} }} \
            viewerStanding {{ {standing} }} pageInfo {{ hasNextPage endCursor }} }} }}"
        );
        let page = viewer.get(&query).await;
        found.extend(page["nodes"].as_array().unwrap().iter().flat_map(spell));
        after = page["pageInfo"]["endCursor"].clone();
        if page["pageInfo"]["hasNextPage"] == false {
            return (found, spell(&page["viewerStanding"]));
        }
    }
}

#[tokio::test]
async fn it_leaves_no_trace_while_it_is_off() {
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.lifting = None).await;
    let ann = node.member("ann").await;
    let schema = "{ __schema { types { name description fields { name description } enumValues { name } } } }";
    let page = async |path| node.http.get(node.url(path)).send().await.unwrap();
    let said =
        (ann.get(schema).await.to_string() + &page("/").await.text().await.unwrap()).to_lowercase();
    for word in [
        "lifting",
        "liftinput",
        "liftedge",
        "_lift",
        "wilks",
        "barpath",
        "onerepmax",
        "strength",
        "weightunit",
        "plate",
    ] {
        assert!(!said.contains(word), "{word}");
    }
    assert!(ann.get(r#"{ __type(name: "Lift") { name } }"#).await.is_null());

    let id = ann.id().await;
    for operation in [
        "{ wilks(sex: MALE, bodyweightKg: 80, totalKg: 500) }",
        "{ oneRepMax(weight: 100, repetitions: 5) { epley } }",
        "{ strengthLeaderboard { __typename } }",
        "{ lifts(userId: ID) { __typename } }",
        "{ barPath(id: ID) { id } }",
        "{ barPaths { __typename } }",
        "mutation { recordLift(input: { kind: SQUAT, weight: 100, bodyweight: 80, sex: MALE }) { __typename } }",
        "mutation { deleteLift(input: { liftId: ID }) { __typename } }",
        "mutation { strikeLift(input: { liftId: ID }) { __typename } }",
        "mutation { deleteBarPath(input: { barPathId: ID }) { __typename } }",
        "mutation { trackBarPath(input: { barPathId: ID, plate: { x: 0, y: 0, width: 20, height: 20 } }) { __typename } }",
    ] {
        let reply = ann.send(&operation.replace("ID", &id.to_string()), json!({})).await;
        assert_eq!(
            reply["errors"][0]["message"], "This site has not turned lifting on.",
            "{operation}"
        );
    }
    let watch = format!("subscription {{ barPathChanged(barPathId: {id}) {{ id }} }}");
    assert_eq!(ann.watch(&watch, json!({})).await.receive().await["type"], "error");
    assert_eq!(page("/lifting").await.status(), 404);
    assert_eq!(ann.request_to("/lifting/videos").send().await.unwrap().status(), 405);
}

#[tokio::test]
async fn a_maximum_and_a_wilks_score_are_reckoned_or_refused() {
    let (_site, node) = Site::running().await;
    let fields = "{ unit epley brzycki loads { repetitions epley brzycki } }";
    let set = node.get(&format!("{{ oneRepMax(weight: 100, repetitions: 5) {fields} }}")).await;
    assert_eq!((&set["epley"], &set["brzycki"]), (&json!(116.67), &json!(112.5)));
    assert_eq!(pluck(&set["loads"], "/repetitions"), Value::from_iter(1..=12));
    assert_eq!(set["loads"][4], json!({ "repetitions": 5, "epley": 100.0, "brzycki": 100.0 }));
    assert_eq!(set["loads"][11], json!({ "repetitions": 12, "epley": 83.33, "brzycki": 78.13 }));
    let single = "oneRepMax(weight: 315, repetitions: 1, unit: POUNDS";
    assert_eq!(node.get(&format!("{{ {single}) {fields} }}")).await["epley"], 315.0);
    assert_eq!(
        node.get(&format!("{{ {single}, resultUnit: KILOGRAMS) {fields} }}")).await["brzycki"],
        142.88
    );

    let wilks =
        async |arguments| node.get(&format!("{{ wilks({arguments}) }}")).await.as_f64().unwrap();
    assert!((wilks("sex: MALE, bodyweightKg: 100, totalKg: 1000").await - 608.6).abs() < 0.05);
    assert!((wilks("sex: FEMALE, bodyweightKg: 60, totalKg: 100").await - 111.49).abs() < 0.01);
    assert_eq!(
        wilks("sex: MALE, bodyweightKg: 300, totalKg: 9").await,
        wilks("sex: MALE, bodyweightKg: 201.9, totalKg: 9").await
    );

    for (field, cause) in [
        ("wilks(sex: MALE, bodyweightKg: 0, totalKg: 500)", "A bodyweight"),
        ("wilks(sex: MALE, bodyweightKg: 1e308, totalKg: 500)", "A bodyweight"),
        ("wilks(sex: FEMALE, bodyweightKg: 60, totalKg: -1)", "A total"),
        ("oneRepMax(weight: 100, repetitions: 37) { epley }", "A set"),
        ("oneRepMax(weight: 100, repetitions: 0) { epley }", "A set"),
        ("oneRepMax(weight: 1600, repetitions: 1, unit: POUNDS) { epley }", "A lift"),
    ] {
        let reply = node.send(&format!("{{ it: {field} }}"), json!({})).await;
        assert_eq!(
            (error_code(&reply), &reply["data"]),
            ("BAD_USER_INPUT", &json!({ "it": null }))
        );
        assert!(reply["errors"][0]["message"].as_str().unwrap().starts_with(cause), "{reply}");
    }
}

#[tokio::test]
async fn best_lifts_are_ranked_and_a_struck_one_gives_way_to_the_next() {
    let (site, node, admin) = Site::staffed().await;
    let (ann, bob, cat) =
        (node.member("ann").await, node.member("bob").await, node.member("cat").await);
    for (kind, anns, bobs) in
        [("SQUAT", 150.0, 150.0), ("BENCH_PRESS", 80.0, 120.0), ("DEADLIFT", 170.0, 230.0)]
    {
        ann.lift(kind, anns, 60.0, "FEMALE").await;
        bob.lift(kind, bobs, 100.0, "MALE").await;
    }
    ann.lift("SQUAT", 100.0, 50.0, "FEMALE").await;
    cat.lift("SQUAT", 90.0, 70.0, "FEMALE").await;
    let boast = cat.lift("SQUAT", 400.0, 70.0, "FEMALE").await;
    assert_eq!(
        board(&bob, "by: SQUAT").await,
        (
            ["1 cat 400.0", "2 ann 150.0", "2 bob 150.0"].map(String::from).into(),
            Some("2 bob 150.0".into())
        )
    );
    assert_eq!(
        board(&cat, "by: TOTAL").await,
        (["1 bob 500.0", "2 ann 400.0"].map(String::from).into(), None)
    );
    assert_eq!(board(&node, "by: WILKS").await.0, ["1 ann 445.95", "2 bob 304.29"]);
    assert_eq!(board(&ann, "by: SQUAT, sex: MALE").await, (vec!["1 bob 150.0".into()], None));
    let counted = node
        .get("{ strengthLeaderboard { nodes { value(unit: POUNDS) countedLifts { weight } } } }")
        .await;
    assert_eq!(
        counted["nodes"][1],
        json!({ "value": 881.85, "countedLifts": [{ "weight": 150.0 }, { "weight": 80.0 }, { "weight": 170.0 }] })
    );

    assert_eq!(admin.mistakes("strikeLift", json!({ "liftId": boast })).await, ["INVALID reason"]);
    admin.change("strikeLift", json!({ "liftId": boast, "reason": "No video" })).await;
    assert_eq!(board(&cat, "by: SQUAT, sex: FEMALE").await.0, ["1 ann 150.0", "2 cat 90.0"]);
    let query = format!("{{ lifts(userId: {}) {{ nodes {{ strikeReason }} }} }}", cat.id().await);
    for (viewer, reasons) in [
        (&cat, json!(["No video", null])),
        (&admin, json!(["No video", null])),
        (&ann, json!([null])),
    ] {
        assert_eq!(pluck(&viewer.get(&query).await["nodes"], "/strikeReason"), reasons);
    }
    admin.change("strikeLift", json!({ "liftId": boast, "isStruck": false })).await;
    assert_eq!(board(&cat, "by: SQUAT").await.1.unwrap(), "1 cat 400.0");
    let log = admin.get("{ staff { auditLog(first: 2) { nodes { details } } } }").await;
    assert_eq!(
        pluck(&log["auditLog"]["nodes"], "/details"),
        json!(["Squat, 400 kg", "Squat, 400 kg: No video"])
    );

    cat.change("deleteLift", json!({ "liftId": boast })).await;
    let exported = crate::own_data::export(&ann).await;
    assert!(str::from_utf8(&exported["lifting.json"]).unwrap().contains("170.0"));
    ann.change("deleteAccount", json!({ "password": PASSWORD, "posts": "ANONYMIZE" })).await;
    assert_eq!(board(&node, "by: SQUAT").await.0, ["1 bob 150.0", "2 cat 90.0"]);
    assert_eq!(site.count("lift").await, 4);
}

#[tokio::test]
async fn a_lift_is_checked_kept_as_typed_and_recorded_once() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let mut input = json!({ "kind": "DEADLIFT", "weight": 0, "bodyweight": 2000, "unit": "POUNDS", "sex": "FEMALE", "clientKey": "k" });
    assert_eq!(
        ann.mistakes("recordLift", input.clone()).await,
        ["INVALID weight", "INVALID bodyweight"]
    );
    (input["weight"], input["bodyweight"]) = (json!(317.5), json!(132.2));
    let fields = "lift { id weight(unit: POUNDS) bodyweight(unit: POUNDS) }";
    let first = ann.mutate("recordLift", input.clone(), fields).await;
    assert_eq!(
        (&first["lift"]["weight"], &first["lift"]["bodyweight"]),
        (&json!(317.5), &json!(132.2))
    );
    assert_eq!(ann.mutate("recordLift", input, fields).await, first);
}

#[tokio::test]
async fn ranks_equal_a_count_of_those_who_did_better() {
    let (_site, node) = Site::running().await;
    let (mut random, mut best, mut members) = (StdRng::seed_from_u64(5), Vec::new(), Vec::new());
    for number in 0..9 {
        let member = node.member(&format!("lifter{number}")).await;
        let weight = f64::from(random.random_range(10..14) * 10);
        member.lift("BENCH_PRESS", weight, 80.0, "MALE").await;
        best.push((weight, number));
        members.push(member);
    }
    let spell = |&(weight, number): &(f64, usize)| {
        format!("{} lifter{number} {weight:.1}", 1 + best.iter().filter(|it| it.0 > weight).count())
    };
    let mut sorted = best.clone();
    sorted.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (member, own) in members.iter().zip(&best) {
        assert_eq!(
            board(member, "by: BENCH_PRESS").await,
            (sorted.iter().map(spell).collect(), Some(spell(own)))
        );
    }
}
