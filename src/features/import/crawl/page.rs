//! What a recipe's selectors find in a page.

use std::cell::OnceCell;

use content::from_html::MarkdownConverter;
use content::text;
use encoding_rs::{Encoding, UTF_8};
use scraper::{ElementRef, Html, Node};
use url::Url;

use super::fetcher::Fetched;
use super::recipe::{Recipe, Selector};

pub struct Page<'a> {
    recipe: &'a Recipe,
    pub url: Url,
    base: Url,
    html: Html,
    converter: OnceCell<MarkdownConverter>,
}

/// A post as the page spells it.
pub struct Found {
    pub markdown: Result<String, String>,
    pub author: Option<String>,
    /// The likeliest spelling first.
    pub dates: Vec<String>,
    pub anchor: Option<String>,
    pub is_accepted: bool,
}

fn elements<'a>(html: &'a Html, name: &'static str) -> impl Iterator<Item = ElementRef<'a>> {
    html.root_element().descendent_elements().filter(move |element| element.value().name() == name)
}

fn declared_in(html: &Html) -> Option<&'static Encoding> {
    elements(html, "meta").find_map(|meta| {
        let in_content = || {
            meta.attr("content")?
                .parse::<mime::Mime>()
                .ok()?
                .get_param(mime::CHARSET)
                .map(|it| it.to_string())
        };
        let label = meta.attr("charset").map(str::to_owned).or_else(in_content)?;
        // A page that could be read this far is not in UTF-16.
        Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
    })
}

fn text_of(element: ElementRef<'_>) -> String {
    text::single_line(&element.text().collect::<String>())
}

fn first<'a>(within: ElementRef<'a>, selector: Option<&Selector>) -> Option<ElementRef<'a>> {
    within.select(&selector?.0).next()
}

impl<'a> Page<'a> {
    /// As in a browser, a byte order mark comes first, then the header's charset, then the page's own.
    pub fn parse(
        recipe: &'a Recipe,
        Fetched { url, bytes, declared }: Fetched,
    ) -> Result<Self, String> {
        let parse = |encoding: &'static Encoding| {
            let (text, used, is_malformed) = encoding.decode(&bytes);
            (Html::parse_document(&text), used, is_malformed)
        };
        let (mut html, used, is_malformed) =
            parse(declared.or(recipe.charset.map(|it| it.0)).unwrap_or(UTF_8));
        match declared.or_else(|| declared_in(&html)) {
            Some(declared) if declared != used => html = parse(declared).0,
            None if is_malformed && recipe.charset.is_none() => {
                return Err(
                    "it is not UTF-8 and declares no charset; set charset in the recipe".into()
                );
            }
            _ => {}
        }
        let unwanted = recipe.remove.iter().flat_map(|it| html.select(&it.0)).map(|it| it.id());
        for id in unwanted.collect::<Vec<_>>() {
            html.tree.get_mut(id).into_iter().for_each(|mut node| node.detach());
        }
        let base = elements(&html, "base").find_map(|base| url.join(base.attr("href")?).ok());
        let mut page = Self {
            recipe,
            base: base.unwrap_or(url.clone()),
            url,
            html,
            converter: OnceCell::new(),
        };
        page.settle_addresses();
        Ok(page)
    }

    /// So that a post's links are the same at each visit, and its images are not placeholders.
    fn settle_addresses(&mut self) {
        for node in self.html.tree.values_mut() {
            let Node::Element(element) = node else { continue };
            let names: &[&str] = match element.name() {
                "a" => &["href"],
                "img" => &["zoomfile", "file", "data-src", "data-original", "src"],
                _ => continue,
            };
            let given = names.iter().find_map(|name| element.attr(name));
            let Some(url) = given.and_then(|it| self.base.join(it).ok()) else { continue };
            let url = if self.recipe.allows(&url) {
                self.recipe.without_passing_parameters(url)
            } else {
                url
            };
            match element.attrs.iter_mut().find(|(name, _)| ["href", "src"].contains(&&*name.local))
            {
                Some((_, value)) => *value = url.as_str().into(),
                None => {
                    let mut name = element.attrs[0].0.clone();
                    name.local = "src".into();
                    element.attrs.push((name, url.as_str().into()));
                    element.attrs.sort_by(|a, b| a.0.cmp(&b.0));
                }
            }
        }
    }

    fn all(&self, selector: Option<&'a Selector>) -> impl Iterator<Item = ElementRef<'_>> {
        selector.into_iter().flat_map(|selector| self.html.root_element().select(&selector.0))
    }

    pub fn links(&self, selector: Option<&'a Selector>) -> Vec<Url> {
        let links = self.all(selector).filter_map(|link| self.base.join(link.attr("href")?).ok());
        links.map(|url| self.recipe.plain(url)).collect()
    }

    pub fn title(&self) -> Option<String> {
        self.all(Some(&self.recipe.question.title)).next().map(text_of)
    }

    pub fn tags(&self) -> Vec<String> {
        self.all(self.recipe.question.tags.as_ref()).map(text_of).collect()
    }

    pub fn question(&self) -> Option<Found> {
        let (root, question) = (self.html.root_element(), &self.recipe.question);
        let body = first(root, Some(&question.body))?;
        Some(self.post(root, body, question.author.as_ref(), question.date.as_ref()))
    }

    /// Where one selector finds the question too, that is among them.
    pub fn answers(&self) -> Vec<Found> {
        let Some(answers) = &self.recipe.answers else { return Vec::new() };
        let found = self.all(Some(&answers.each)).filter_map(|answer| {
            let body = first(answer, Some(&answers.body)).or(answers
                .body
                .0
                .matches(&answer)
                .then_some(answer))?;
            let is_marked =
                |mark: &Selector| mark.0.matches(&answer) || first(answer, Some(mark)).is_some();
            Some(Found {
                anchor: answer.attr("id").map(Into::into),
                is_accepted: answers.accepted.as_ref().is_some_and(is_marked),
                ..self.post(answer, body, answers.author.as_ref(), answers.date.as_ref())
            })
        });
        found.collect()
    }

    fn post(
        &self,
        within: ElementRef<'_>,
        body: ElementRef<'_>,
        author: Option<&Selector>,
        date: Option<&Selector>,
    ) -> Found {
        let converter =
            self.converter.get_or_init(|| MarkdownConverter::new(Some(self.base.clone())));
        let markdown = converter.convert(&body.inner_html());
        let author = first(within, author).map(text_of);
        let dates = first(within, date).into_iter().flat_map(|date| {
            let exact = ["datetime", "content", "title"].into_iter();
            let exact = exact.flat_map(move |name| {
                date.descendent_elements().filter_map(move |it| it.attr(name))
            });
            // In a byline, a name such as April or mike77 would pass for a part of the date.
            let shown = date.text().filter(|text| Some(text.trim()) != author.as_deref());
            exact.map(str::to_owned).chain([shown.collect::<Vec<_>>().join(" ")])
        });
        Found {
            markdown: markdown.map_err(|_| "its HTML is nested too deeply".into()),
            dates: dates.collect(),
            author,
            anchor: None,
            is_accepted: false,
        }
    }
}
