//! What all the declarations that an expression can call have in common.

use super::Checker;
use super::defs::inline_body;
use super::scope::{IN_A_TABLE, Rolls};
use crate::model::{Field, Type};
use crate::resolve::{Declaration, FORMULAS, FormulaId};
use crate::schema::Keyword;
use crate::typed::{Formula, FormulaBody};

impl Checker<'_> {
    pub(super) fn formula_signatures(&mut self) {
        for declaration in self.declared(FORMULAS) {
            let formula = self.formula_signature(declaration);
            self.pack.formulas.push(formula);
        }
    }

    fn formula_signature(&mut self, declaration: &Declaration) -> Formula {
        let (keyword, node) = (declaration.keyword, declaration.node);
        let result = match keyword {
            Keyword::Curve => Type::Number,
            Keyword::Lines => Type::Text,
            _ => self.annotation(&node.args[0]),
        };
        let is_walled = keyword.form().property("pov").is_some() && self.reader.flag(node, "pov");
        let for_players = keyword == Keyword::View;
        let fields = match keyword {
            Keyword::Curve => vec![Field::built_in("x", Type::Number)],
            Keyword::Table => self.table_axes(node),
            _ => {
                let has_inline_body = matches!(keyword, Keyword::Def | Keyword::View) && inline_body(node).is_some();
                let end = node.args.len() - usize::from(has_inline_body);
                self.parameters(declaration, &node.args[1..end], is_walled || for_players)
            }
        };
        Formula {
            named: declaration.named.clone(),
            origin: declaration.origin,
            word: keyword.word(),
            params: self.signature(fields),
            result,
            is_walled,
            for_players,
            is_private: declaration.is_private,
            is_read: false,
            body: FormulaBody::Missing,
        }
    }

    pub(super) fn formula_bodies(&mut self) {
        let mut modifiers = self.modifier_lines();
        for (index, declaration) in self.declared(FORMULAS).enumerate() {
            let id = FormulaId(index);
            let (params, result) = (self.pack[id].params.clone(), self.pack[id].result.clone());
            self.pack[id].body = match declaration.keyword {
                Keyword::Curve => FormulaBody::Curve(self.curve(declaration)),
                Keyword::Lines => {
                    FormulaBody::Lines(self.within(&params, Rolls::Allowed, |this| this.lines(declaration)))
                }
                Keyword::Table => {
                    self.within(&params, Rolls::Barred(IN_A_TABLE), |this| this.table(declaration, &params, &result))
                }
                Keyword::Value => {
                    let modifiers = modifiers.remove(&id).unwrap_or_default();
                    self.within(&params, Rolls::Barred("a `value`"), |this| {
                        this.value(declaration, &result, &modifiers)
                    })
                }
                _ => FormulaBody::Def(
                    self.within(&params, Rolls::Barred("a `def`"), |this| this.def(declaration, &result)),
                ),
            };
        }
    }
}
