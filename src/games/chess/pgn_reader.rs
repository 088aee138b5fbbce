//! Splits PGN into games a line at a time, and keeps only what an opening needs.

use std::mem::take;

const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// The start and the main line of a game, not yet checked against the rules.
#[derive(Default)]
pub struct PgnGame {
    /// The `FEN` tag, with the number of its line.
    pub fen: Option<(usize, String)>,
    /// The `Variant` tag, with the number of its line.
    pub variant: Option<(usize, String)>,
    /// The moves, each followed by a space.
    pub moves: String,
    /// The number of each move's line.
    pub move_lines: Vec<usize>,
    /// The number of the game's first line, or 0 before it has one.
    pub line: usize,
}

/// The number of a line, and what is wrong there.
pub type LineError = (usize, String);

/// What is open at the end of the lines so far.
#[derive(Default)]
pub struct PgnReader {
    game: PgnGame,
    /// Whether a blank line or a move has come since the game's tags.
    is_past_tags: bool,
    /// The line on which the open comment began.
    comment: Option<usize>,
    /// The line on which each open variation began.
    variations: Vec<usize>,
    /// The games that have ended, for the caller to take.
    pub finished: Vec<PgnGame>,
}

impl PgnReader {
    /// Reads the line with this `number`.
    pub fn read_line(&mut self, number: usize, line: &str) -> Result<(), LineError> {
        let mut rest = line.trim_start();
        if self.comment.is_some() && rest.starts_with("[Event \"") {
            // Otherwise the comment would swallow games, up to the end of another comment.
            return self.end_game();
        } else if self.comment.is_none() && rest.starts_with(['%', '#']) {
            return Ok(());
        }
        self.is_past_tags |= rest.is_empty();
        while !rest.is_empty() {
            rest = self.read_token(number, rest)?.trim_start();
        }
        Ok(())
    }

    /// Ends the game that is being read, which needs no result.
    pub fn end_game(&mut self) -> Result<(), LineError> {
        if let Some(line) = self.comment {
            return Err((line, "the comment that starts here has no `}`".into()));
        } else if let Some(&line) = self.variations.first() {
            return Err((line, "the variation that starts here has no `)`".into()));
        }
        if self.game.line > 0 {
            self.finished.push(take(&mut self.game));
        }
        Ok(())
    }

    /// Reads the start of `text`, and returns the rest.
    fn read_token<'a>(&mut self, number: usize, text: &'a str) -> Result<&'a str, LineError> {
        if self.comment.is_some() {
            let Some((_, rest)) = text.split_once('}') else { return Ok("") };
            self.comment = None;
            return Ok(rest);
        }
        match text.as_bytes()[0] {
            b';' => return Ok(""),
            b'[' => return self.read_tag(number, &text[1..]),
            b'{' => self.comment = Some(number),
            b'(' => self.variations.push(number),
            b')' => {
                self.variations.pop().ok_or_else(|| (number, "`)` ends no variation".into()))?;
            }
            _ => {
                let ends_word = |letter: char| letter.is_whitespace() || "{}();[$".contains(letter);
                let mut ends = text.match_indices(ends_word).map(|(index, _)| index);
                let end = ends.find(|&index| index > 0).unwrap_or(text.len());
                if self.variations.is_empty() {
                    self.read_word(number, &text[..end])?;
                }
                return Ok(&text[end..]);
            }
        }
        Ok(&text[1..])
    }

    /// Reads a tag after its `[`, and returns what follows it.
    fn read_tag<'a>(&mut self, number: usize, text: &'a str) -> Result<&'a str, LineError> {
        let malformed = || (number, "a tag is written `[Name \"value\"]`, on one line".into());
        let (name, quoted) = text.split_once('"').ok_or_else(malformed)?;
        // Real files leave quotes in a value unescaped, so only one before a `]` ends it.
        let ends_at = |(index, _): (usize, &str)| {
            let rest = quoted[index + 1..].trim_start().strip_prefix(']')?.trim_start();
            (!quoted[..index].ends_with('\\') || rest.is_empty()).then(|| (&quoted[..index], rest))
        };
        let (value, rest) = quoted.match_indices('"').find_map(ends_at).ok_or_else(malformed)?;

        let is_named = |wanted: &str| name.trim().eq_ignore_ascii_case(wanted);
        // A blank line may also stand between the tags of one game.
        let starts_again =
            is_named("Event") && self.is_past_tags || is_named("FEN") && self.game.fen.is_some();
        if starts_again || !self.game.moves.is_empty() {
            self.end_game()?;
        }
        self.is_past_tags = false;
        self.note_start(number);
        if is_named("FEN") {
            self.game.fen = Some((number, value.into()));
        } else if is_named("Variant") {
            self.game.variant = Some((number, value.into()));
        }
        Ok(rest)
    }

    fn read_word(&mut self, number: usize, word: &str) -> Result<(), LineError> {
        if RESULTS.contains(&word) {
            return self.end_game();
        }
        let after_number = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_numbered = after_number.is_empty() || after_number.starts_with(['.', '…']);
        // In a list of lines with no tags or results, each starts at move 1 again.
        if word.starts_with("1.") && !word.starts_with("1..") && !self.game.moves.is_empty() {
            self.end_game()?;
        }
        let word = if is_numbered { after_number.trim_start_matches(['.', '…']) } else { word };
        let is_mark = word.starts_with('$')
            || word == "e.p."
            || word != "--" && !word.contains(char::is_alphanumeric);
        if !is_mark {
            self.note_start(number);
            self.is_past_tags = true;
            self.game.moves.extend([word, " "]);
            self.game.move_lines.push(number);
        }
        Ok(())
    }

    fn note_start(&mut self, number: usize) {
        if self.game.line == 0 {
            self.game.line = number;
        }
    }
}
