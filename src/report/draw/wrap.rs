//! Breaking text into lines, for charts, the terminal and LaTeX. Nothing is ever cut out.

/// A word that is too wide for a line breaks after one of these, if it has any.
const JOINTS: [char; 4] = ['_', '-', '/', '='];

/// `text` in at least one line. No line is wider than `room`, as `width` measures it.
pub fn wrap(text: &str, room: f64, width: impl Fn(&str) -> f64) -> Vec<String> {
    let fits = |text: &str| width(text.trim_end()) <= room;
    let mut pieces = vec![text];
    let breaks: [fn(char) -> bool; 3] =
        [|letter| letter == ' ', |letter| JOINTS.contains(&letter), |_| true];
    for is_break in breaks {
        let split = |piece| match fits(piece) {
            true => vec![piece],
            false => str::split_inclusive(piece, is_break).collect(),
        };
        pieces = pieces.into_iter().flat_map(split).collect();
    }
    let mut lines = vec![String::new()];
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.is_empty() || fits(&format!("{line}{piece}")) => *line += piece,
            _ => lines.push(piece.into()),
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_at_a_space_else_at_a_joint_else_anywhere() {
        let lines = |text| wrap(text, 8.0, |line| line.chars().count() as f64);
        assert_eq!(lines("one a_b_c_d two"), ["one", "a_b_c_d", "two"]);
        assert_eq!(lines("maria_garcia_v2"), ["maria_", "garcia_", "v2"]);
        assert_eq!(lines("abcdefghij k"), ["abcdefgh", "ij k"]);
        assert_eq!(lines(""), [""]);
    }
}
