//! A language's plural rules and separators, from the CLDR data that ICU4X carries.

use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_plurals::provider::rules::reference::ast::{Operand, Operator, RangeListItem, Rule};
use icu_plurals::provider::{Baked, PluralRulesData, PluralsCardinalV1, PluralsOrdinalV1};
use icu_plurals::{PluralCategory, PluralRules};
use icu_provider::prelude::*;
use tagalong_abi::message::operand;

/// All but `other`.
pub const CATEGORIES: [&str; 5] = ["zero", "one", "two", "few", "many"];
/// A form that only millions take may be left to `other`.
const LARGEST_SAMPLE: i64 = 1000;

#[derive(Debug, Default)]
pub struct Locale {
    pub cardinals: Vec<Relation>,
    pub ordinals: Vec<Relation>,
    /// For cardinals and for ordinals: numbers that take a category other than `other`, each after that category.
    pub samples: [Vec<(u32, f64)>; 2],
    pub decimal_separator: String,
    pub group_separator: String,
    pub minus: String,
    pub plus: String,
    pub last_group: u32,
    pub other_groups: u32,
    pub least_first_group: u32,
}

/// See [`tagalong_abi::descriptor::Relation`].
#[derive(Debug)]
pub struct Relation {
    pub category: u32,
    pub is_last: bool,
    pub operand: u32,
    pub modulus: u32,
    pub is_negated: bool,
    pub ranges: Vec<[u32; 2]>,
}

impl Locale {
    /// Gives `None` for what is no language tag. A language that CLDR lacks has only the form `other`.
    pub fn of(tag: &str) -> Option<Self> {
        let locale: icu_locale_core::Locale = format!("{tag}-u-nu-latn").parse().ok()?;
        let data_locale = DataLocale::from(&locale.id);
        let request = || DataRequest { id: DataIdentifierBorrowed::for_locale(&data_locale), ..Default::default() };
        let cardinals: DataResponse<PluralsCardinalV1> = Baked.load(request()).ok()?;
        let ordinals: DataResponse<PluralsOrdinalV1> = Baked.load(request()).ok()?;
        let rules = [
            PluralRules::try_new_cardinal((&locale).into()).ok()?,
            PluralRules::try_new_ordinal((&locale).into()).ok()?,
        ];

        let formatter = DecimalFormatter::try_new((&locale).into(), Default::default()).ok()?;
        let print = |number: &str| Some(formatter.format(&number.parse::<Decimal>().ok()?).to_string());
        let is_a_digit = |character: char| character.is_ascii_digit();
        let long = print("1234567890123")?;
        let groups: Vec<&str> =
            long.rsplit(|character| !is_a_digit(character)).filter(|group| !group.is_empty()).collect();
        let last_group = groups.first()?.len();
        let is_grouped =
            |first: &usize| print(&"1".repeat(last_group + first)).is_some_and(|text| !text.chars().all(is_a_digit));
        Some(Self {
            cardinals: relations(cardinals.payload.get()),
            ordinals: relations(ordinals.payload.get()),
            samples: rules.each_ref().map(samples),
            decimal_separator: print("0.5")?.replace(is_a_digit, ""),
            group_separator: long.split(is_a_digit).find(|separator| !separator.is_empty()).unwrap_or_default().into(),
            minus: print("-1")?.replace(is_a_digit, ""),
            plus: print("+1")?.replace(is_a_digit, ""),
            last_group: last_group as u32,
            other_groups: groups.get(1).map_or(last_group, |group| group.len()) as u32,
            least_first_group: (1..=last_group).find(is_grouped).unwrap_or(last_group) as u32,
        })
    }
}

fn samples(rules: &PluralRules) -> Vec<(u32, f64)> {
    use PluralCategory::*;
    let sample = |tenths: i64| {
        let mut decimal = Decimal::from(tenths);
        decimal.multiply_pow10(-1);
        decimal.trim_end();
        let category =
            [Zero, One, Two, Few, Many].iter().position(|category| *category == rules.category_for(&decimal))?;
        Some((category as u32, tenths as f64 / 10.0))
    };
    (0..=LARGEST_SAMPLE)
        .map(|whole| whole * 10)
        .chain((1..30).filter(|tenths| tenths % 10 != 0))
        .filter_map(sample)
        .collect()
}

fn relations(data: &PluralRulesData) -> Vec<Relation> {
    let mut relations = Vec::new();
    for (category, rule) in [&data.zero, &data.one, &data.two, &data.few, &data.many].into_iter().enumerate() {
        for alternative in rule.iter().flat_map(|rule| Rule::from(rule).condition.0) {
            for (position, test) in alternative.0.iter().enumerate() {
                let range = |item: &RangeListItem| match item {
                    RangeListItem::Range(range) => [range.start().0 as u32, range.end().0 as u32],
                    RangeListItem::Value(value) => [value.0 as u32; 2],
                };
                relations.push(Relation {
                    category: category as u32,
                    is_last: position + 1 == alternative.0.len(),
                    operand: match test.expression.operand {
                        Operand::N => operand::WHOLE,
                        Operand::I => operand::INTEGER_PART,
                        Operand::V | Operand::W => operand::DECIMAL_COUNT,
                        Operand::F | Operand::T => operand::DECIMALS,
                        Operand::C | Operand::E => operand::EXPONENT,
                    },
                    modulus: test.expression.modulus.as_ref().map_or(0, |modulus| modulus.0 as u32),
                    is_negated: test.operator == Operator::NotEq,
                    ranges: test.range_list.0.iter().map(range).collect(),
                });
            }
        }
    }
    relations
}
