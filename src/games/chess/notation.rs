//! Positions as FEN or EPD, and moves as UCI or SAN writes them.

use cozy_chess::util::{display_uci_move, parse_san_move};
use cozy_chess::{Board, Color, FenParseError, File, Move, Piece, Square};

use crate::error::excerpt;

const NO_CHESS960: &str = "its castling rights need a king on the e-file and a rook in the \
    corner (Chess960 is not supported)";

/// Reads a FEN with or without its two counters. Of the EPD operations that may follow, only
/// `hmvc` and `fmvn` count, which stand for the counters.
pub fn read_fen(text: &str) -> Result<Board, String> {
    let (first_part, _) = text.split_once(';').unwrap_or((text, ""));
    let words: Vec<&str> = first_part.split_whitespace().collect();
    let [pieces, side, castling, en_passant, ref rest @ ..] = words[..] else {
        return Err("a FEN needs the pieces, the side to move, castling and en passant".into());
    };
    let ranks = pieces.split('/').count();
    if ranks != 8 {
        return Err(format!("a FEN has 8 ranks between slashes, and this has {ranks}"));
    }
    let is_counter = |word: &&str| word.starts_with(|first| matches!(first, '0'..='9' | '-'));
    let mut counters = rest.iter().copied().take_while(is_counter);
    let halfmoves = counter(counters.next().or_else(|| operand(text, "hmvc")))?.min(100);
    // Many books number their first move 0.
    let number = counter(counters.next().or_else(|| operand(text, "fmvn")))?.max(1);

    let fen = format!("{pieces} {side} {castling} {en_passant} {halfmoves} {number}");
    let board = Board::from_fen(&fen, false).map_err(|error| match error {
        FenParseError::InvalidSideToMove => {
            format!("the side to move is `w` or `b`, not `{}`", excerpt(side))
        }
        FenParseError::InvalidCastlingRights => NO_CHESS960.into(),
        FenParseError::InvalidEnPassant => {
            format!("no pawn has just passed `{}`", excerpt(en_passant))
        }
        _ => "its pieces cannot stand so: a rank has 8 squares, a side has one king and at most \
              16 pieces, no pawn is on an end rank, and only the side to move can be in check"
            .into(),
    })?;
    let is_chess960 = |colour| {
        let rights = board.castle_rights(colour);
        rights.short.or(rights.long).is_some() && board.king(colour).file() != File::E
    };
    if Color::ALL.into_iter().any(is_chess960) {
        return Err(NO_CHESS960.into());
    }
    Ok(board)
}

/// The word after the EPD operation `code`.
fn operand<'a>(text: &'a str, code: &str) -> Option<&'a str> {
    let unquoted = text.split('"').step_by(2);
    let mut words = unquoted.flat_map(|part| part.split([' ', '\t', ';']));
    words.find(|&word| word == code)?;
    words.find(|word| !word.is_empty())
}

fn counter(word: Option<&str>) -> Result<u16, String> {
    let Some(word) = word.filter(|&word| word != "-") else { return Ok(0) };
    word.parse().map_err(|_| format!("`{}` is no move counter", excerpt(word)))
}

/// The FEN, which names an en passant square only if the capture is legal, so that equal positions
/// have one text.
pub fn write_fen(board: &Board, has_en_passant: bool) -> String {
    let fen = board.to_string();
    let mut fields: Vec<&str> = fen.split(' ').collect();
    if !has_en_passant {
        fields[3] = "-";
    }
    fields.join(" ")
}

/// The move as UCI writes it.
pub fn write_move(board: &Board, chosen: Move) -> String {
    display_uci_move(board, chosen).to_string()
}

/// The legal move that `text` names, in UCI's notation or in SAN.
pub fn read_move(board: &Board, text: &str) -> Option<Move> {
    read_squares(board, text).or_else(|| read_san(board, text))
}

fn read_squares(board: &Board, text: &str) -> Option<Move> {
    let text = text.to_ascii_lowercase();
    let from: Square = text.get(..2)?.parse().ok()?;
    let mut to: Square = text.get(2..4)?.parse().ok()?;
    let promotion = match &text[4..] {
        "" => None,
        letter => Some(letter.parse().ok()?),
    };
    // The board takes castling as the king's move to its rook.
    if board.pieces(Piece::King).has(from) && from.file() == File::E {
        match to.file() {
            File::G => to = Square::new(File::H, to.rank()),
            File::C => to = Square::new(File::A, to.rank()),
            _ => {}
        }
    }
    Some(Move { from, to, promotion }).filter(|&chosen| board.is_legal(chosen))
}

/// Also reads marks such as `!?`, castling with zeros, and the long form `Ng1-f3`.
fn read_san(board: &Board, text: &str) -> Option<Move> {
    let text = text.trim_end_matches("e.p.").trim_end_matches(['!', '?', '+', '#']);
    let text = match text.starts_with(['0', 'o', 'O']) {
        true => text.replace(['0', 'o'], "O"),
        false => text.replace('-', ""),
    };
    parse_san_move(board, &text).ok().or_else(|| read_squares(board, &text))
}
