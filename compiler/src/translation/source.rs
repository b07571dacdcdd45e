//! A message's source: in ICU MessageFormat for a translator, and as a pattern for the kernel.

use tagalong_abi::message::{argument_name, code};
use tagalong_abi::style::{Scale, Style};

use crate::model::Type;
use crate::typed::{Message, Pack, Piece, Placeholder};

pub fn has_words(message: &Message) -> bool {
    message.pieces.iter().any(|piece| matches!(piece, Piece::Words(words) if words.contains(char::is_alphabetic)))
}

/// Spreadsheets and translators' tools lose the space at a text's ends, so that is no part of what they are given.
pub fn icu(message: &Message) -> String {
    whole(message).trim().into()
}

/// The space at its start and at its end.
pub fn margins(message: &Message) -> [String; 2] {
    let whole = whole(message);
    [&whole[..whole.len() - whole.trim_start().len()], &whole[whole.trim_end().len()..]].map(String::from)
}

pub fn whole(message: &Message) -> String {
    let mut text = String::new();
    for (position, piece) in message.pieces.iter().enumerate() {
        text += &match piece {
            Piece::Words(words) => {
                escaped(&words.replace("\r\n", "\n").replace('\r', "\n"), position + 1 < message.pieces.len())
            }
            Piece::Hole(placeholder, None) => format!("{{{}}}", message.placeholders[*placeholder].name),
            Piece::Hole(placeholder, Some(style)) => {
                format!("{{{}, number, ::{}}}", message.placeholders[*placeholder].name, skeleton(*style))
            }
        };
    }
    text
}

/// An apostrophe is doubled only where ICU would take it for a quote.
fn escaped(words: &str, is_before_a_hole: bool) -> String {
    let (mut text, mut rest) = (String::new(), words);
    while let Some(start) = rest.find(['\'', '{', '}']) {
        let after = rest[start..].trim_start_matches(['\'', '{', '}']);
        let run = &rest[start..rest.len() - after.len()];
        text += &rest[..start];
        text += &match run {
            "'" if !(after.starts_with(['#', '|']) || after.is_empty() && is_before_a_hole) => run.into(),
            _ if run.contains(['{', '}']) => format!("'{}'", run.replace('\'', "''")),
            _ => run.replace('\'', "''"),
        };
        rest = after;
    }
    text + rest
}

fn skeleton(style: Style) -> String {
    let decimals = match (style.decimals, style.scale) {
        (Some(0), _) | (None, Scale::Percent) => "precision-integer".into(),
        (Some(decimals), _) => format!(".{}", "0".repeat(decimals.into())),
        (None, Scale::Short) => ".#".into(),
        (None, Scale::Plain) => "precision-unlimited".into(),
    };
    let stems = [
        (style.is_signed, "sign-always"),
        (!style.is_grouped, "group-off"),
        (style.scale == Scale::Percent, "percent scale/100"),
        (style.scale == Scale::Short, "compact-short"),
        (true, &decimals),
    ];
    stems.into_iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, stem)| stem).collect::<Vec<_>>().join(" ")
}

pub fn pattern(message: &Message) -> Vec<u8> {
    let mut pattern = Vec::new();
    for piece in &message.pieces {
        match *piece {
            Piece::Words(ref words) => pattern.extend(words.as_bytes()),
            Piece::Hole(placeholder, None) => {
                add_code(&mut pattern, code::SHOW, &message.placeholders[placeholder].name)
            }
            Piece::Hole(placeholder, Some(style)) => {
                add_number(&mut pattern, &message.placeholders[placeholder].name, style, u8::MAX);
            }
        }
    }
    pattern
}

pub fn add_code(pattern: &mut Vec<u8>, code: u8, name: &str) {
    pattern.push(code);
    pattern.extend(argument_name(name).to_le_bytes());
}

pub fn add_number(pattern: &mut Vec<u8>, name: &str, style: Style, fewest_decimals: u8) {
    add_code(pattern, code::NUMBER, name);
    pattern.extend((style.word() as u32).to_le_bytes());
    pattern.push(fewest_decimals);
}

/// What `select` can choose among: each name as ICU can write it, with the names that stored texts may have for it.
pub fn choices(ty: &Type, pack: &Pack) -> Option<Vec<(String, Vec<String>)>> {
    let choice =
        |name: &String, was: &[String]| (name.replace('-', "_"), [name].into_iter().chain(was).cloned().collect());
    match ty.present() {
        Type::Bool => Some(["true", "false"].map(|flag| choice(&flag.into(), &[])).into()),
        Type::Enum(id) => {
            Some(pack.types[*id].members.iter().map(|member| choice(&member.name, &member.was)).collect())
        }
        Type::Actor => Some(pack.actors.iter().map(|actor| choice(&actor.named.name, &actor.named.was)).collect()),
        _ => None,
    }
}

/// For a translator.
pub fn described(placeholder: &Placeholder, pack: &Pack) -> String {
    const MOST_LISTED: usize = 8;
    let Placeholder { name, value, written, .. } = placeholder;
    let kind = match (value.ty.present(), choices(&value.ty, pack)) {
        (Type::Int, _) => "a whole number".into(),
        (Type::Number, _) => "a number".into(),
        (Type::Actor, _) => "an actor".into(),
        (_, Some(choices)) if choices.len() <= MOST_LISTED => {
            choices.into_iter().map(|(choice, _)| choice).collect::<Vec<_>>().join(" or ")
        }
        (ty, Some(_)) => format!("one {}", ty.name(&pack.types)),
        (_, None) => "text".into(),
    };
    let is_plain = written.replace(['.', '-'], "_") == *name;
    if is_plain { format!("{{{name}}}: {kind}") } else { format!("{{{name}}}: {kind}, from `{written}`") }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_icu_would_misread_is_escaped() {
        let escaped = ["don't", "a {b}", "''", "'{", "5'#", "l'"].map(|words| super::escaped(words, true));
        assert_eq!(escaped, ["don't", "a '{'b'}'", "''''", "'''{'", "5''#", "l''"]);
    }
}
