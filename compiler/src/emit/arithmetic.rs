//! Checked arithmetic. A failure is recorded and the code goes on with a meaningless number, which can do no harm.

use tagalong_abi::layout::fault;
use tagalong_abi::limits::INT;
use wasm_encoder::ValType;

use super::writer::{Writer, value_type};
use crate::ir::{Arithmetic, Builtin, Constant, Expr, Type};
use crate::source::Span;

impl Writer<'_, '_> {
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
        self.open_if();
        self.fail(fault::DIVISION_BY_ZERO, span);
        self.value(&Expr::numeric(1, ty, span));
        self.code().local_set(divisor);
        self.close();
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
                self.fail_if(fault::OVERFLOW, span);
            }
            Arithmetic::Add | Arithmetic::Subtract => {
                let mut code = self.code();
                if operation == Arithmetic::Add {
                    code.i64_add()
                } else {
                    code.i64_sub()
                };
                self.code().local_tee(a).local_get(a).i64_const(INT).i64_add().i64_const(2 * INT).i64_gt_u();
                self.fail_if(fault::OVERFLOW, span);
            }
        }
    }

    fn on_numbers(&mut self, operation: Arithmetic, a: u32, b: u32, span: Span) {
        if operation == Arithmetic::Remainder {
            self.code().local_get(a).i64_reinterpret_f64().local_get(b).i64_reinterpret_f64();
            self.op("modulo");
            return self.from_word(&Type::Number);
        }
        let mut code = self.code();
        code.local_get(a).local_get(b);
        match operation {
            // Neither is a NaN, so a plain comparison serves, and is much quicker than `f64.min`.
            Arithmetic::Min => {
                code.local_get(a).local_get(b).f64_lt().select();
                return;
            }
            Arithmetic::Max => {
                code.local_get(a).local_get(b).f64_gt().select();
                return;
            }
            Arithmetic::Add => code.f64_add(),
            Arithmetic::Subtract => code.f64_sub(),
            Arithmetic::Multiply => code.f64_mul(),
            Arithmetic::Divide | Arithmetic::Remainder => code.f64_div(),
        };
        self.check_size(f64::MAX, fault::NOT_FINITE, span);
    }

    /// Fails unless the number on the stack is within ±`most`.
    fn check_size(&mut self, most: f64, fault: i64, span: Span) {
        let number = self.borrow(ValType::F64);
        self.code().local_tee(number).local_get(number).f64_abs().f64_const(most.into()).f64_le().i32_eqz();
        self.fail_if(fault, span);
        self.release([number]);
    }

    pub fn mathematics(&mut self, builtin: Builtin, operands: &[Expr], span: Span) {
        if builtin == Builtin::Pow {
            self.words(operands);
            self.op("pow");
            self.from_word(&Type::Number);
            return self.check_size(f64::MAX, fault::NOT_FINITE, span);
        }
        self.value(&operands[0]);
        let x = self.stash(value_type(&operands[0].ty));
        let mut code = self.code();
        code.local_get(x);
        match (builtin, operands[0].ty == Type::Number) {
            (Builtin::Widen, _) => code.f64_convert_i64_s(),
            (Builtin::Negate, true) => code.f64_neg(),
            (Builtin::Negate, false) => code.i64_const(-1).i64_mul(),
            (Builtin::Abs, true) => code.f64_abs(),
            (Builtin::Abs, false) => {
                code.i64_const(0).local_get(x).i64_sub().local_get(x).i64_const(0).i64_ge_s().select()
            }
            (Builtin::Floor, _) => code.f64_floor(),
            (Builtin::Ceil, _) => code.f64_ceil(),
            // Just under a half: adding a whole half would round 0.49999999999999994 up.
            (Builtin::Round, _) => {
                code.f64_const(0.5f64.next_down().into()).local_get(x).f64_copysign().f64_add().f64_trunc()
            }
            (Builtin::Sqrt, _) => code.f64_sqrt(),
            _ => code.f64_trunc(),
        };
        self.release([x]);
        match builtin {
            Builtin::Sqrt => self.check_size(f64::MAX, fault::NOT_FINITE, span),
            Builtin::Floor | Builtin::Ceil | Builtin::Round => {
                self.check_size(INT as f64, fault::OVERFLOW, span);
                self.code().i64_trunc_sat_f64_s();
            }
            _ => {}
        }
    }
}
