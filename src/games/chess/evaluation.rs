//! A plain evaluation: a weighted sum of what each side has, in hundredths of a pawn.

use cozy_chess::{
    BitBoard, Board, Color, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_rook_moves,
};

/// The weights, in the order of [`features`].
pub const WEIGHTS: [(&str, i32); 10] = [
    ("pawn", 100),
    ("knight", 310),
    ("bishop", 320),
    ("rook", 500),
    ("queen", 950),
    ("mobility", 3),
    ("centre", 8),
    ("advance", 4),
    ("shelter", 10),
    ("active_king", 10),
];

/// The largest evaluation that a game may give.
const LIMIT: i32 = 20_000;
/// A king may leave its shelter once the other side has no queen and at most so many pieces,
/// besides its king and pawns.
const ENDGAME_PIECES: u32 = 3;

/// The value for the side to move.
pub fn evaluate(board: &Board, weights: &[i32]) -> i32 {
    let own = features(board, board.side_to_move());
    let other = features(board, !board.side_to_move());
    let terms = (0..WEIGHTS.len()).map(|index| weights[index] * (own[index] - other[index]));
    terms.sum::<i32>().clamp(-LIMIT, LIMIT)
}

/// How much `colour` has of what each weight stands for.
fn features(board: &Board, colour: Color) -> [i32; WEIGHTS.len()] {
    let own = |piece| board.colored_pieces(colour, piece);
    let pawns = own(Piece::Pawn);
    let king = board.king(colour);
    let centre = (pawns | own(Piece::Knight) | own(Piece::Bishop)).into_iter().map(centrality);
    let advance = pawns.into_iter().map(|pawn| pawn.rank().relative_to(colour) as i32 - 1);
    let enemies = board.colors(!colour) - board.pieces(Piece::Pawn) - board.pieces(Piece::King);
    let is_endgame =
        enemies.len() <= ENDGAME_PIECES && enemies.is_disjoint(board.pieces(Piece::Queen));
    [
        count(pawns),
        count(own(Piece::Knight)),
        count(own(Piece::Bishop)),
        count(own(Piece::Rook)),
        count(own(Piece::Queen)),
        mobility(board, colour),
        centre.sum(),
        advance.sum(),
        if is_endgame { 0 } else { count(get_king_moves(king) & pawns) },
        if is_endgame { centrality(king) } else { 0 },
    ]
}

/// The squares that the knights, bishops and rooks attack, other than those of their own side.
fn mobility(board: &Board, colour: Color) -> i32 {
    let own = |piece| board.colored_pieces(colour, piece).into_iter();
    let knights = own(Piece::Knight).map(get_knight_moves);
    let bishops = own(Piece::Bishop).map(|square| get_bishop_moves(square, board.occupied()));
    let rooks = own(Piece::Rook).map(|square| get_rook_moves(square, board.occupied()));
    knights.chain(bishops).chain(rooks).map(|attacks| count(attacks - board.colors(colour))).sum()
}

/// The steps to the nearest edge, from 0 to 3.
fn centrality(square: Square) -> i32 {
    let to_edge = |line: i32| line.min(7 - line);
    to_edge(square.file() as i32).min(to_edge(square.rank() as i32))
}

fn count(squares: BitBoard) -> i32 {
    squares.len() as i32
}
