//! The rules of chess, as a [`Game`].

use std::time::Duration;

use arrayvec::ArrayVec;
use cozy_chess::{
    BitBoard, Board, Color, File, Move, Piece, PieceMoves, Rank, Square, get_pawn_attacks,
};

use super::{evaluation, notation};
use crate::game::{Diagram, Game, Outcome, Side};

/// The turns without a capture or a pawn move that draw a game.
const FIFTY_MOVES: u8 = 100;
/// Moves come in a batch for each piece, and one more for each capture en passant.
const MAX_BATCHES: usize = 18;

const HELP: &str = "\
Type a move by its two squares, as in e2e4, e1g1 or e7e8q, or as in Nf3 and O-O.
Stalemate, a third repetition, fifty moves without a capture or a pawn move,
and too little material to mate are draws, with no need to claim them.";

/// A position of chess.
#[derive(Clone)]
pub struct Chess(pub(super) Board);

/// A move's two squares, and the piece that it promotes to or else a pawn. In castling, the second
/// square is the rook's.
type ChessTurn = (u8, u8, u8);

fn turn_of(Move { from, to, promotion }: Move) -> ChessTurn {
    (from as u8, to as u8, promotion.unwrap_or(Piece::Pawn) as u8)
}

pub(super) fn move_of((from, to, promotion): ChessTurn) -> Move {
    Move {
        from: Square::index(from.into()),
        to: Square::index(to.into()),
        promotion: Some(Piece::index(promotion.into())).filter(|&piece| piece != Piece::Pawn),
    }
}

fn side_of(colour: Color) -> Side {
    match colour {
        Color::White => Side::First,
        Color::Black => Side::Second,
    }
}

impl Chess {
    /// How the game has ended and by which rule, unless that takes its history to tell.
    pub(super) fn ending(&self) -> Option<(Outcome, &'static str)> {
        let board = &self.0;
        if !board.generate_moves(|_| true) {
            Some(match board.checkers().is_empty() {
                true => (Outcome::Draw, "stalemate"),
                false => (Outcome::Win(self.to_move().other()), "checkmate"),
            })
        } else if board.halfmove_clock() >= FIFTY_MOVES {
            Some((Outcome::Draw, "the fifty-move rule"))
        } else {
            self.lacks_material().then_some((Outcome::Draw, "insufficient material"))
        }
    }

    /// Whether the kings have only one knight beside them, or only bishops on one colour.
    fn lacks_material(&self) -> bool {
        let board = &self.0;
        let others = board.occupied() - board.pieces(Piece::King);
        let bishops = board.pieces(Piece::Bishop);
        let is_lone_knight = others.len() == 1 && others == board.pieces(Piece::Knight);
        let share_a_colour =
            bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
        is_lone_knight || others == bishops && share_a_colour
    }

    /// Whether a pawn may capture en passant. The board notes every double step, whether or not.
    fn has_en_passant(&self) -> bool {
        let board = &self.0;
        let Some(file) = board.en_passant() else { return false };
        let mover = board.side_to_move();
        let to = Square::new(file, Rank::Sixth.relative_to(mover));
        let pawns = get_pawn_attacks(to, !mover) & board.colored_pieces(mover, Piece::Pawn);
        pawns.into_iter().any(|from| board.is_legal(Move { from, to, promotion: None }))
    }

    fn captured_by(&self, Move { from, to, .. }: Move) -> Option<Piece> {
        let board = &self.0;
        if board.colors(!board.side_to_move()).has(to) {
            return board.piece_on(to);
        }
        let is_en_passant = board.pieces(Piece::Pawn).has(from) && from.file() != to.file();
        is_en_passant.then_some(Piece::Pawn)
    }
}

impl Game for Chess {
    const NAME: &'static str = "chess";
    const TITLE: &'static str = "Chess";
    const COLOURS: [&'static str; 2] = ["white", "black"];
    const WEIGHTS: &'static [(&'static str, i32)] = &evaluation::WEIGHTS;
    const VALUE_SCALE: u16 = 100;
    const REPETITION_LIMIT: Option<u8> = Some(3);
    const QUIESCENCE_DEPTH: u8 = 6;
    const NODE_TIME: Option<Duration> = Some(Duration::from_nanos(620));
    const PERFT_IGNORES_DRAWS: bool = true;
    const HELP: Option<&'static str> = Some(HELP);

    type Turn = ChessTurn;

    fn start() -> Self {
        Self(Board::startpos())
    }

    fn to_move(&self) -> Side {
        side_of(self.0.side_to_move())
    }

    fn turns(&self) -> impl IntoIterator<Item = ChessTurn> {
        let mut batches = ArrayVec::<PieceMoves, MAX_BATCHES>::new();
        self.0.generate_moves(|batch| {
            batches.push(batch);
            false
        });
        batches.into_iter().flatten().map(turn_of)
    }

    fn play(&mut self, turn: ChessTurn) {
        self.0.play_unchecked(move_of(turn));
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending().map(|(outcome, _)| outcome)
    }

    fn evaluate(&self, weights: &[i32]) -> i32 {
        evaluation::evaluate(&self.0, weights)
    }

    fn turn_text(&self, turn: ChessTurn) -> String {
        notation::write_move(&self.0, move_of(turn))
    }

    fn parse_turn(&self, text: &str) -> Option<ChessTurn> {
        notation::read_move(&self.0, text).map(turn_of)
    }

    fn position_text(&self) -> Option<String> {
        Some(notation::write_fen(&self.0, self.has_en_passant()))
    }

    fn parse_position(text: &str) -> Result<Self, String> {
        if text == "startpos" { Ok(Self::start()) } else { notation::read_fen(text).map(Self) }
    }

    fn key(&self) -> Option<u64> {
        self.repetition_key().map(|key| key ^ u64::from(self.0.halfmove_clock()))
    }

    fn repetition_key(&self) -> Option<u64> {
        Some(if self.has_en_passant() { self.0.hash() } else { self.0.hash_without_ep() })
    }

    fn is_irreversible(&self, turn: ChessTurn) -> bool {
        let chosen = move_of(turn);
        self.0.pieces(Piece::Pawn).has(chosen.from) || self.captured_by(chosen).is_some()
    }

    fn is_noisy(&self, turn: ChessTurn) -> bool {
        let chosen = move_of(turn);
        chosen.promotion == Some(Piece::Queen) || self.captured_by(chosen).is_some()
    }

    /// The most valuable victim comes first, taken by the least valuable piece.
    fn order(&self, turn: ChessTurn) -> i32 {
        let chosen = move_of(turn);
        let rank = |piece: Option<Piece>| piece.map_or(0, |piece| piece as i32 + 1);
        match rank(self.captured_by(chosen)) + rank(chosen.promotion) {
            0 => 0,
            gain => 8 * gain - rank(self.0.piece_on(chosen.from)),
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        let board = &self.0;
        let square = |column, row| Square::new(File::index(column), Rank::index(row).flip());
        let side = |column, row| board.color_on(square(column, row)).map(side_of);
        let letter = |column, row| {
            board.piece_on(square(column, row)).map(|piece| char::from(piece).to_ascii_uppercase())
        };
        Some(Diagram::grid("abcdefgh", "87654321", side).lettered(letter))
    }
}
