use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

async fn masking_site() -> FilteredSite {
    let masked = ["ass", "bad", "hell", "therapist", "darn it", "赌博", "博彩", "バカ"];
    let mut words = masked.map(|word| (word, "MASK")).to_vec();
    words.push(("赌博默示录", "ALLOW"));
    FilteredSite::with(&words).await
}

#[tokio::test]
async fn disguised_words_are_masked() {
    let site = masking_site().await;
    for disguise in [
        "ASS",
        "ａｓｓ",
        "bád",
        "ba\u{301}d\u{301}",
        "b\u{200b}ad",
        "a.s.s",
        "a s s",
        "ba-d",
        "b**a**d",
        "ba**d**",
        "b&#97;d",
        "b&aacute;d",
        "b<!-- x -->ad",
        "Darn  it",
        "darnit",
        "赌.博",
        "赌 博",
        "赌*博",
        "赌。博",
        "赌\\.博",
        "&#36172;博",
        "赌<b></b>博",
        "赌博彩",
        "ﾊﾞｶ",
        "赌[博](https://example.com)",
        "赌赌博博",
        "赌<rt></rt>博",
        "ba\u{5b0}d",
    ] {
        let (body, html) = site.post(&format!("So {disguise} then")).await.unwrap();
        assert_eq!((&*body, html.trim()), ("So *** then", "<p>So *** then</p>"), "{disguise}");
    }
}

#[tokio::test]
async fn ordinary_prose_and_code_are_unchanged() {
    let site = masking_site().await;
    for source in [
        "class assignment",
        "别赌——博客里说的",
        "别赌……博客里说的",
        "别赌（博客里说的）",
        "It was sent as s",
        "he'll, he’ll",
        "the rapist",
        "c.l.a.s.s",
        "**Ass**ignment",
        "cl&#97;ss",
        "`tab.ad` and `b.ad_hoc()`",
        "Darn. It works",
        "别赌。博客见",
        "别赌，博客见",
        "别赌\n博客见",
        "|赌|博|\n|-|-|",
        "ハカ",
        "《赌博默示录》",
        "赌博**默示录**",
    ] {
        assert_eq!(site.post(source).await.unwrap().0, source);
    }
}

#[tokio::test]
async fn a_mask_leaves_the_rest_of_the_post_alone() {
    let site = masking_site().await;
    for (source, body, html) in [
        ("你是ass吗", "你是***吗", "<p>你是***吗</p>"),
        ("bad", "***", "<p>***</p>"),
        ("bad or bad", "*** or ***", "<p>*** or ***</p>"),
        ("a b a d idea", "a *** idea", "<p>a *** idea</p>"),
        ("# A *bad* one", "# A ***** one", "<h1>A <em>***</em> one</h1>"),
        ("**别赌**博了", "**别*****了", "<p><strong>别***</strong>了</p>"),
        ("`my_bad`", "`my_***`", "<p><code>my_***</code></p>"),
        ("`m[赌][博]`", "`m[***]`", "<p><code>m[***]</code></p>"),
        ("赌博默示录不是赌博", "赌博默示录不是***", "<p>赌博默示录不是***</p>"),
        ("So <!-- bad -->", "So <!-- *** -->", "<p>So &lt;!-- *** --&gt;</p>"),
    ] {
        let stored = site.post(source).await.unwrap();
        assert_eq!((&*stored.0, stored.1.trim()), (body, html), "{source}");
    }
    let (body, html) = site.post("[赌](https://example.com/bad)博").await.unwrap();
    assert_eq!(body, "[***](https://example.com/***)");
    assert!(html.contains(r#"href="https://example.com/***""#), "{html}");
}

#[tokio::test]
async fn a_rejection_quotes_the_word_and_says_where_it_is() {
    let words = [("ass", "MASK"), ("赌博", "REJECT"), ("赌博默示录", "ALLOW")];
    let site = FilteredSite::with(&words).await;
    for (source, quote, line, column) in [
        ("赌.博", "赌.博", 1, 1),
        ("ass 赌博默示录\n\n不要赌 博，赌博", "赌 博", 3, 3),
        ("See &#36172;博", "&#36172;博", 1, 5),
    ] {
        let message = format!("“{quote}” is not allowed here (line {line}, column {column}).");
        assert_eq!(site.post(source).await, Err(message));
    }
}

#[tokio::test]
async fn overlapping_words_share_one_mask() {
    let words: Vec<String> = (1..=20).map(|length| "哈".repeat(length)).collect();
    let words: Vec<_> = words.iter().map(|word| (word.as_str(), "MASK")).collect();
    let site = FilteredSite::with(&words).await;
    assert_eq!(site.post(&format!("So {}!", "哈".repeat(5000))).await.unwrap().0, "So ***!");
}

#[tokio::test]
async fn no_mix_of_markup_leaves_a_masked_word_readable() {
    let site = FilteredSite::with(&[("赌博", "MASK")]).await;
    let pieces = [
        "赌", "赌", "博", "博", "&#36172;", "好", " ", ".", "*", "**", "_", "`", "~~", "\\", "[",
        "]", "](/x)", "<b>", "</b>", "<!-- -->", "\u{200b}",
    ];
    let mut random = StdRng::seed_from_u64(5);
    for _ in 0..150 {
        let count = random.random_range(2..12);
        let middle: String = (0..count).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let source = format!("So 赌{middle}博");
        let (body, html) = site.post(&source).await.unwrap();
        let shown: String =
            html.split('<').map(|piece| piece.split_once('>').map_or(piece, |tag| tag.1)).collect();
        for text in [body, shown] {
            // A full stop and a space end a sentence.
            let text = text.replace(['*', '_', '`', '~', '\\', '[', ']', '\u{200b}'], "");
            let is_readable =
                text.split(". ").any(|part| part.replace([' ', '.'], "").contains("赌博"));
            assert!(!is_readable, "{source} gave {text}");
        }
    }
}
