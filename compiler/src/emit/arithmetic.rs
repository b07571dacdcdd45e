//! Checked arithmetic. After a failure the code may go on with a meaningless number, which can do no harm.

use tagalong_abi::decimal;
use tagalong_abi::layout::fault;
use tagalong_abi::limits::INT;
use wasm_encoder::ValType;

use super::ops::Op;
use super::writer::{Writer, byte_at, value_type, word_at};
use crate::ir::{Arithmetic, Builtin, Constant, Expr, ExprKind, Type};
use crate::source::Span;

/// Adding less than this to the largest number rounds back to it.
const NEGLIGIBLE: f64 = 1e290;

fn size(expr: &Expr) -> Option<f64> {
    expr.constant()?.number().map(f64::abs)
}

/// Whether a result is sure to be infinite or NaN if an operand is, so that one check at the end serves for all.
pub fn carries_overflow(expr: &Expr) -> bool {
    expr.ty == Type::Number
        && match &expr.kind {
            ExprKind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply, _) => true,
            ExprKind::Arithmetic(Arithmetic::Divide, operands) => size(&operands[1]).is_some_and(|size| size > 0.0),
            ExprKind::Builtin(Builtin::Abs | Builtin::Negate, _) => true,
            _ => false,
        }
}

/// Whether it can fail in no other way, and so cannot hide an earlier overflow that is still to be checked.
fn can_only_overflow(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Local(_) => true,
        ExprKind::Read(place) => place.operands().all(can_only_overflow),
        ExprKind::Field(record, _) => can_only_overflow(record),
        ExprKind::Arithmetic(_, operands) => carries_overflow(expr) && operands.iter().all(can_only_overflow),
        ExprKind::Builtin(Builtin::Abs | Builtin::Negate | Builtin::Widen, operands) => can_only_overflow(&operands[0]),
        _ => false,
    }
}

/// Whether a number is sure to have no fraction. Sums and products of such have no rounding error to take out.
fn is_whole(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(constant) => constant.number().is_some_and(|number| number.fract() == 0.0),
        ExprKind::Builtin(Builtin::Widen | Builtin::Whole, _) => true,
        ExprKind::Builtin(Builtin::Abs | Builtin::Negate, operands) => is_whole(&operands[0]),
        ExprKind::Arithmetic(Arithmetic::Divide, _) => false,
        ExprKind::Arithmetic(_, operands) => operands.iter().all(is_whole),
        _ => false,
    }
}

impl Writer<'_, '_> {
    pub fn formula(&mut self, expr: &Expr) {
        if self.unchecked(expr) {
            self.check_finite(expr.span);
        }
    }

    /// Pushes a number, and gives whether it may be infinite or NaN.
    fn unchecked(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Builtin(builtin, operands) if carries_overflow(expr) => {
                let is_suspect = self.unchecked(&operands[0]);
                let mut code = self.code();
                if *builtin == Builtin::Abs {
                    code.f64_abs()
                } else {
                    code.f64_neg()
                };
                is_suspect
            }
            ExprKind::Arithmetic(operation, operands) if carries_overflow(expr) => {
                let [left, right] = &**operands;
                let mut is_suspect = self.unchecked(left);
                if is_suspect && !can_only_overflow(right) {
                    self.check_finite(left.span);
                    is_suspect = false;
                }
                is_suspect |= self.unchecked(right);
                let either_within = |most| operands.iter().filter_map(size).any(|size| size <= most);
                self.on_paper(*operation, is_whole(expr));
                let stays_finite = match operation {
                    Arithmetic::Add | Arithmetic::Subtract => either_within(NEGLIGIBLE),
                    Arithmetic::Multiply => either_within(1.0),
                    _ => size(right) >= Some(1.0),
                };
                is_suspect || !stays_finite
            }
            _ => {
                self.value(expr);
                false
            }
        }
    }

    /// Adds, subtracts, multiplies or divides the two numbers on the stack.
    fn on_paper(&mut self, operation: Arithmetic, is_exact: bool) {
        let is_sum = matches!(operation, Arithmetic::Add | Arithmetic::Subtract);
        let terms = (is_sum && !is_exact).then(|| {
            let (b, a) = (self.stash(ValType::F64), self.stash(ValType::F64));
            self.code().local_get(a).local_get(b);
            [a, b]
        });
        let mut code = self.code();
        match operation {
            Arithmetic::Add => code.f64_add(),
            Arithmetic::Subtract => code.f64_sub(),
            Arithmetic::Multiply => code.f64_mul(),
            _ => code.f64_div(),
        };
        if !is_exact {
            self.tidy(terms);
        }
    }

    /// [`decimal::tidy`] of the number on the stack. If it is a sum, this releases the locals that hold its terms.
    fn tidy(&mut self, terms: Option<[u32; 2]>) {
        let (offsets, scales) = self.module.image.decimal_tables();
        let [result, short, size] = [self.stash(ValType::F64), self.borrow(ValType::F64), self.borrow(ValType::F64)];
        let rounder = decimal::EIGHTHS_ROUNDER.into();
        self.code()
            .local_get(result)
            .f64_const(rounder)
            .f64_add()
            .f64_const(rounder)
            .f64_sub()
            .local_get(result)
            .f64_ne();
        self.open_if();
        let mut code = self.code();
        match terms {
            Some([a, b]) => code.local_get(a).f64_abs().local_get(b).f64_abs().f64_add(),
            None => code.local_get(result).f64_abs(),
        };
        code.local_set(size);
        code.local_get(size).i64_reinterpret_f64().i64_const(decimal::EXPONENT_SHIFT.into()).i64_shr_u();
        code.i32_wrap_i64().i32_const(decimal::EXPONENT_MASK as i32).i32_and();
        code.i32_load8_u(byte_at(offsets)).f64_load(word_at(scales)).local_tee(short);
        code.local_get(result).f64_mul().f64_nearest().local_get(short).f64_div().local_tee(short);
        // Choosing between integers needs no branch, where choosing between floats does.
        code.i64_reinterpret_f64().local_get(result).i64_reinterpret_f64();
        code.local_get(short).local_get(result).f64_sub().f64_abs();
        code.local_get(size).f64_const(decimal::TOLERANCE.into()).f64_mul().f64_le();
        code.select().f64_reinterpret_i64().local_set(result);
        self.close();
        self.code().local_get(result);
        self.release([size, result, short].into_iter().chain(terms.into_iter().flatten()));
    }

    pub fn arithmetic(&mut self, operation: Arithmetic, [left, right]: &[Expr; 2], span: Span) {
        self.value(left);
        self.value(right);
        let b = self.stash(value_type(&left.ty));
        let a = self.stash(value_type(&left.ty));
        let divisor_may_be_zero = right.constant().and_then(Constant::number).is_none_or(|divisor| divisor == 0.0);
        if matches!(operation, Arithmetic::Divide | Arithmetic::Remainder) && divisor_may_be_zero {
            self.check_divisor(b, &left.ty, span);
        }
        if left.ty == Type::Number {
            self.on_numbers(operation, a, b, span)
        } else {
            self.on_ints(operation, a, b, span)
        }
        self.release([a, b]);
    }

    fn check_divisor(&mut self, divisor: u32, ty: &Type, span: Span) {
        let mut code = self.code();
        code.local_get(divisor);
        if *ty == Type::Number {
            code.f64_const(0.0.into()).f64_eq()
        } else {
            code.i64_eqz()
        };
        self.fail_if(fault::DIVISION_BY_ZERO, span, |this| {
            this.value(&Expr::numeric(1, ty, span));
            this.code().local_set(divisor);
        });
    }

    fn on_ints(&mut self, operation: Arithmetic, a: u32, b: u32, span: Span) {
        self.code().local_get(a).local_get(b);
        match operation {
            Arithmetic::Min => _ = self.code().local_get(a).local_get(b).i64_lt_s().select(),
            Arithmetic::Max => _ = self.code().local_get(a).local_get(b).i64_gt_s().select(),
            Arithmetic::Remainder | Arithmetic::Divide => {
                self.code().i64_rem_s().local_tee(a).local_get(b).i64_add().local_get(a);
                self.code()
                    .local_get(a)
                    .i64_const(0)
                    .i64_ne()
                    .local_get(a)
                    .local_get(b)
                    .i64_xor()
                    .i64_const(0)
                    .i64_lt_s()
                    .i32_and()
                    .select();
            }
            Arithmetic::Multiply => {
                // The product of two floats is exact wherever it is a valid int.
                self.code().i64_mul().local_get(a).f64_convert_i64_s().local_get(b).f64_convert_i64_s().f64_mul();
                self.code().f64_abs().f64_const((INT as f64).into()).f64_gt();
                self.fail_if(fault::OVERFLOW, span, |_| ());
            }
            Arithmetic::Add | Arithmetic::Subtract => {
                let mut code = self.code();
                if operation == Arithmetic::Add {
                    code.i64_add()
                } else {
                    code.i64_sub()
                };
                self.code().local_tee(a).local_get(a).i64_const(INT).i64_add().i64_const(2 * INT).i64_gt_u();
                self.fail_if(fault::OVERFLOW, span, |_| ());
            }
        }
    }

    fn on_numbers(&mut self, operation: Arithmetic, a: u32, b: u32, span: Span) {
        if operation == Arithmetic::Remainder {
            self.code().local_get(a).i64_reinterpret_f64().local_get(b).i64_reinterpret_f64();
            self.op(Op::Modulo);
            return self.unpack_word(&Type::Number);
        }
        let mut code = self.code();
        code.local_get(a).local_get(b);
        match operation {
            // Neither is a NaN, so a plain comparison serves, and is much quicker than `f64.min`.
            Arithmetic::Min => _ = code.local_get(a).local_get(b).f64_lt().select(),
            Arithmetic::Max => _ = code.local_get(a).local_get(b).f64_gt().select(),
            _ => {
                self.on_paper(operation, false);
                self.check_finite(span);
            }
        }
    }

    /// Only a finite number less itself is 0.
    fn check_finite(&mut self, span: Span) {
        let number = self.borrow(ValType::F64);
        self.code().local_tee(number).local_get(number).local_get(number).f64_sub();
        self.code().local_tee(number).local_get(number).f64_ne();
        self.fail_if(fault::NOT_FINITE, span, |_| ());
        self.release([number]);
    }

    pub fn mathematics(&mut self, builtin: Builtin, operands: &[Expr], span: Span) {
        if builtin == Builtin::Pow {
            self.words(operands);
            self.op(Op::Pow);
            self.unpack_word(&Type::Number);
            self.tidy(None);
            return self.check_finite(span);
        }
        self.value(&operands[0]);
        let x = self.stash(value_type(&operands[0].ty));
        let mut code = self.code();
        code.local_get(x);
        match builtin {
            Builtin::Widen => code.f64_convert_i64_s(),
            Builtin::Negate => code.i64_const(-1).i64_mul(),
            Builtin::Abs => code.i64_const(0).local_get(x).i64_sub().local_get(x).i64_const(0).i64_ge_s().select(),
            Builtin::Floor => code.f64_floor(),
            Builtin::Ceil => code.f64_ceil(),
            // Just under a half: adding a whole half would round 0.49999999999999994 up.
            Builtin::Round => {
                code.f64_const(0.5f64.next_down().into()).local_get(x).f64_copysign().f64_add().f64_trunc()
            }
            Builtin::Sqrt => code.f64_sqrt(),
            _ => code.f64_trunc(),
        };
        match builtin {
            Builtin::Sqrt => {
                self.tidy(None);
                self.check_finite(span);
            }
            Builtin::Floor | Builtin::Ceil | Builtin::Round => {
                self.code().local_tee(x).local_get(x).f64_abs().f64_const((INT as f64).into()).f64_gt();
                self.fail_if(fault::OVERFLOW, span, |_| ());
                self.code().i64_trunc_sat_f64_s();
            }
            _ => {}
        }
        self.release([x]);
    }
}
