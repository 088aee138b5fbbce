//! A document as text: its answers, or all of its tables and findings.

use std::collections::HashSet;

use crate::report::document::{Answer, Document, Section};
use crate::report::table::{Table, paragraph};
use crate::report::words::{count, plain};

/// With a run's outline above them and the page's path below, these make at most 50 lines.
const MAX_BRIEF_LINES: usize = 40;
const MAX_FULL_ROWS: usize = 200;

/// How much of a document is printed.
#[derive(Clone, Copy)]
struct DetailLevel {
    rows: usize,
    details: usize,
    remarks: usize,
    cautions: usize,
}

/// From the most to the least. The cautions are shortened last.
const LEVELS: [DetailLevel; 7] = [
    DetailLevel { rows: 20, details: 8, remarks: 4, cautions: usize::MAX },
    DetailLevel { rows: 10, details: 4, remarks: 4, cautions: usize::MAX },
    DetailLevel { rows: 8, details: 4, remarks: 0, cautions: usize::MAX },
    DetailLevel { rows: 5, details: 2, remarks: 0, cautions: usize::MAX },
    DetailLevel { rows: 3, details: 1, remarks: 0, cautions: usize::MAX },
    DetailLevel { rows: 3, details: 0, remarks: 0, cautions: 6 },
    DetailLevel { rows: 0, details: 0, remarks: 0, cautions: 3 },
];

/// The answers and the cautions, in as much detail as fits one screen.
pub fn brief(document: &Document) -> String {
    let mut text = String::new();
    for level in LEVELS {
        let answers = document.sections.iter().filter_map(|section| {
            let answer = section.answer.as_ref()?;
            let table = answer.table.as_ref().map(|table| first_rows(table, level.rows));
            let details = answer.details.iter().take(level.details);
            let details: String = details.map(|detail| paragraph("  ", detail)).collect();
            Some(headline(section, answer) + &table.unwrap_or_default() + &details)
        });
        let remarks = document.remarks.iter().take(level.remarks);
        let remarks = remarks.map(|remark| paragraph("", remark)).collect();
        text = join(answers.chain([cautions(document, level.cautions), remarks]));
        if text.lines().count() <= MAX_BRIEF_LINES {
            return text;
        }
    }
    let lines = text.lines().take(MAX_BRIEF_LINES - 1).chain(["…"]);
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Every answer, caution, finding and table, with each note once.
pub fn full(document: &Document) -> String {
    let mut parts = Vec::new();
    let mut seen = HashSet::new();
    for section in &document.sections {
        if let Some(answer) = &section.answer {
            parts.push(headline(section, answer) + &bullets(&answer.details));
        }
    }
    parts.push(cautions(document, usize::MAX));
    for block in document.blocks().filter(|block| !block.is_folded) {
        let tables =
            block.tables.iter().map(|table| table.clone().limit(MAX_FULL_ROWS, "The page").text());
        let mut text = tables.collect::<Vec<_>>().join("\n");
        if text.is_empty() && !block.findings.is_empty() {
            text = format!("{}\n", plain(&block.title));
        }
        if !text.is_empty() {
            let notes = block.notes.iter().filter(|&note| seen.insert(note)).cloned();
            text += &paragraph("  ", &notes.collect::<Vec<_>>().join(" "));
        }
        parts.push(text + &bullets(&block.findings));
    }
    join(parts)
}

fn headline(section: &Section, answer: &Answer) -> String {
    paragraph("", &format!("{}: {}", section.title, answer.headline))
}

fn first_rows(table: &Table, most: usize) -> String {
    match table.lines.len() - 1 {
        _ if most == 0 => String::new(),
        rows if rows <= most + 1 => table.columns(),
        rows => {
            let first = Table { lines: table.lines[..=most].into(), ..table.clone() };
            format!("{}  and {} more\n", first.columns(), rows - most)
        }
    }
}

fn cautions(document: &Document, most: usize) -> String {
    let (shown, rest) = document.cautions.split_at(most.min(document.cautions.len()));
    match (shown, rest.len()) {
        ([], _) => String::new(),
        (_, 0) => format!("Read with care\n{}", bullets(shown)),
        (_, more) => {
            let more = count(more, "more caution");
            format!("Read with care\n{}  The report has {more}.\n", bullets(shown))
        }
    }
}

fn bullets(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| paragraph("  - ", sentence)).collect()
}

/// With a blank line between the parts that are not empty.
fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}
