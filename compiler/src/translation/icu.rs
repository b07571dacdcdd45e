//! Checks a translation in ICU MessageFormat, and compiles it to a pattern.

use formatjs_icu_messageformat_parser::types::{NumberSkeletonOrStyle, PluralElement, PluralType, SelectElement};
use formatjs_icu_messageformat_parser::{ErrorKind, MessageFormatElement as Element, Parser, ParserOptions};
use tagalong_abi::hash;
use tagalong_abi::message::{category_selector, code};
use tagalong_abi::style::{MOST_DECIMALS, Scale, Style};

use super::gather::Gathered;
use super::locales::{CATEGORIES, Locale};
use super::source::{self, add_code, add_number};
use crate::diagnostic::{listing, nearest};
use crate::limits;
use crate::model::Type;
use crate::packs::bare;
use crate::typed::{Pack, Placeholder};

/// The parser lets an apostrophe quote these, which ICU does not. So it is shown two characters that no text has.
const ANGLES: [(char, &str); 2] = [('<', "\u{fdd0}"), ('>', "\u{fdd1}")];
const OTHER: &str = "other";

pub struct Flaw {
    /// It follows "the translation".
    pub what: String,
    pub help: String,
}

fn flaw<T>(what: impl Into<String>, help: impl Into<String>) -> Result<T, Flaw> {
    Err(Flaw { what: what.into(), help: help.into() })
}

pub fn compile(translation: &str, of: &Gathered, pack: &Pack, locale: &Locale) -> Result<Vec<u8>, Flaw> {
    let compiler = Compiler { placeholders: of.placeholders(pack).collect(), pack, locale };
    let [before, after] = source::margins(&pack.messages[of.message]);
    let pattern = compiler.pattern(&parse(translation)?)?;
    compiler.refuse_lost_placeholders(translation, &pattern, &source::icu(&pack.messages[of.message]))?;
    Ok([before.as_bytes(), &pattern, after.as_bytes()].concat())
}

fn parse(translation: &str) -> Result<Vec<Element>, Flaw> {
    let mut open = 0usize;
    let mut depths = translation.chars().map(|next| {
        open = if next == '{' { open + 1 } else { open.saturating_sub((next == '}').into()) };
        open
    });
    if translation.len() > limits::TRANSLATION_BYTES || depths.any(|depth| depth > limits::NESTING) {
        let most =
            format!("one has at most {} KiB, and braces {} deep", limits::TRANSLATION_BYTES >> 10, limits::NESTING);
        return flaw("is too large", most);
    }
    use ErrorKind::*;
    let shown = ANGLES.iter().fold(translation.to_string(), |text, (angle, stand_in)| text.replace(*angle, stand_in));
    let options = ParserOptions { ignore_tag: true, requires_other_clause: true, ..ParserOptions::default() };
    Parser::new(shown, options).parse().or_else(|error| {
        let at = error.location.start;
        let line = if translation.contains('\n') { format!(" of its line {}", at.line) } else { String::new() };
        let has_hard_space = translation.split('{').skip(1).any(|inside| {
            inside
                .split('}')
                .next()
                .is_some_and(|head| head.split(',').take(2).any(|word| word.contains(['\u{a0}', '\u{202f}'])))
        });
        let help = match error.kind {
            MissingOtherClause if translation.contains("},") => "put only a space between forms, and no comma",
            MalformedArgument | ExpectArgumentType | InvalidArgumentType if has_hard_space => {
                "there is a no-break space inside the braces; type a plain one"
            }
            kind => advice(kind),
        };
        flaw(format!("is not ICU MessageFormat, at character {}{line}", at.column), help)
    })
}

fn advice(kind: ErrorKind) -> &'static str {
    use ErrorKind::*;
    match kind {
        ExpectArgumentClosingBrace => "each `{` needs its `}`; write `'{'` for a brace that players see",
        EmptyArgument | MalformedArgument => {
            "a placeholder is a name in braces, with `_` for any dot or hyphen: `{who_name}`"
        }
        ExpectArgumentType | InvalidArgumentType => {
            "after the name comes `number`, `select`, `plural` or `selectordinal`"
        }
        MissingOtherClause => "each `select` and `plural` needs the form `other {...}`",
        DuplicatePluralArgumentSelector | DuplicateSelectArgumentSelector => "one of its forms is given twice",
        _ => "forms are written `{n, plural, one {# day} other {# days}}`, with `_` for a hyphen in a name",
    }
}

struct Compiler<'a> {
    placeholders: Vec<&'a Placeholder>,
    pack: &'a Pack,
    locale: &'a Locale,
}

/// `other` comes last.
fn add_arms(pattern: &mut Vec<u8>, arms: Vec<(u64, Vec<u8>)>, other: Vec<u8>) {
    let counted = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let arms = arms.into_iter().chain([(category_selector(CATEGORIES.len() as u32), other)]);
    let bytes: Vec<u8> =
        arms.flat_map(|(selector, arm)| [&selector.to_le_bytes()[..], &counted(&arm)].concat()).collect();
    pattern.extend(counted(&bytes));
}

impl Compiler<'_> {
    fn pattern(&self, elements: &[Element]) -> Result<Vec<u8>, Flaw> {
        let mut pattern = Vec::new();
        for element in elements {
            match element {
                Element::Literal(literal) => {
                    let restore =
                        |text: String, (angle, stand_in): &(char, &str)| text.replace(stand_in, &angle.to_string());
                    pattern.extend(ANGLES.iter().fold(literal.value.clone(), restore).into_bytes());
                }
                Element::Argument(argument) => add_code(&mut pattern, code::SHOW, &self.find(&argument.value)?.name),
                Element::Number(number) => {
                    let (style, fewest_decimals) = number_style(number.style.as_ref())?;
                    add_number(&mut pattern, &self.find_number(&number.value)?.name, style, fewest_decimals);
                }
                Element::Select(select) => self.select(select, &mut pattern)?,
                Element::Plural(plural) => self.plural(plural, &mut pattern)?,
                Element::Pound(_) => pattern.push(code::POUND),
                Element::Date(_) | Element::Time(_) | Element::Tag(_) => {
                    return flaw("shows a date or a time", "the rules have neither; use a number");
                }
            }
        }
        Ok(pattern)
    }

    /// In `l'{item}` the apostrophe quotes all that follows, so players would see the placeholder's name.
    fn refuse_lost_placeholders(&self, translation: &str, pattern: &[u8], source: &str) -> Result<(), Flaw> {
        let told = String::from_utf8_lossy(pattern);
        for name in self.placeholders.iter().map(|placeholder| &placeholder.name) {
            if told.contains(&format!("｛{name}")) {
                return flaw(format!("has wide braces around `{name}`, which players would see"), "type `{` and `}`");
            }
            let is_shown = [format!("{{{name}}}"), format!("{{{name},")].iter().any(|written| told.contains(written));
            if is_shown && translation.contains("'{") && !source.contains("'{'") {
                return flaw(
                    format!("has an apostrophe before a brace, which makes `{{{name}}}` plain text"),
                    "double that apostrophe, or write `’`",
                );
            }
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Result<&Placeholder, Flaw> {
        let names = || self.placeholders.iter().map(|placeholder| placeholder.name.as_str());
        let help = || match nearest(name, names()) {
            Some(meant) => format!("did you mean `{{{meant}}}`?"),
            None if self.placeholders.is_empty() => "this text has none".into(),
            None => format!("this text has {}", listing(names())),
        };
        let found = self.placeholders.iter().find(|placeholder| placeholder.name == name);
        found.map_or_else(|| flaw(format!("has the unknown placeholder `{{{name}}}`"), help()), |found| Ok(*found))
    }

    fn find_number(&self, name: &str) -> Result<&Placeholder, Flaw> {
        let found = self.find(name)?;
        if !found.value.ty.present().is_numeric() {
            return flaw(format!("takes `{{{name}}}` for a number"), source::described(found, self.pack));
        }
        Ok(found)
    }

    fn select(&self, select: &SelectElement, pattern: &mut Vec<u8>) -> Result<(), Flaw> {
        let (Placeholder { name, value, .. }, mut arms, mut other) =
            (self.find(&select.value)?, Vec::new(), Vec::new());
        if value.ty.present().is_numeric() {
            return flaw(
                format!("has a `select` on the number `{{{name}}}`"),
                "use `plural`, where `=0` stands for one number",
            );
        }
        let choices = source::choices(&value.ty, self.pack);
        for (choice, option) in &select.options {
            let arm = self.pattern(&option.value)?;
            let names = match &choices {
                _ if choice == OTHER => {
                    other = arm;
                    continue;
                }
                None => vec![choice.clone(), choice.replace('_', "-")],
                Some(choices) => {
                    match choices
                        .iter()
                        .find(|(_, names)| names.iter().any(|name| bare(name).replace('-', "_") == *choice))
                    {
                        Some((_, names)) => names.clone(),
                        None => {
                            let known = listing(choices.iter().take(12).map(|(known, _)| known));
                            return flaw(
                                format!("has the form `{choice}`, which `{{{name}}}` never is"),
                                format!("its forms are {known}"),
                            );
                        }
                    }
                }
            };
            arms.extend(names.iter().map(|name| (hash::bytes(name.as_bytes()), arm.clone())));
            if arms.iter().map(|(_, arm)| arm.len()).sum::<usize>() > 4 * limits::TRANSLATION_BYTES {
                return flaw("is too large", "nest fewer `select`s");
            }
        }
        add_code(pattern, code::SELECT, name);
        add_arms(pattern, arms, other);
        Ok(())
    }

    fn plural(&self, plural: &PluralElement, pattern: &mut Vec<u8>) -> Result<(), Flaw> {
        let Placeholder { name, value, .. } = self.find_number(&plural.value)?;
        let (mut arms, mut other, mut exact) = (Vec::new(), Vec::new(), Vec::new());
        for (form, option) in &plural.options {
            let (form, arm) = (form.as_str(), self.pattern(&option.value)?);
            if let Some(category) = CATEGORIES.iter().position(|category| *category == form) {
                arms.push((category_selector(category as u32), arm));
            } else if let Some(number) = form.strip_prefix('=').and_then(|number| number.parse::<f64>().ok()) {
                exact.push(number - f64::from(plural.offset));
                arms.push(((number + 0.0).to_bits(), arm));
            } else if form == OTHER {
                other = arm;
            } else {
                return flaw(
                    format!("has the form `{form}`"),
                    format!("the forms are {}; `=5` stands for one number", listing(CATEGORIES.iter().chain([&OTHER]))),
                );
            }
        }
        let is_ordinal = plural.plural_type == PluralType::Ordinal;
        let is_whole = is_ordinal || *value.ty.present() == Type::Int;
        let needs = self.locale.samples[usize::from(is_ordinal)].iter().filter(|(category, number)| {
            (!is_whole || number.fract() == 0.0)
                && !exact.contains(number)
                && arms.iter().all(|arm| arm.0 != category_selector(*category))
        });
        if let Some((category, number)) = needs.min_by_key(|(_, number)| (*number == 0.0, number.to_bits())) {
            let form = CATEGORIES[*category as usize];
            return flaw(
                format!("lacks the plural form `{form}` of `{{{name}}}`"),
                format!("this language needs it for {number}"),
            );
        }
        add_code(pattern, if is_ordinal { code::ORDINAL } else { code::PLURAL }, name);
        pattern.extend(plural.offset.to_le_bytes());
        add_arms(pattern, arms, other);
        Ok(())
    }
}

/// Also gives the fewest decimals to show.
fn number_style(written: Option<&NumberSkeletonOrStyle>) -> Result<(Style, u8), Flaw> {
    let stems: Vec<String> = match written {
        None => Vec::new(),
        Some(NumberSkeletonOrStyle::String(style)) if style == "integer" => vec!["precision-integer".into()],
        Some(NumberSkeletonOrStyle::String(style)) if style == "percent" => {
            vec!["%x100".into(), "precision-integer".into()]
        }
        Some(NumberSkeletonOrStyle::String(style)) => vec![format!("{style} ")],
        Some(NumberSkeletonOrStyle::Skeleton(skeleton)) => {
            let with_options =
                |stem: &String, options: &[String]| options.iter().fold(stem.clone(), |all, next| all + "/" + next);
            skeleton.tokens.iter().map(|token| with_options(&token.stem, &token.options)).collect()
        }
    };
    let has = |wanted: &[&str]| stems.iter().any(|stem| wanted.contains(&stem.as_str()));
    let is_short = has(&["compact-short", "K"]);
    let (mut style, mut fewest) = (
        Style { is_signed: false, is_grouped: true, decimals: Some(if is_short { 1 } else { 3 }), scale: Scale::Plain },
        0,
    );
    for stem in &stems {
        match stem.as_str() {
            "sign-always" | "+!" => style.is_signed = true,
            "group-off" | ",_" => style.is_grouped = false,
            "compact-short" | "K" => style.scale = Scale::Short,
            "%x100" => style.scale = Scale::Percent,
            "percent" | "%" | "scale/100" if has(&["percent", "%"]) && has(&["scale/100"]) => {
                style.scale = Scale::Percent
            }
            "precision-integer" => style.decimals = Some(0),
            "precision-unlimited" => style.decimals = None,
            _ if let Some(places) = stem.strip_prefix('.').filter(|places| places.len() <= MOST_DECIMALS.into())
                && places.trim_start_matches('0').chars().all(|place| place == '#') =>
            {
                (style.decimals, fewest) = (Some(places.len() as u8), places.matches('0').count() as u8);
            }
            _ => {
                return flaw(
                    format!("has the unknown number style `{}`", stem.trim()),
                    "use `integer` or `percent`, or after `::` any of `sign-always`, `group-off`, `.00`, `.0#`, `precision-integer`, `percent scale/100` and `compact-short`",
                );
            }
        }
    }
    Ok((style, fewest))
}
