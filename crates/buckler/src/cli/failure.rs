//! The one place where the command line's errors and warnings are rendered.

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::output::{commands_terminal, safe, safe_lines};

/// Why a subcommand stopped. Any error becomes one through `?`; the methods add the place and the mend.
#[derive(Debug)]
pub struct Failure {
    message: String,
    help: Option<String>,
    path: Option<String>,
    excerpt: Option<Box<(String, Range<usize>)>>,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), help: None, path: None, excerpt: None }
    }

    /// Says how to mend it.
    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// Names the file at fault.
    pub fn in_file(self, path: impl Display) -> Self {
        Self { path: Some(path.to_string()), ..self }
    }

    /// Underlines the bytes `span` of `source`.
    pub fn at(self, source: &str, span: Range<usize>) -> Self {
        let start = source.floor_char_boundary(span.start);
        let end = source.ceil_char_boundary(span.end.clamp(start, source.len()));
        let shown = |text: &str| text.replace(commands_terminal, "\u{fffd}");
        let (before, within) = (shown(&source[..start]), shown(&source[start..end]));
        let span = before.len()..before.len() + within.len();
        Self { excerpt: Some(Box::new((before + &within + &shown(&source[end..]), span))), ..self }
    }

    /// Prints it on standard error, as an error.
    pub fn report(&self) {
        let _ = writeln!(anstream::stderr(), "{}", self.render(Level::ERROR));
    }

    /// Prints it on standard error, as a warning: for a fault that does not stop the command.
    pub fn warn(&self) {
        let _ = writeln!(anstream::stderr(), "{}", self.render(Level::WARNING));
    }

    /// What [`Self::report`] prints, without colour.
    pub fn plain(&self) -> String {
        anstream::adapter::strip_str(&self.render(Level::ERROR)).to_string()
    }

    fn render(&self, level: Level<'static>) -> String {
        let path = self.path.as_deref().map(safe);
        let message = safe_lines(&self.message);
        let title = match (&path, &self.excerpt) {
            (Some(path), None) => format!("{path}: {message}"),
            _ => message,
        };
        let mut group = Group::with_title(level.secondary_title(title));
        if let Some((source, span)) = self.excerpt.as_deref() {
            group = group
                .element(Snippet::source(source).path(path).annotation(AnnotationKind::Primary.span(span.clone())));
        }
        let help = self.help.as_deref().map(|help| Group::with_title(Level::HELP.secondary_title(safe_lines(help))));
        let groups = [group].into_iter().chain(help);
        groups.map(|group| Renderer::styled().render(&[group])).collect::<Vec<_>>().join("\n")
    }
}

/// On one line, for use within another message.
impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let place = self.path.as_ref().map(|path| format!("{path}: ")).unwrap_or_default();
        let help = self.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        write!(f, "{place}{}{help}", self.message)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_shows_the_cause_the_place_and_the_mend() {
        let text =
            Failure::new("no such key").in_file("a.toml").at("x = 1\nheros = 2\n", 6..11).help("try heroes").plain();
        for part in ["error: no such key", "a.toml:2:1", "^^^^^", "help: try heroes"] {
            assert!(text.contains(part), "{text}");
        }
    }

    #[test]
    fn a_span_past_the_end_or_inside_a_letter_is_still_shown() {
        for span in [1..2, 4..90, 90..91] {
            assert!(Failure::new("bad").at("−1d", span).plain().contains('^'));
        }
    }
}
