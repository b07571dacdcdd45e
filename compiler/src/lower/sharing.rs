//! A choice among many expressions, where those of one shape share their code and keep their constants as data.

use indexmap::IndexMap;

use super::Lowerer;
use crate::ir::{Builtin, Constant, Expr, ExprKind, Type};
use crate::source::Span;

/// With fewer arms, the tables would cost more than they save.
const FEWEST_ARMS: usize = 8;

/// Gives `None` for what cannot be shared, such as arithmetic, whose failure must name its own line.
fn operands(expr: &mut Expr) -> Option<(String, Vec<&mut Expr>)> {
    use Builtin::*;
    Some(match &mut expr.kind {
        ExprKind::Constant(Constant::None) => ("none".into(), Vec::new()),
        ExprKind::Constant(_) => ("constant".into(), Vec::new()),
        ExprKind::Local(local) => (format!("{local:?}"), Vec::new()),
        ExprKind::Read(place) => (format!("{:?}", place.slot), place.owner.iter_mut().chain(&mut place.keys).collect()),
        ExprKind::Has(pair) => ("has".into(), pair.iter_mut().collect()),
        ExprKind::Field(record, index) => (format!("field {index}"), vec![record]),
        ExprKind::Make(items) => ("make".into(), items.iter_mut().collect()),
        ExprKind::Not(operand) => ("not".into(), vec![operand]),
        ExprKind::And(parts) => ("and".into(), parts.iter_mut().collect()),
        ExprKind::Or(parts) => ("or".into(), parts.iter_mut().collect()),
        ExprKind::If(parts) => ("if".into(), parts.iter_mut().collect()),
        ExprKind::Compare(comparison, sides) => (format!("{comparison:?}"), sides.iter_mut().collect()),
        ExprKind::Call(function, arguments) => (format!("{function:?}"), arguments.iter_mut().collect()),
        ExprKind::Builtin(
            builtin @ (Retype | Widen | Now | Count | Length | Show | Styled | Numeral | Join | Message),
            operands,
        ) => (format!("{builtin:?}"), operands.iter_mut().collect()),
        ExprKind::Builtin(..) | ExprKind::Arithmetic(..) | ExprKind::Select(..) | ExprKind::Block(..) => return None,
    })
}

/// The operation, type and number of operands of everything in an expression.
type Shape = Vec<(String, Type, usize)>;

/// Visits its constants in order, and gives whether all of it can be shared.
fn survey(expr: &mut Expr, shape: &mut Shape, visit: &mut impl FnMut(&mut Expr)) -> Option<()> {
    let (ty, is_data) = (expr.ty.clone(), expr.constant().is_some_and(|constant| *constant != Constant::None));
    let (operation, operands) = operands(expr)?;
    shape.push((operation, ty, operands.len()));
    operands.into_iter().try_for_each(|operand| survey(operand, shape, visit))?;
    if is_data {
        visit(expr);
    }
    Some(())
}

/// Arms of one shape.
struct Group {
    first: Expr,
    /// For each of its constants, what every arm has there.
    columns: Vec<Vec<Expr>>,
    size: usize,
}

pub fn table(index: &Expr, ints: impl IntoIterator<Item = i64>) -> Expr {
    let arms = ints.into_iter().map(|int| Expr::int(int, index.span)).collect();
    Expr::new(ExprKind::Select(index.clone().into(), arms), Type::Int, index.span)
}

impl Lowerer<'_> {
    /// `index` is a local.
    pub(super) fn select_shared(&mut self, index: &Expr, arms: Vec<Expr>, ty: &Type, span: Span) -> Expr {
        let select =
            |index: Expr, arms: Vec<Expr>, ty: &Type| Expr::new(ExprKind::Select(index.into(), arms), ty.clone(), span);
        if arms.len() < FEWEST_ARMS || arms.iter().all(|arm| arm.constant().is_some()) {
            return select(index.clone(), arms, ty);
        }
        // An arm that cannot be shared goes by its position.
        let (mut groups, mut places) = (IndexMap::<Result<Shape, usize>, Group>::new(), Vec::new());
        for (position, mut arm) in arms.into_iter().enumerate() {
            let (mut shape, mut constants) = (Shape::new(), Vec::new());
            let is_shared = survey(&mut arm, &mut shape, &mut |constant| constants.push(constant.clone())).is_some();
            let entry = groups.entry(if is_shared { Ok(shape) } else { Err(position) });
            let number = entry.index();
            let group =
                entry.or_insert_with(|| Group { first: arm, columns: vec![Vec::new(); constants.len()], size: 0 });
            group.columns.iter_mut().zip(constants).for_each(|(column, constant)| column.push(constant));
            places.push((number as i64, group.size as i64));
            group.size += 1;
        }

        let mut before = Vec::new();
        let row = self.hold(table(index, places.iter().map(|(_, row)| *row)), &mut before);
        let shared = |Group { mut first, columns, size }| {
            let mut columns = columns.into_iter();
            let mut look_up = |constant: &mut Expr| {
                let column: Vec<Expr> = columns.next().unwrap_or_default();
                if column.iter().any(|other| other.constant() != constant.constant()) {
                    *constant = select(row.clone(), column, &constant.ty);
                }
            };
            if size > 1 {
                survey(&mut first, &mut Shape::new(), &mut look_up);
            }
            first
        };
        let shapes = groups.into_values().map(shared).collect();
        select(table(index, places.iter().map(|(group, _)| *group)), shapes, ty).after(before)
    }
}
