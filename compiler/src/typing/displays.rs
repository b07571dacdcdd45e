//! `display`.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::EnumId;
use crate::packs::PackId;
use crate::resolve::{Display, Displayed};
use crate::schema::{Form, Takes};
use crate::syntax::tree::Node;

const ROW: Form = Form::new("", "NAME \"TEXT\"", "").arguments(&[Takes::Text]);

impl Checker<'_> {
    pub(super) fn displays(&mut self) {
        for Display { of, rows } in &self.resolved.displays {
            for row in rows {
                self.display(*of, row);
            }
        }
    }

    fn display(&mut self, of: Displayed, row: &Node) -> Option<()> {
        let (of, position) = match of {
            Displayed::Actors => (of, self.actor_named(&row.name)?),
            Displayed::Effects => (of, self.effect_named(&row.name)?.0),
            // An ability is a tag too, and has one text as both.
            Displayed::Members(EnumId::ABILITY) => (
                Displayed::Members(EnumId::TAG),
                self.pack.types.first_ability() + self.member(EnumId::ABILITY, &row.name)?,
            ),
            Displayed::Members(id) => (of, self.member(id, &row.name)?),
        };
        let entry = self.reader.fits(row, &ROW).then(|| &row.args[0]).filter(|entry| !entry.is_blank())?;
        let words = self.is_text_cell(entry).then(|| self.reader.plain_text(entry))?;
        let text = self.words(&words, entry.span);
        let first = self.pack.displays.entry(of).or_default().insert(position, text)?;
        let is_the_games = first.span.file.pack == PackId::GAME && entry.span.file.pack != PackId::GAME;
        if is_the_games || self.reader.follows(entry.span, first.span) {
            return None;
        }
        self.report(Code::Repeated, row.name.span, format!("`{}` has two display texts", row.name.text))
            .label(first.span, "the first");
        None
    }
}
