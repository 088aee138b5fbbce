//! Streams the rows of a CSV file, even one that a spreadsheet has saved again.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::{Reader, StringRecord};

use super::cell::{Cell, decimal_mark_of};
use super::columns::Columns;
use super::header::{CsvHeader, csv_reader};
use super::recovery::{FileStart, IntactLines};
use crate::error::{Error, Result};
use crate::os::files::read_at;
use crate::text::decode_stream;

/// How much is read, besides a header's length, to find the header and the decimal mark.
const SAMPLE_BYTES: u64 = 1 << 20;
/// The most bytes in a row. It keeps an unclosed quote from reading the file into memory.
const MAX_ROW_BYTES: u64 = 16 << 20;

/// Makes a row from its cells.
pub type ReadRow<R> = fn(&mut Cells<'_>) -> Result<R>;

/// The rows of one file. They end after the first error.
pub struct Rows<R>(Option<(OpenFile, ReadRow<R>)>);

impl<R> Rows<R> {
    /// No rows.
    pub fn none() -> Self {
        Self(None)
    }

    /// Opens `path`. If the file `may_be_torn` by a crash, what remains of lost rows is left out.
    pub fn open(
        path: &Path,
        columns: Columns,
        read: ReadRow<R>,
        may_be_torn: bool,
    ) -> Result<Self> {
        Ok(Self(OpenFile::new(path, columns, may_be_torn)?.map(|file| (file, read))))
    }

    /// The rows in lines that this program has just written, with no header.
    pub fn of_text(text: String, columns: Columns, read: ReadRow<R>) -> Self {
        let mut header = CsvHeader::new(&csv::ByteRecord::new(), b',');
        header.width = columns.names.len();
        let text: Box<dyn Read> = Box::new(Cursor::new(text));
        let file = OpenFile {
            path: "a message".into(),
            reader: csv_reader(text.take(MAX_ROW_BYTES), header.separator),
            least_cells: header.width,
            layout: Layout {
                places: (0..header.width).map(Some).collect(),
                header,
                title_lines: 0,
                has_crlf: false,
                decimal_mark: '.',
            },
            columns,
            record: StringRecord::new(),
        };
        Self(Some((file, read)))
    }
}

impl<R> Iterator for Rows<R> {
    type Item = Result<R>;

    fn next(&mut self) -> Option<Result<R>> {
        let (file, read) = self.0.as_mut()?;
        let row = match file.advance() {
            Ok(true) => Some(read(&mut Cells { file, next: 0 })),
            Ok(false) => None,
            Err(error) => Some(Err(error)),
        };
        if !matches!(row, Some(Ok(_))) {
            self.0 = None;
        }
        row
    }
}

/// A row's cells, in the order of its [`Columns`].
pub struct Cells<'a> {
    file: &'a OpenFile,
    next: usize,
}

impl Cells<'_> {
    /// The value in the next column.
    pub fn take<T: Cell>(&mut self) -> Result<T> {
        let OpenFile { layout, columns, record, .. } = self.file;
        let column = self.next;
        self.next += 1;
        let text = layout.places[column].and_then(|place| record.get(place)).unwrap_or_default();
        T::read(text.trim(), layout.decimal_mark).map_err(|cause| {
            self.file.error(&format!("column `{}`: {cause}", columns.names[column]))
        })
    }

    /// How many columns have not been taken.
    pub fn remaining(&self) -> usize {
        self.file.columns.names.len() - self.next
    }
}

struct OpenFile {
    path: PathBuf,
    columns: Columns,
    layout: Layout,
    /// The reader of the text from the header on.
    reader: Reader<io::Take<Box<dyn Read>>>,
    /// The fewest cells that a row may have.
    least_cells: usize,
    record: StringRecord,
}

impl OpenFile {
    /// Returns `None` if a crash has left the file without a header.
    fn new(path: &Path, columns: Columns, may_be_torn: bool) -> Result<Option<Self>> {
        let unreadable = |cause| Error::Input(format!("cannot read {}: {cause}", path.display()));
        let file = File::open(path).map_err(unreadable)?;
        let start = FileStart::of(&file, &columns).map_err(unreadable)?;
        let recovers = may_be_torn && start != FileStart::Edited;
        let is_cut = !recovers && !ends_a_line(&file).map_err(unreadable)?;
        let bytes: Box<dyn Read> = match recovers {
            true => Box::new(IntactLines::new(file, start, &columns)),
            false => Box::new(file),
        };
        let mut text = decode_stream(bytes).map_err(unreadable)?;
        let mut sample = Vec::new();
        let sample_length = SAMPLE_BYTES + columns.header().len() as u64;
        text.by_ref().take(sample_length).read_to_end(&mut sample).map_err(unreadable)?;
        if sample.is_empty() && may_be_torn {
            return Ok(None);
        }

        let layout = Layout::of(&sample, &columns)
            .map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))?;
        sample.drain(..layout.header.start);
        let text: Box<dyn Read> = Box::new(Cursor::new(sample).chain(text));
        let mut reader = csv_reader(text.take(MAX_ROW_BYTES), layout.header.separator);
        reader.byte_records().next();
        // Spreadsheets may drop empty cells at the end of a row, but a file that stops in the
        // middle of a line is more likely to have been cut short.
        let required = layout.places[..columns.required].iter().flatten().map(|place| place + 1);
        let least_cells = if is_cut { layout.header.width } else { required.max().unwrap_or(0) };
        let record = StringRecord::new();
        Ok(Some(Self { path: path.into(), columns, layout, reader, least_cells, record }))
    }

    /// Reads the next record that is not blank, and returns whether there was one.
    fn advance(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let cause = match self.reader.read_record(&mut self.record) {
                Ok(false) => return Ok(false),
                Ok(true) if self.reader.get_ref().limit() == 0 => {
                    "the row has no end; is a quote left open?"
                }
                // The ends of two rows around lost ones could pass for one row.
                Ok(true) if self.record.as_slice().contains('\0') => {
                    "the file is damaged: it has zero bytes in place of rows"
                }
                Ok(true) if self.record.iter().all(|cell| cell.trim().is_empty()) => continue,
                Ok(true) => return self.check_width().map(|()| true),
                Err(cause) if matches!(cause.kind(), csv::ErrorKind::Utf8 { .. }) => {
                    "the text is not UTF-8; save the file as \"CSV UTF-8\""
                }
                Err(cause) => &cause.to_string(),
            };
            return Err(self.error(cause));
        }
    }

    /// Cells that have moved would be read as their neighbours' numbers.
    fn check_width(&self) -> Result<()> {
        let found = self.record.len();
        let width = self.layout.header.width;
        let spills = self.record.iter().skip(width).any(|cell| !cell.trim().is_empty());
        if found < self.least_cells || spills {
            let cause = format!("the row has {found} cells, but the header has {width}");
            return Err(self.error(&cause));
        }
        Ok(())
    }

    /// A refusal at the line on which the last record ends.
    fn error(&self, cause: &str) -> Error {
        // The reader counts line feeds, and after a carriage return it has not yet seen the row's.
        let end = self.reader.position().line() - u64::from(!self.layout.has_crlf);
        let start = self.record.position().map_or(1, csv::Position::line);
        let line = self.layout.title_lines + end.max(start);
        Error::Input(format!("{}:{line}: {cause}", self.path.display()))
    }
}

/// How a file was saved.
struct Layout {
    header: CsvHeader,
    title_lines: u64,
    has_crlf: bool,
    /// Where the file has each of the [`Columns`].
    places: Vec<Option<usize>>,
    decimal_mark: char,
}

impl Layout {
    fn of(sample: &[u8], columns: &Columns) -> std::result::Result<Self, String> {
        let header = find_header(sample, columns)
            .ok_or_else(|| format!("no header row; it should be `{}`", columns.names.join(",")))?;
        let mut places = Vec::new();
        for (index, name) in columns.names.iter().enumerate() {
            match header.places(name)[..] {
                [] if index < columns.required => {
                    return Err(format!("the column `{name}` is missing"));
                }
                [] => places.push(None),
                [place] => places.push(Some(place)),
                _ => return Err(format!("there are two columns called `{name}`")),
            }
        }
        let (titles, table) = sample.split_at(header.start);
        let decimals: Vec<usize> =
            columns.decimals.iter().filter_map(|&index| places[index]).collect();
        Ok(Self {
            title_lines: memchr::memchr_iter(b'\n', titles).count() as u64,
            has_crlf: memchr::memmem::find(sample, b"\r\n").is_some(),
            decimal_mark: decimal_mark(table, header.separator, &decimals),
            header,
            places,
        })
    }
}

/// The first row that names the most of the `columns`, and at least two.
fn find_header(sample: &[u8], columns: &Columns) -> Option<CsvHeader> {
    let mut best = None;
    let mut most_known = 1;
    for header in CsvHeader::candidates(sample) {
        let known = columns.names.iter().filter(|name| !header.places(name).is_empty()).count();
        if known > most_known {
            most_known = known;
            best = Some(header);
        }
        if most_known >= columns.required {
            break;
        }
    }
    best
}

/// The mark of the first number at `places` that can be read in only one way. Failing that, it
/// is the first mark there, or else the one that goes with the `separator`.
fn decimal_mark(table: &[u8], separator: u8, places: &[usize]) -> char {
    let mut first_mark = None;
    for record in csv_reader(table, separator).into_records().skip(1).flatten() {
        for cell in places.iter().filter_map(|&place| record.get(place)) {
            if let Some(mark) = decimal_mark_of(cell.trim()) {
                return mark;
            }
            first_mark = first_mark.or(cell.chars().find(|c| matches!(c, '.' | ',')));
        }
    }
    first_mark.unwrap_or(if separator == b';' { ',' } else { '.' })
}

/// Looks at the last two bytes, for the sake of UTF-16.
fn ends_a_line(file: &File) -> io::Result<bool> {
    let length = file.metadata()?.len();
    let mut last = vec![0; length.min(2) as usize];
    read_at(file, &mut last, length.saturating_sub(2))?;
    Ok(last.iter().any(|byte| matches!(byte, b'\n' | b'\r')))
}
