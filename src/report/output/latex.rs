//! A table as LaTeX that fits an A4 article at 11 pt, and needs no package but booktabs.
//!
//! A table that is too wide first gets smaller type, then wrapped names, and then is cut into
//! parts that repeat the names. One that is too long goes on in a further float.

use unicode_width::UnicodeWidthChar;

use crate::report::draw::wrap;
use crate::report::table::Table;
use crate::report::words::plain;

/// The article's text block in points, less some height for a caption.
const PAGE_WIDTH: f64 = 358.0;
const PAGE_HEIGHT: f64 = 540.0;
/// The height of a tabular's rules, and of the space below it.
const RULES_HEIGHT: f64 = 20.0;
/// In ems, the least width to which a name is wrapped, and the most that a figure stays whole at.
const MIN_LABEL_WIDTH: f64 = 8.0;
const MAX_FIGURE_WIDTH: f64 = 13.0;
/// In ems, the most that a word of a heading widens its column to.
const MAX_HEADING_WIDTH: f64 = 6.0;
/// LaTeX holds back only so many floats, so they are flushed after this many.
const MAX_WAITING_FLOATS: usize = 10;

/// Ends the float that the table is in, if any, and opens another of the same kind.
const NEXT_FLOAT: &str = r"\ifcsname @captype\endcsname
\edef\plybenchfloat{\csname @currenvir\endcsname}
\edef\plybenchfloat{\noexpand\end{\plybenchfloat}FLUSH\noexpand\begin{\plybenchfloat}[p]}
\expandafter\plybenchfloat\fi\centering
";

/// A size of type. Its measurements are in points.
#[derive(Clone, Copy)]
struct Size {
    command: &'static str,
    em: f64,
    line: f64,
    padding: f64,
}

/// From the largest. The first leaves the size to the author.
const SIZES: [Size; 3] = [
    Size { command: "", em: 10.95, line: 13.6, padding: 6.0 },
    Size { command: r"\small", em: 10.0, line: 12.0, padding: 4.0 },
    Size { command: r"\footnotesize", em: 9.3, line: 11.0, padding: 3.0 },
];

/// One column of a tabular. Its widths are in ems.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    is_label: bool,
    /// The width at which no cell is wrapped.
    natural: f64,
    /// The width that it has, which starts as the least that it can have.
    width: f64,
}

/// One row of a tabular, and how many lines it takes.
struct Row {
    latex: String,
    lines: usize,
}

/// The title and the notes are comments, since the caption is the author's to write.
pub fn file(table: &Table, notes: &[String]) -> String {
    let comments = [&table.title].into_iter().chain(&table.notes).chain(notes);
    let mut latex: String = comments.map(|line| format!("% {}\n", plain(line))).collect();
    latex += "% Needs \\usepackage{booktabs}.\n";

    let lines = table.marked_lines();
    let columns: Vec<_> =
        (0..lines[0].len()).map(|index| Column::new(&lines, index, table.labels)).collect();
    let fits_whole = |size: &Size| {
        size.spare(&columns) >= columns.iter().map(Column::shortfall).sum::<f64>()
            && lines.len() as f64 * size.line + RULES_HEIGHT <= PAGE_HEIGHT
    };
    let size = SIZES.into_iter().find(fits_whole).unwrap_or(SIZES[2]);

    let mut height = 0.0;
    let mut floats = 1;
    for part in parts(&columns, size) {
        let heading = row(&lines[0], &part, true);
        let rows: Vec<Row> = lines[1..].iter().map(|cells| row(cells, &part, false)).collect();
        let mut rest = &rows[..];
        loop {
            let count = size.rows_on_a_page(&heading, rest);
            let (now, later) = rest.split_at(count);
            let own_height = size.height(&heading, now);
            if height > 0.0 && height + own_height > PAGE_HEIGHT {
                let flush =
                    if floats % MAX_WAITING_FLOATS == 0 { r"\noexpand\clearpage" } else { "" };
                latex += "\\par\n";
                latex += &NEXT_FLOAT.replace("FLUSH", flush);
                floats += 1;
                height = 0.0;
            } else if height > 0.0 {
                latex += "\\par\\medskip\n";
            }
            latex += &tabular(&part, size, &heading, now);
            height += own_height;
            rest = later;
            if rest.is_empty() {
                break;
            }
        }
    }
    latex
}

impl Size {
    /// The ems that `columns` leave of the page's width.
    fn spare(self, columns: &[Column]) -> f64 {
        let padding = 2.0 * self.padding * columns.len().saturating_sub(1) as f64;
        (PAGE_WIDTH - padding) / self.em - columns.iter().map(|column| column.width).sum::<f64>()
    }

    fn height(self, heading: &Row, rows: &[Row]) -> f64 {
        let lines = heading.lines + rows.iter().map(|row| row.lines).sum::<usize>();
        lines as f64 * self.line + RULES_HEIGHT
    }

    /// How many of the first `rows` fit on a page under `heading`; at least one, if there is one.
    fn rows_on_a_page(self, heading: &Row, rows: &[Row]) -> usize {
        let is_too_many = |&count: &usize| self.height(heading, &rows[..count]) > PAGE_HEIGHT;
        (2..=rows.len()).find(is_too_many).map_or(rows.len(), |count| count - 1)
    }
}

impl Column {
    fn new(lines: &[Vec<String>], index: usize, labels: usize) -> Self {
        let cells = lines[1..].iter().map(|line| width(&line[index])).fold(0.0, f64::max);
        let heading = &lines[0][index];
        let word = heading.split_inclusive([' ', '/']).map(|word| width(word.trim_end()));
        let word = word.fold(0.0, f64::max).min(MAX_HEADING_WIDTH);
        let is_label = index < labels;
        let wraps = is_label || cells > MAX_FIGURE_WIDTH;
        let least = if wraps { cells.min(MIN_LABEL_WIDTH) } else { cells };
        Self { index, is_label, natural: cells.max(width(heading)), width: least.max(word) }
    }

    fn shortfall(&self) -> f64 {
        self.natural - self.width
    }
}

/// The columns in as few parts as fit the page, of about equal size. Each has the names.
fn parts(columns: &[Column], size: Size) -> Vec<Vec<Column>> {
    let labels = columns.iter().take(2).take_while(|column| column.is_label).count();
    let (names, others) = columns.split_at(labels);
    let split = |count: usize| -> Vec<Vec<Column>> {
        let shares = others.chunks(others.len().div_ceil(count));
        shares.map(|share| [names, share].concat()).collect()
    };
    let all_fit = |parts: &Vec<Vec<Column>>| parts.iter().all(|part| size.spare(part) >= 0.0);
    let mut parts = (1..=others.len()).map(split).find(all_fit).unwrap_or(vec![columns.into()]);
    for part in &mut parts {
        // The names get the spare room first, in equal shares, and the headings what they leave.
        let mut order: Vec<usize> = (0..part.len()).collect();
        order.sort_by(|&a, &b| {
            let by_kind = part[b].is_label.cmp(&part[a].is_label);
            by_kind.then(part[a].shortfall().total_cmp(&part[b].shortfall()))
        });
        for (done, &place) in order.iter().enumerate() {
            let is_alike = |&&other: &&usize| part[other].is_label == part[place].is_label;
            let share = size.spare(part) / order[done..].iter().filter(is_alike).count() as f64;
            part[place].width += share.min(part[place].shortfall());
        }
    }
    parts
}

fn row(cells: &[String], columns: &[Column], is_heading: bool) -> Row {
    let mut lines = 1;
    let mut texts = Vec::new();
    for column in columns {
        let text = plain(&cells[column.index]);
        let is_figure = !column.is_label && !is_heading;
        // The sum of a column's shares may fall short of its natural width by a rounding error.
        let room = column.width + 1e-6;
        if width(&text) <= room {
            texts.push(escape(&text, is_figure));
            continue;
        }
        let wrapped = wrap(&text, room, width);
        lines = lines.max(wrapped.len());
        let base = if is_heading { 'b' } else { 't' };
        let side = if column.is_label { 'l' } else { 'r' };
        let escaped: Vec<_> = wrapped.iter().map(|line| escape(line, is_figure)).collect();
        let body = escaped.join(r"\\");
        texts.push(format!(r"\begin{{tabular}}[{base}]{{@{{}}{side}@{{}}}}{body}\end{{tabular}}"));
    }
    Row { latex: texts.join(" & ") + " \\\\\n", lines }
}

fn tabular(columns: &[Column], size: Size, heading: &Row, rows: &[Row]) -> String {
    let sides: String =
        columns.iter().map(|column| if column.is_label { 'l' } else { 'r' }).collect();
    let rows: String = rows.iter().map(|row| row.latex.as_str()).collect();
    let tabular = format!(
        "\\begin{{tabular}}{{@{{}}{sides}@{{}}}}\n\\toprule\n{}\\midrule\n{rows}\\bottomrule\n\
         \\end{{tabular}}",
        heading.latex
    );
    match size {
        Size { command: "", .. } => tabular + "\n",
        Size { command, padding, .. } => {
            format!("{{{command}\\setlength{{\\tabcolsep}}{{{padding}pt}}%\n{tabular}}}\n")
        }
    }
}

/// At least the width of `text` in Computer Modern, in ems.
fn width(text: &str) -> f64 {
    let of_letter = |letter: char| match letter {
        '.' | ',' | ':' | ';' | '\'' | '!' | '|' | 'i' | 'l' => 0.28,
        ' ' | 'f' | 'j' => 0.34,
        'r' | 's' | 't' | 'I' | '(' | ')' | '[' | ']' => 0.4,
        'c' | 'e' | 'z' => 0.45,
        '0'..='9' | 'a' | 'g' | 'o' | '/' | '_' | '–' | '*' => 0.5,
        'm' | '%' | '#' => 0.84,
        'M' | 'W' | '…' => 1.03,
        'b'..='v' | 'x' | 'y' | 'µ' => 0.58,
        _ if letter.is_ascii() || "±×÷≥≤−".contains(letter) => 0.79,
        _ => 0.8 * letter.width().unwrap_or(0) as f64,
    };
    text.chars().map(of_letter).sum()
}

/// `text` as LaTeX that prints it. In a figure, a hyphen that starts a number is a minus sign.
fn escape(text: &str, is_figure: bool) -> String {
    let mut latex = String::new();
    let mut before = ' ';
    for letter in plain(text).chars() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', letter]),
            // After `\\` or a rule, these would start an argument.
            '[' | '*' => latex.extend(['{', letter, '}']),
            '-' if is_figure && matches!(before, ' ' | '(') => latex += "$-$",
            // Two of these would be joined into a dash or a quotation mark.
            '-' | '\'' | ',' if before == letter => latex.extend(['{', '}', letter]),
            _ => match command(letter) {
                Some(command) => latex += command,
                None => latex.push(letter),
            },
        }
        before = letter;
    }
    latex
}

fn command(letter: char) -> Option<&'static str> {
    Some(match letter {
        '\\' => r"\textbackslash{}",
        '^' => r"\textasciicircum{}",
        '~' => r"\textasciitilde{}",
        '`' => r"\textasciigrave{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '"' => r"\texttt{\char34}",
        '–' => "--",
        '−' => "$-$",
        '±' => r"$\pm$",
        '×' => r"$\times$",
        '÷' => r"$\div$",
        '…' => r"\dots{}",
        '≥' => r"$\geq$",
        '≤' => r"$\leq$",
        'µ' => r"$\mu$",
        '\u{fffd}' => "?",
        _ => return None,
    })
}
