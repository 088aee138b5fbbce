//! Numbers that stand in a PNG or a PDF for text that no font of the machine can draw.

use std::collections::BTreeSet;
use std::ops::Range;

use super::figure::Figure;
use super::font::{can_draw, needs_shaping};
use crate::report::words::plain;

/// The texts that cannot be drawn. The first becomes `[1]` in every chart of a report.
#[derive(Default)]
pub struct StandIns(Vec<String>);

impl StandIns {
    /// Replaces what cannot be drawn in `figure`, and returns a key such as `[1] is 王芳` for each.
    pub fn apply(&mut self, figure: &mut Figure) -> Vec<String> {
        let mut used = BTreeSet::new();
        for text in figure.texts_mut() {
            *text = plain(text);
            while let Some(range) = first_undrawable(text) {
                let part = &text[range.clone()];
                let place = self.0.iter().position(|known| known == part).unwrap_or_else(|| {
                    self.0.push(part.into());
                    self.0.len() - 1
                });
                text.replace_range(range, &format!("[{}]", place + 1));
                used.insert(place);
            }
        }
        used.into_iter().map(|place| format!("[{}] is {}", place + 1, self.0[place])).collect()
    }

    /// Why some text was replaced, and what to do about it.
    pub fn advice(&self) -> Option<String> {
        let is_east_asian = |letter: char| matches!(letter, '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{ffef}' | '\u{20000}'..);
        let mut letters = self.0.iter().flat_map(|text| text.chars());
        let missing = letters.find(|&letter| !needs_shaping(letter) && !can_draw(letter));
        let font = match missing {
            None if self.0.is_empty() => return None,
            None => return Some("only SVG can show their script; use the SVG files".into()),
            Some(letter) if is_east_asian(letter) => "Noto Sans CJK (fonts-noto-cjk in Debian)",
            Some('\u{2600}'..='\u{27bf}' | '\u{1f000}'..) => "Symbola (fonts-symbola in Debian)",
            Some(_) => "Noto Sans for their script (fonts-noto-core in Debian)",
        };
        Some(format!(
            "no installed font has their letters; install {font} and make the report again"
        ))
    }
}

/// The first run of characters that cannot be drawn, with any spaces inside it.
fn first_undrawable(text: &str) -> Option<Range<usize>> {
    let start = text.find(|letter| !can_draw(letter))?;
    let run = text[start..].split(|letter| letter != ' ' && can_draw(letter)).next()?;
    Some(start..start + run.trim_end_matches(' ').len())
}
