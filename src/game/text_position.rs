//! Positions as engines write them, which takes no knowledge of the rules.

use std::fmt::{self, Display};

/// The words that may come before a FEN, or stand for the start.
const KEYWORDS: [&str; 4] = ["position", "fen", "startpos", "start"];

/// The start or a FEN, and the turns played from it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TextPosition {
    /// The position that `turns` start from, unless it is the game's start.
    pub fen: Option<String>,
    /// The turns since.
    pub turns: Vec<String>,
}

impl TextPosition {
    /// Reads `FEN`, `moves …` or `FEN moves …`, with or without the other words of UGI's `position`.
    pub fn parse(text: &str) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let moves = words.iter().position(|word| word.eq_ignore_ascii_case("moves"));
        let (start, turns) = words.split_at(moves.unwrap_or(words.len()));
        let is_keyword = |word: &&str| KEYWORDS.iter().any(|key| key.eq_ignore_ascii_case(word));
        let fen: Vec<&str> = start.iter().copied().skip_while(is_keyword).collect();
        Self {
            fen: (!fen.is_empty()).then(|| fen.join(" ")),
            turns: turns.iter().skip(1).map(|&turn| turn.into()).collect(),
        }
    }

    /// The position that the `later` turns lead to.
    pub fn after(&self, later: &[String]) -> Self {
        Self { fen: self.fen.clone(), turns: [&self.turns, later].concat() }
    }

    /// The UGI command that sets up the position after these `later` turns.
    pub fn command(&self, later: &[String]) -> String {
        let mut command = match &self.fen {
            Some(fen) => format!("position fen {fen}"),
            None => "position startpos".into(),
        };
        for (index, turn) in self.turns.iter().chain(later).enumerate() {
            command.push_str(if index == 0 { " moves " } else { " " });
            command.push_str(turn);
        }
        command
    }
}

/// The text that [`TextPosition::parse`] reads.
impl Display for TextPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.fen, self.turns.join(" ").as_str()) {
            (None, "") => f.write_str("startpos"),
            (None, turns) => write!(f, "moves {turns}"),
            (Some(fen), "") => f.write_str(fen),
            (Some(fen), turns) => write!(f, "{fen} moves {turns}"),
        }
    }
}

/// A position as a referee engine draws it, in a few lines of printable text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TextBoard {
    lines: Vec<String>,
}

impl TextBoard {
    const MAX_LINES: usize = 40;
    const MAX_WIDTH: usize = 120;

    /// Adds a line below the others, without its colours. A blank line is left out.
    pub fn push(&mut self, line: &str) {
        let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
        let line: String =
            without_colours(line).chars().take(Self::MAX_WIDTH).map(printable).collect();
        if self.lines.len() < Self::MAX_LINES && !line.trim().is_empty() {
            self.lines.push(line.trim_end().into());
        }
    }

    /// The board's lines, from the top. There are none unless a referee has drawn it.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Whether no referee has drawn the board.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The board in one line, with `\n` between its own. A backslash comes before each of its
    /// backslashes, and before a space at its start, which a reader of CSV would trim.
    pub fn to_one_line(&self) -> String {
        let lines: Vec<String> = self.lines.iter().map(|line| line.replace('\\', r"\\")).collect();
        let text = lines.join(r"\n");
        if text.starts_with(char::is_whitespace) { format!(r"\{text}") } else { text }
    }

    /// Reads what [`TextBoard::to_one_line`] has written.
    pub fn from_one_line(text: &str) -> Self {
        let mut board = Self::default();
        let mut line = String::new();
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            if letter != '\\' {
                line.push(letter);
                continue;
            }
            match letters.next() {
                Some('n') => board.push(&std::mem::take(&mut line)),
                escaped => line.extend(escaped),
            }
        }
        board.push(&line);
        board
    }
}

/// `line` without a terminal's escape sequences, each of which ends at its first letter.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\u{1b}[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let split = part.split_once(|letter: char| letter.is_ascii_alphabetic());
        plain.push_str(split.map_or("", |(_, text)| text));
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::TextBoard;

    #[test]
    fn a_board_keeps_its_indents_and_backslashes_through_one_trimmed_line() {
        let mut board = TextBoard::default();
        for line in ["  a b ", "", "\u{1b}[1;31mx\u{1b}[0m\\n\to", " \\"] {
            board.push(line);
        }
        assert_eq!(board.lines(), ["  a b", r"x\n o", r" \"]);
        assert_eq!(TextBoard::from_one_line(board.to_one_line().trim()), board);
    }
}
