//! Users' text, made harmless.

/// `text` with visible escapes for whatever a terminal would obey, XML forbids, or reorders a line.
pub fn printable(text: &str) -> String {
    let is_hostile = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    let shown = |letter: char| {
        if is_hostile(letter) { letter.escape_default().to_string() } else { letter.to_string() }
    };
    text.chars().map(shown).collect()
}

/// `text` as the content of an XML element.
pub fn xml(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    entities.iter().fold(printable(text), |text, &(letter, entity)| text.replace(letter, entity))
}
