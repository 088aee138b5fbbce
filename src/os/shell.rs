//! Commands as they have to be typed in the user's shell.

use std::env;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shell {
    Posix,
    Cmd,
    Pwsh,
}

impl Shell {
    /// On Windows, Git Bash sets `MSYSTEM` and cmd.exe sets `PROMPT`. PowerShell sets neither.
    fn current() -> Self {
        if !cfg!(windows) || env::var_os("MSYSTEM").is_some() {
            Self::Posix
        } else if env::var_os("PROMPT").is_some() {
            Self::Cmd
        } else {
            Self::Pwsh
        }
    }

    fn word(self, word: &str) -> String {
        let plain = if self == Self::Posix { "-_./=:,+@" } else { "-_./:+\\" };
        let is_plain = |letter: char| letter.is_alphanumeric() || plain.contains(letter);
        if !word.is_empty() && word.chars().all(is_plain) {
            return word.into();
        }
        match self {
            Self::Posix => format!("'{}'", word.replace('\'', r"'\''")),
            // A `%` can be escaped only outside quotes.
            Self::Cmd => word.split('%').map(in_double_quotes).collect::<Vec<_>>().join("^%"),
            Self::Pwsh => in_powershell_quotes(word),
        }
    }

    fn command(self, words: &[String]) -> String {
        let line = words.iter().map(|word| self.word(word)).collect::<Vec<_>>().join(" ");
        // PowerShell would print a quoted program's name, and not run it.
        if self == Self::Pwsh && line.starts_with('\'') { format!("& {line}") } else { line }
    }
}

/// `text` in cmd.exe's quotes. A quote within it is doubled, and so are the backslashes before one.
fn in_double_quotes(text: &str) -> String {
    let quoted = |part: &str| {
        let last_backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("\"{part}{last_backslashes}\"")
    };
    text.split('"').map(quoted).collect()
}

/// `text` in single quotes. A quote within it is doubled, and PowerShell counts curly ones too.
fn in_powershell_quotes(text: &str) -> String {
    let mut quoted = String::from("'");
    for letter in text.chars() {
        quoted.push(letter);
        if "'‘’‚‛".contains(letter) {
            quoted.push(letter);
        }
    }
    quoted + "'"
}

/// `word`, quoted so that the user's shell reads it as one argument.
pub fn shell_word(word: &str) -> String {
    Shell::current().word(word)
}

/// This program's own command, with only the words to `keep`.
pub fn shell_command(keep: impl Fn(&str) -> bool) -> String {
    let words = env::args_os().map(|word| word.to_string_lossy().into_owned());
    Shell::current().command(&words.filter(|word| keep(word)).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quotes() {
        let words = [r"C:\Ann Lee\plybench.exe", r"a\b.toml", "it's $5 & 9%", r"my runs\", "a\"b"];
        let command = |shell: Shell| shell.command(&words.map(String::from));
        assert_eq!(
            command(Shell::Posix),
            r#"'C:\Ann Lee\plybench.exe' 'a\b.toml' 'it'\''s $5 & 9%' 'my runs\' 'a"b'"#
        );
        assert_eq!(
            command(Shell::Cmd),
            r#""C:\Ann Lee\plybench.exe" a\b.toml "it's $5 & 9"^%"" "my runs\\" "a""b""#
        );
        assert_eq!(
            command(Shell::Pwsh),
            r#"& 'C:\Ann Lee\plybench.exe' a\b.toml 'it''s $5 & 9%' 'my runs\' 'a"b'"#
        );
    }
}
