//! What a player's name may be.

/// The most characters in a name.
pub const MAX_NAME_LENGTH: usize = 200;

/// A row of the results is one line, and XML cannot hold these characters at all.
pub fn is_unfit_for_name(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}
