//! `summary.json`: what the tables and findings say, for programs.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::game::GameId;
use crate::report::data_file::{DataFile, Datum};
use crate::report::document::{Document, Section};
use crate::report::table::Table;

/// The version of the file's layout. It rises only when a key is removed or changes its meaning.
const FORMAT: u32 = 1;

#[derive(Serialize)]
struct DocumentJson<'a> {
    format: u32,
    version: &'static str,
    title: &'a str,
    cautions: &'a [String],
    sections: Vec<SectionJson<'a>>,
    /// The rows of each derived CSV file, under its name.
    #[serde(flatten)]
    data: BTreeMap<&'a str, Vec<RowJson<'a>>>,
    /// How many rows a file has, if not all of them are here.
    truncated: BTreeMap<&'a str, usize>,
    files: Vec<&'a str>,
}

#[derive(Serialize)]
struct SectionJson<'a> {
    title: &'a str,
    game: Option<GameId>,
    answer: Option<&'a str>,
    findings: Vec<&'a String>,
    tables: Vec<TableJson<'a>>,
    charts: Vec<&'a str>,
}

#[derive(Serialize)]
struct TableJson<'a> {
    name: Option<&'a str>,
    title: &'a str,
    columns: &'a [String],
    rows: &'a [Vec<String>],
    notes: &'a [String],
}

/// A row as an object, with its keys in the order of the columns.
struct RowJson<'a>(&'a [String], &'a [Datum]);

impl Serialize for RowJson<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().zip(self.1))
    }
}

/// `files` are the report's other files.
pub fn text(document: &Document, files: Vec<&str>) -> String {
    let data_files = document.data_files.iter();
    let truncated = data_files.clone().filter(|file| file.first_rows.len() < file.row_count);
    let sections = document.sections.iter().map(section);
    let has_content =
        |section: &SectionJson| !section.findings.is_empty() || !section.tables.is_empty();
    let json = DocumentJson {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION"),
        title: &document.title,
        cautions: &document.cautions,
        sections: sections.filter(has_content).collect(),
        data: data_files.map(|file| (file.name, records(file))).collect(),
        truncated: truncated.map(|file| (file.name, file.row_count)).collect(),
        files,
    };
    serde_json::to_string_pretty(&json).expect("keys are text, and numbers are finite") + "\n"
}

fn records(file: &DataFile) -> Vec<RowJson<'_>> {
    file.first_rows.iter().map(|row| RowJson(&file.columns, row)).collect()
}

fn section(section: &Section) -> SectionJson<'_> {
    let answer = section.answer.as_ref();
    let blocks = section.blocks.iter();
    let details = answer.into_iter().flat_map(|answer| &answer.details);
    SectionJson {
        title: &section.title,
        game: section.game,
        answer: answer.map(|answer| &*answer.headline),
        findings: details.chain(blocks.clone().flat_map(|block| &block.findings)).collect(),
        tables: blocks.flat_map(|block| &block.tables).map(table).collect(),
        charts: section.charts().map(|chart| &*chart.name).collect(),
    }
}

fn table(table: &Table) -> TableJson<'_> {
    TableJson {
        name: table.name.as_deref(),
        title: &table.title,
        columns: &table.lines[0],
        rows: &table.lines[1..],
        notes: &table.notes,
    }
}
