//! What a report says, before it is written as a page, terminal text, LaTeX or JSON.

use maud::Markup;

use super::chart::Chart;
use super::data_file::DataFile;
use super::privacy::Privacy;
use super::table::Table;
use crate::game::GameId;

/// A whole report.
#[derive(Default)]
pub struct Document {
    pub title: String,
    /// One line on what it was made from.
    pub subtitle: String,
    /// Reasons to doubt the figures, each with its remedy if there is one.
    pub cautions: Vec<String>,
    pub sections: Vec<Section>,
    /// Findings that the terminal prints last, if there is room.
    pub remarks: Vec<String>,
    /// Each is a CSV file, and an entry of `summary.json`.
    pub data_files: Vec<DataFile>,
    /// Finished files that belong to the report, each with its path in the folder.
    pub attachments: Vec<(String, Vec<u8>)>,
}

/// One subject, with a link in the page's navigation.
pub struct Section {
    /// The section's anchor in the page.
    pub id: String,
    pub title: String,
    pub game: Option<GameId>,
    pub answer: Option<Answer>,
    pub blocks: Vec<Block>,
}

/// A section's result, for the terminal and the top of the page.
#[derive(Default)]
pub struct Answer {
    /// One short sentence.
    pub headline: String,
    /// The evidence, the most important first. The terminal prints as much as fits.
    pub details: Vec<String>,
    /// A narrow table, of which the first rows are shown.
    pub table: Option<Table>,
    /// The names of the section's charts that show the result, the best first.
    pub charts: Vec<String>,
}

/// Findings, with the tables and charts that they come from.
#[derive(Default)]
pub struct Block {
    pub title: String,
    pub findings: Vec<String>,
    pub tables: Vec<Table>,
    /// They stand beside the tables as far as there is room.
    pub charts: Vec<Chart>,
    /// How to read the figures. Each note is shown once in a report, folded away.
    pub notes: Vec<String>,
    /// More for the page alone.
    pub html: Option<Markup>,
    /// Whether it is reference material, which the page folds away and the terminal leaves out.
    pub is_folded: bool,
}

impl Document {
    /// Adds `section`, unless it is empty.
    pub fn add(&mut self, section: Section) {
        if section.answer.is_some() || !section.blocks.is_empty() {
            self.sections.push(section);
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }

    pub fn charts_mut(&mut self) -> impl Iterator<Item = &mut Chart> {
        let blocks = self.sections.iter_mut().flat_map(|section| &mut section.blocks);
        blocks.flat_map(|block| &mut block.charts)
    }

    /// Passes every text through `privacy`, but for the title, which the user chose for readers.
    pub fn redact(&mut self, privacy: &Privacy) {
        let Self { title: _, subtitle, cautions, sections, remarks, data_files, attachments: _ } =
            self;
        let own = [subtitle].into_iter().chain(cautions).chain(remarks);
        for text in own.chain(sections.iter_mut().flat_map(Section::texts_mut)) {
            *text = privacy.text(text);
        }
        for file in data_files.iter_mut().filter(|file| privacy.may_change(&file.csv)) {
            file.map_texts(|text| privacy.text(text));
        }
    }
}

impl Section {
    pub fn new(id: &str, title: &str) -> Self {
        Self { id: id.into(), title: title.into(), game: None, answer: None, blocks: Vec::new() }
    }

    /// The section on `subject`, such as `tournament`, in one game.
    pub fn of_game(game: GameId, subject: &str) -> Self {
        let id = format!("{game}-{}-section", subject.replace(' ', "-"));
        Self { game: Some(game), ..Self::new(&id, &format!("{} {subject}", game.title())) }
    }

    pub fn answer(self, answer: impl Into<Option<Answer>>) -> Self {
        Self { answer: answer.into(), ..self }
    }

    /// Adds `block`, unless it has nothing to show.
    pub fn block(mut self, block: impl Into<Option<Block>>) -> Self {
        self.blocks.extend(block.into().filter(|block| !block.is_empty()));
        self
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.blocks.iter().flat_map(|block| &block.charts)
    }

    fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.title];
        if let Some(Answer { headline, details, table, charts: _ }) = &mut self.answer {
            texts.push(headline);
            texts.extend(details);
            texts.extend(table.iter_mut().flat_map(Table::texts_mut));
        }
        for Block { title, findings, tables, charts, notes, .. } in &mut self.blocks {
            texts.push(title);
            texts.extend(findings.iter_mut().chain(notes));
            texts.extend(tables.iter_mut().flat_map(Table::texts_mut));
            texts.extend(charts.iter_mut().flat_map(|chart| chart.figure.texts_mut()));
        }
        texts
    }
}

impl Block {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn findings(mut self, sentences: impl IntoIterator<Item = String>) -> Self {
        self.findings.extend(sentences);
        self
    }

    pub fn table(mut self, table: impl Into<Option<Table>>) -> Self {
        self.tables.extend(table.into());
        self
    }

    pub fn chart(mut self, chart: Option<Chart>) -> Self {
        self.charts.extend(chart);
        self
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        self.note_if(true, note)
    }

    pub fn note_if(mut self, applies: bool, note: impl Into<String>) -> Self {
        self.notes.extend(applies.then(|| note.into()));
        self
    }

    pub fn folded(self) -> Self {
        Self { is_folded: true, ..self }
    }

    fn is_empty(&self) -> bool {
        self.findings.is_empty()
            && self.tables.is_empty()
            && self.charts.is_empty()
            && self.html.is_none()
    }
}
