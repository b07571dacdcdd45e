//! The instructions that only compute. In a pattern, `{a}` and `{b}` are the operands.

use super::stack::Type;

pub enum Computation {
    Test(String),
    Value(Type, String),
    /// It may trap. C# also refuses to divide by a constant zero, so the operands must be variables.
    Division(Type, String),
}

/// `name` is such as `I32Add`.
pub fn computation(name: &str) -> Option<Computation> {
    let (prefix, operation) = name.split_at_checked(3)?;
    match prefix {
        "I32" => whole(name, operation, Type::Int),
        "I64" => whole(name, operation, Type::Long),
        "F64" => floating(name, operation),
        _ => None,
    }
}

fn comparison(operation: &str) -> Option<&'static str> {
    let signs = [("Eq", "=="), ("Ne", "!="), ("Lt", "<"), ("Gt", ">"), ("Le", "<="), ("Ge", ">=")];
    signs.into_iter().find(|(name, _)| *name == operation).map(|(_, sign)| sign)
}

fn whole(name: &str, operation: &str, ty: Type) -> Option<Computation> {
    let signed = ty.name();
    if let Some(sign) = comparison(operation.trim_end_matches(['S', 'U'])) {
        let cast = if operation.ends_with('U') { format!("(u{signed})") } else { String::new() };
        return Some(Computation::Test(format!("({cast}{{a}} {sign} {cast}{{b}})")));
    }
    let unsigned = |sign: &str| format!("({signed})((u{signed}){{a}} {sign} (u{signed}){{b}})");
    let pattern = match operation {
        "Eqz" => return Some(Computation::Test("({a} == 0)".into())),
        "DivS" | "RemS" => return Some(Computation::Division(ty, format!("{name}({{a}}, {{b}})"))),
        "DivU" => return Some(Computation::Division(ty, unsigned("/"))),
        "RemU" => return Some(Computation::Division(ty, unsigned("%"))),
        "Add" => "({a} + {b})",
        "Sub" => "({a} - {b})",
        "Mul" => "({a} * {b})",
        "And" => "({a} & {b})",
        "Or" => "({a} | {b})",
        "Xor" => "({a} ^ {b})",
        // C# masks the count as WebAssembly does.
        "Shl" => "({a} << (int){b})",
        "ShrS" => "({a} >> (int){b})",
        "ShrU" => &format!("(({signed})((u{signed}){{a}} >> (int){{b}}))"),
        "Rotl" | "Rotr" => &format!("{name}({{a}}, {{b}})"),
        "Clz" | "Ctz" | "Popcnt" | "TruncSatF64S" | "TruncSatF64U" => &format!("{name}({{a}})"),
        "WrapI64" | "ExtendI32S" => &format!("(({signed}){{a}})"),
        "ExtendI32U" => "((long)(uint){a})",
        "Extend8S" => &format!("(({signed})(sbyte){{a}})"),
        "Extend16S" => &format!("(({signed})(short){{a}})"),
        "Extend32S" => "((long)(int){a})",
        "ReinterpretF64" => "BitConverter.DoubleToInt64Bits({a})",
        _ => return None,
    };
    Some(Computation::Value(ty, pattern.into()))
}

fn floating(name: &str, operation: &str) -> Option<Computation> {
    if let Some(sign) = comparison(operation) {
        return Some(Computation::Test(format!("({{a}} {sign} {{b}})")));
    }
    // C# may keep more precision than a double has, except through a cast.
    let pattern = match operation {
        "Add" => "((double)({a} + {b}))",
        "Sub" => "((double)({a} - {b}))",
        "Mul" => "((double)({a} * {b}))",
        "Div" => "((double)({a} / {b}))",
        "Neg" => "(-{a})",
        "Abs" => "Math.Abs({a})",
        "Sqrt" => "Math.Sqrt({a})",
        "Ceil" => "Math.Ceiling({a})",
        "Floor" => "Math.Floor({a})",
        "Trunc" => "Math.Truncate({a})",
        "Min" | "Max" | "Copysign" => &format!("{name}({{a}}, {{b}})"),
        "Nearest" | "ConvertI64U" => &format!("{name}({{a}})"),
        "ConvertI32S" | "ConvertI64S" => "((double){a})",
        "ConvertI32U" => "((double)(long)(uint){a})",
        "ReinterpretI64" => "BitConverter.Int64BitsToDouble({a})",
        _ => return None,
    };
    Some(Computation::Value(Type::Double, pattern.into()))
}
