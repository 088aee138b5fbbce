//! The tree of a knockout, with the players at the left and the winner at the right.

use super::canvas::{Anchor, Canvas, MARGIN, Options};
use super::colour::Colour;
use super::font::{BODY, SMALL, STRONG};

const GAP: f64 = 5.0;
const ROW_HEIGHT: f64 = 24.0;
/// The least and the most room for a player's name at the left, and for one round.
const NAME_ROOM: [f64; 2] = [90.0, 200.0];
const ROUND_ROOM: [f64; 2] = [60.0, 220.0];

#[derive(Clone)]
pub struct Bracket {
    pub title: String,
    pub subtitle: String,
    /// Each line's seed and name, from the top; `None` opposite a bye. Two lines make a match.
    pub lines: Vec<Option<(usize, String)>>,
    /// Each round's heading, with the matches that have begun, from the top.
    pub rounds: Vec<(String, Vec<Tie>)>,
}

/// A match in a bracket.
#[derive(Clone)]
pub struct Tie {
    /// The seed that has won, once one has.
    pub winner: Option<usize>,
    pub score: String,
}

/// A horizontal line that leads to a match.
#[derive(Clone, Copy)]
struct Lead {
    from: f64,
    y: f64,
    seed: Option<usize>,
}

impl Bracket {
    pub(super) fn lay_out(&self, options: Options, width: f64) -> Canvas {
        let players = || self.lines.iter().flatten();
        let rounds = self.rounds.len() as f64;
        let inset = MARGIN + SMALL.widest(players().map(|(seed, _)| seed.to_string()));
        let spare = width - inset - MARGIN - 4.0 * GAP;
        let ties = self.rounds.iter().flat_map(|(_, ties)| ties);
        let least_column = ROUND_ROOM[0].max(SMALL.widest(ties.map(|tie| &tie.score)) + 2.0 * GAP);
        let room = (spare - rounds * least_column).clamp(NAME_ROOM[0], NAME_ROOM[1]);
        let room = room.min(STRONG.widest(players().map(|(_, name)| name)) + 1.0);
        let column = ((spare - room) / rounds).min(ROUND_ROOM[1]).max(least_column);
        let x = |round: usize| inset + room + 4.0 * GAP + round as f64 * column;

        let mut canvas = Canvas::new([&self.title, &self.subtitle], width, options);
        canvas.width = width.max(x(self.rounds.len()) + MARGIN);
        for (round, (heading, _)) in self.rounds.iter().enumerate() {
            let at = (x(round) + GAP, canvas.height + SMALL.leading());
            canvas.lines(&SMALL.wrap(heading, column - 2.0 * GAP), at, Anchor::Start, SMALL);
        }
        canvas.height += 2.0 * SMALL.leading() + GAP;

        let champion = self.rounds.last().and_then(|(_, ties)| ties.first()?.winner);
        let mut leads = Vec::new();
        for line in &self.lines {
            leads.push(line.as_ref().map(|(seed, name)| {
                let font = if champion == Some(*seed) { STRONG } else { BODY };
                let lines = font.wrap(name, room);
                let height = ROW_HEIGHT + (lines.len() - 1) as f64 * font.leading();
                let y = canvas.height + height / 2.0;
                canvas.height += height;
                canvas.text(&seed.to_string(), (inset, y), Anchor::End, SMALL);
                canvas.lines(&lines, (inset + GAP, y), Anchor::Start, font);
                Lead { from: inset + 2.0 * GAP + font.widest(&lines), y, seed: Some(*seed) }
            }));
        }
        for (round, (_, ties)) in self.rounds.iter().enumerate() {
            let matches = leads.chunks(2).enumerate();
            let join = |(place, two): (usize, &[Option<Lead>])| match (two[0], two[1]) {
                (Some(upper), Some(lower)) => Some(self.join(
                    &mut canvas,
                    [upper, lower],
                    ties.get(place),
                    [x(round), column],
                )),
                (upper, lower) => upper.or(lower),
            };
            leads = matches.map(join).collect();
        }
        for Lead { from, y, seed } in leads.into_iter().flatten() {
            let (thickness, colour) = pen(seed.is_some());
            canvas.rule((from, y), (x(self.rounds.len()), y), thickness, colour);
        }
        canvas.height += MARGIN;
        canvas
    }

    /// Draws a match at `x`, and returns the line of its winner.
    fn join(
        &self,
        canvas: &mut Canvas,
        leads: [Lead; 2],
        tie: Option<&Tie>,
        [x, column]: [f64; 2],
    ) -> Lead {
        let y = leads[0].y.midpoint(leads[1].y);
        let winner = tie.and_then(|tie| tie.winner);
        for lead in leads {
            let (thickness, colour) = pen(winner.is_some() && lead.seed == winner);
            canvas.rule((lead.from, lead.y), (x, lead.y), thickness, colour);
            canvas.rule((x, lead.y), (x, y), thickness, colour);
        }
        if let Some((seed, name)) = self.lines.iter().flatten().find(|line| Some(line.0) == winner)
        {
            let fits = |label: &String| BODY.width(label) <= column - 1.5 * GAP;
            let label = [name.clone(), format!("Seed {seed}")].into_iter().find(fits);
            let label = label.unwrap_or_else(|| format!("#{seed}"));
            canvas.text(&label, (x + GAP, y - 9.0), Anchor::Start, BODY);
        }
        if let Some(tie) = tie {
            canvas.text(&tie.score, (x + GAP, y + 10.0), Anchor::Start, SMALL);
        }
        Lead { from: x, y, seed: winner }
    }
}

/// The thickness and the colour of a line.
fn pen(is_winners: bool) -> (f64, Colour) {
    if is_winners { (1.6, Colour::INK) } else { (1.0, Colour::GREY) }
}
