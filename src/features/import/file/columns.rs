//! What a column or a key means, by its name.

use unicode_normalization::UnicodeNormalization;

/// What people type where they have no date, link or name.
const BLANKS: [&str; 9] = ["-", "—", "/", "n/a", "#n/a", "none", "null", "unknown", "无"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    Title,
    /// The title, unless that has a column of its own.
    Question,
    Body,
    Tags,
    /// Of the question and of the answers beside it.
    Author,
    Asker,
    Date,
    Url,
    /// With the number that tells one answer's columns from another's.
    Answer(u32, AnswerPart),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerPart {
    Text,
    Author,
    Date,
    Accepted,
}

impl Column {
    /// Blind to case, spaces and punctuation.
    pub fn named(name: &str) -> Option<Self> {
        let letters = name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
        let (digits, letters): (String, String) = letters.partition(char::is_ascii_digit);
        let answer = |part| Self::Answer(digits.parse().unwrap_or(1), part);
        Some(match letters.as_str() {
            "title" | "questiontitle" | "subject" | "标题" | "问题标题" => Self::Title,
            "question" | "questions" | "q" | "问题" | "提问" | "问" | "标准问题" => {
                Self::Question
            }
            "body" | "details" | "detail" | "description" | "questionbody" | "questiondetails"
            | "正文" | "描述" | "详情" | "问题描述" => Self::Body,
            "tags" | "tag" | "category" | "categories" | "topic" | "topics" | "labels" | "标签"
            | "分类" | "类别" => Self::Tags,
            "author" | "作者" => Self::Author,
            "asker" | "askedby" | "questionauthor" | "提问者" | "提问人" => Self::Asker,
            "date" | "created" | "createdat" | "asked" | "askedat" | "questiondate"
            | "timestamp" | "日期" | "时间" | "创建时间" | "提问时间" => Self::Date,
            "url" | "link" | "sourceurl" | "链接" | "网址" => Self::Url,
            "answer" | "answers" | "a" | "reply" | "response" | "答案" | "回答" | "回复" | "答" => {
                answer(AnswerPart::Text)
            }
            "answerauthor" | "answeredby" | "answerer" | "回答者" | "回答人" => {
                answer(AnswerPart::Author)
            }
            "answerdate" | "answeredat" | "回答时间" => answer(AnswerPart::Date),
            "accepted" | "isaccepted" | "answeraccepted" | "采纳" | "已采纳" | "是否采纳" => {
                answer(AnswerPart::Accepted)
            }
            _ => return None,
        })
    }

    pub fn is_title(self) -> bool {
        matches!(self, Self::Title | Self::Question)
    }

    /// Two columns that both mean this are joined.
    pub fn may_repeat(self) -> bool {
        matches!(self, Self::Tags)
    }
}

/// A row's cells, blank ones too, without the space around them.
#[derive(Default)]
pub struct Row(Vec<(Column, String)>);

impl Row {
    pub fn add(&mut self, column: Column, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\0', "");
        let is_prose = column.is_title()
            || matches!(column, Column::Body | Column::Answer(_, AnswerPart::Text));
        let is_blank =
            !is_prose && BLANKS.iter().any(|blank| text.trim().eq_ignore_ascii_case(blank));
        self.0.push((column, if is_blank { "" } else { text.trim() }.into()));
    }

    pub fn has(&self, column: Column) -> bool {
        self.0.iter().any(|cell| cell.0 == column)
    }

    /// The cells that are not blank.
    pub fn filled(&self) -> impl Iterator<Item = (Column, &str)> {
        self.0
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(column, text)| (*column, text.as_str()))
    }

    pub fn get(&self, column: Column) -> Option<&str> {
        self.filled().find(|cell| cell.0 == column).map(|cell| cell.1)
    }

    pub fn dates(&self) -> impl Iterator<Item = &str> {
        let is_date = |column| matches!(column, Column::Date | Column::Answer(_, AnswerPart::Date));
        self.filled().filter(move |cell| is_date(cell.0)).map(|cell| cell.1)
    }
}
