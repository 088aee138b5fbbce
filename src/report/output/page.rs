//! `report.html`: one file that needs nothing else.

use std::collections::HashMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::latex;
use crate::report::chart::Chart;
use crate::report::document::{Answer, Block, Document, Section};
use crate::report::draw::{NARROW_WIDTH, Options, WIDTH};
use crate::report::table::Table;
use crate::report::words::{count, plain};

const STYLES: [&str; 2] = [include_str!("page.css"), include_str!("../replay/replay.css")];
/// Longer labels, and longer figures, may break across lines.
const MAX_UNBROKEN: [usize; 2] = [12, 32];
/// The most rows of an answer's table.
const MAX_TOP_ROWS: usize = 10;
/// A chart scrolls rather than shrink below this share of its size, where its text is about 10 pixels.
const MIN_CHART_SCALE: f64 = 0.878;

/// The tallest chart that an answer's card shows without scrolling, in pixels.
const MAX_CARD_CHART_HEIGHT: f64 = 440.0;

/// What the page's blocks share.
struct Page<'a> {
    /// The anchor of the block under which each note stands.
    placed_notes: HashMap<&'a str, String>,
    /// Why the charts' files have numbers for some names, if they do and no key has said so yet.
    font_advice: Option<&'a str>,
    /// The charts that an answer shows whole, and that its section therefore leaves out.
    in_answers: Vec<&'a str>,
}

pub fn html(document: &Document, font_advice: Option<&str>) -> String {
    let mut page = Page { placed_notes: HashMap::new(), font_advice, in_answers: Vec::new() };
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (plain(&document.title)) }
                style { (PreEscaped(STYLES.concat())) }
            }
            body {
                nav aria-label="Sections" {
                    a href="#answers" { "Answers" }
                    @for section in &document.sections {
                        a href={ "#" (section.id) } { (plain(&section.title)) }
                    }
                }
                main {
                    (page.answers(document))
                    @for section in &document.sections { (page.section(section)) }
                    @if document.blocks().any(|block| !block.charts.is_empty()) {
                        footer { details.note {
                            summary { "The charts are set in DejaVu Sans, under this licence." }
                            pre { (include_str!("../../../LICENSE-FONT")) }
                        } }
                    }
                }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    markup.into_string()
}

impl<'a> Page<'a> {
    fn answers(&mut self, document: &'a Document) -> Markup {
        let sections = document.sections.iter();
        let answers: Vec<_> =
            sections.filter_map(|section| Some((section, section.answer.as_ref()?))).collect();
        html! {
            section #answers {
                header {
                    h1 { (plain(&document.title)) }
                    p.note { (plain(&document.subtitle)) }
                    @if !document.cautions.is_empty() {
                        a.flag href="#cautions" { (count(document.cautions.len(), "caution")) }
                    }
                }
                @if answers.is_empty() { p { "The folder has no results yet." } }
                div.answers { @for (section, answer) in &answers { (self.answer_card(section, answer)) } }
                @if !document.cautions.is_empty() {
                    aside #cautions { h2 { "Read with care" } (sentences(&document.cautions)) }
                }
            }
        }
    }

    fn answer_card(&mut self, section: &'a Section, answer: &Answer) -> Markup {
        let named = |name: &String| section.charts().find(|chart| chart.name == *name);
        html! {
            article {
                div {
                    a.subject href={ "#" (section.id) } { (plain(&section.title)) }
                    p.headline { (plain(&answer.headline)) }
                    (sentences(&answer.details))
                    @if let Some(whole) = &answer.table {
                        div.top { (table(&whole.clone().limit(MAX_TOP_ROWS, "The table below"), &[])) }
                    }
                }
                @if let Some(chart) = answer.charts.iter().find_map(named) { (self.answer_chart(chart)) }
            }
        }
    }

    fn answer_chart(&mut self, chart: &'a Chart) -> Markup {
        let canvas = chart.figure.lay_out(Options { bare: false, ..chart.options }, WIDTH);
        if canvas.width > WIDTH || canvas.height > MAX_CARD_CHART_HEIGHT {
            return figure(chart, None, html! {});
        }
        self.in_answers.push(&chart.name);
        figure(chart, Some(&chart.name), self.key(chart))
    }

    fn section(&mut self, section: &'a Section) -> Markup {
        html! {
            section id=(section.id) {
                h2 { (plain(&section.title)) }
                @if let Some(answer) = &section.answer {
                    p.headline { (plain(&answer.headline)) }
                    div.details { (sentences(&answer.details)) }
                }
                @for (block, number) in section.blocks.iter().zip(1..) {
                    (self.block(block, &format!("{}-{number}", section.id)))
                }
            }
        }
    }

    fn block(&mut self, block: &'a Block, id: &str) -> Markup {
        let has_text = !block.findings.is_empty() || !block.tables.is_empty();
        let content = html! {
            div.beside {
                @if has_text || !block.notes.is_empty() {
                    div {
                        (sentences(&block.findings))
                        @for each in &block.tables { (table(each, &block.notes)) }
                        (self.notes(&block.notes, id))
                    }
                }
                @for chart in &block.charts {
                    @if !self.in_answers.contains(&chart.name.as_str()) {
                        (figure(chart, Some(&chart.name), self.key(chart)))
                    }
                }
            }
            @if let Some(more) = &block.html { (more) }
        };
        html! {
            @if block.is_folded {
                details.block id=(id) { summary { (plain(&block.title)) } (content) }
            } @else {
                div.block id=(id) {
                    @if !block.title.is_empty() { h3 { (plain(&block.title)) } }
                    (content)
                }
            }
        }
    }

    /// The notes that no earlier block has, and a link to those that one does.
    fn notes(&mut self, notes: &'a [String], id: &str) -> Markup {
        let placed = &mut self.placed_notes;
        let earlier = notes.iter().find_map(|note| placed.get(&**note)).cloned();
        let new: Vec<&String> =
            notes.iter().filter(|&note| !placed.contains_key(&**note)).collect();
        placed.extend(new.iter().map(|&note| (&**note, format!("{id}-notes"))));
        let link = |words| {
            html! { @if let Some(id) = &earlier { a.on-screen href={ "#" (id) } { (words) } } }
        };
        html! {
            @if !new.is_empty() {
                details.note {
                    summary.on-screen { "How to read this" }
                    div id={ (id) "-notes" } { @for note in new { p { (with_code(note)) } } (link("More notes")) }
                }
            } @else if earlier.is_some() {
                p.note { (link("How to read this")) }
            }
        }
    }

    /// What the numbers in a chart's PDF and PNG stand for.
    fn key(&mut self, chart: &Chart) -> Markup {
        html! {
            @if !chart.key.is_empty() {
                p.on-screen {
                    @if let Some(advice) = self.font_advice.take() {
                        "The PDF and the PNG have numbers for some names, because " (advice) ". "
                    }
                    "Key to the PDF and the PNG: "
                    @for entry in &chart.key { bdi { (entry) } ". " }
                }
            }
        }
    }
}

fn sentences(all: &[String]) -> Markup {
    html! { @if !all.is_empty() { ul { @for each in all { li { (unbroken(each)) } } } } }
}

/// `text`, in which no line breaks between a figure and its error.
fn unbroken(text: &str) -> String {
    plain(text).replace(" ± ", "\u{a0}±\u{a0}")
}

/// In a note, which holds no user's text, backticks enclose a key or a command.
fn with_code(note: &str) -> Markup {
    html! {
        @for (index, part) in plain(note).split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// A chart in two layouts, of which the style sheet shows the one that fits. Both keep the title
/// and the subtitle when the files are bare, as a source for their captions.
fn figure(chart: &Chart, id: Option<&str>, key: Markup) -> Markup {
    let options = Options { bare: false, ..chart.options };
    let [wide, narrow] = [WIDTH, NARROW_WIDTH].map(|width| chart.figure.lay_out(options, width));
    let layouts = match narrow.width < WIDTH {
        true => vec![("wide", &wide), ("narrow", &narrow)],
        false => vec![("only", &wide)],
    };
    let class = (wide.width > WIDTH).then_some("large");
    html! {
        figure id=[id] class=[class] aria-label=(plain(&chart.figure.heading().join(". "))) {
            @for (class, canvas) in layouts {
                @let least = (MIN_CHART_SCALE * canvas.width).round();
                div.scroll.(class) style={ "--least: " (least) "px" } { (PreEscaped(canvas.linked_svg())) }
            }
            figcaption.note {
                p.save {
                    button type="button" data-file={ (chart.name) ".svg" } hidden { "Save SVG" }
                    a.beside-folder href=(chart.path("pdf")) { "PDF" }
                    a.beside-folder href=(chart.path("png")) { "PNG" }
                }
                (key)
            }
        }
    }
}

/// A table, and its files. `notes` are those of its block.
fn table(table: &Table, notes: &[String]) -> Markup {
    let title = plain(&table.title);
    let words =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name =
        table.name.clone().unwrap_or_else(|| words.collect::<Vec<_>>().join("-").to_lowercase());
    let files = [("Save CSV", "csv", table.csv()), ("LaTeX", "tex", latex::file(table, notes))];
    let class = |column: usize, text: &str| {
        let is_label = column < table.labels;
        match (is_label, text.chars().count() > MAX_UNBROKEN[usize::from(!is_label)]) {
            (true, true) => "label long",
            (true, false) => "label",
            (false, true) => "long",
            (false, false) => "",
        }
    };
    html! {
        div.caption {
            p { (title) }
            p.save {
                @for (format, extension, text) in files {
                    button type="button" data-file={ (name) "." (extension) } data-text=(text) hidden {
                        (format)
                    }
                }
            }
        }
        div.scroll role="region" tabindex="0" aria-label=(title) {
            table {
                thead { tr {
                    @for (column, text) in table.lines[0].iter().enumerate() {
                        th.words[text.contains(' ')].(class(column, text)) scope="col" { (breakable(text)) }
                    }
                } }
                tbody { @for (index, row) in table.lines[1..].iter().enumerate() {
                    tr.marked[table.marked.contains(&index)] {
                        @for (column, text) in row.iter().enumerate() {
                            td class=[Some(class(column, text)).filter(|class| !class.is_empty())] { (cell(text, column >= table.labels)) }
                        }
                    }
                } }
            }
        }
        @if !table.notes.is_empty() { p.note { (plain(&table.notes.join(" "))) } }
    }
}

/// A figure's interval is set apart, so that a phone can put it on a line of its own.
fn cell(text: &str, is_figure: bool) -> Markup {
    match text.find(" (").filter(|_| is_figure) {
        Some(start) => html! { (plain(&text[..start])) span { (plain(&text[start..])) } },
        None => breakable(text),
    }
}

/// `text`, which breaks after an underscore rather than within a word.
fn breakable(text: &str) -> Markup {
    html! { @for part in plain(text).split_inclusive('_') { (part) @if part.ends_with('_') { wbr; } } }
}
