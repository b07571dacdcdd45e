//! Rewrites packed calls into the pack's ids, and their results into the bindings'.

use tagalong_abi::packed;

use super::{Fit, Ids, Member, Pair};
use crate::packed::{Numbers, Reply, malformed};
use crate::{Error, Result, Type};

/// An id that the pack refuses, so that only the call that holds it fails.
const NO_SUCH_ID: f64 = -1.0;

/// What a call gives. A query or a place has its id in the bindings.
enum Gives {
    Outcomes,
    Answer(usize),
    State(usize),
    Actor,
    Text,
}

/// A request and its reply in the pack's ids. A world keeps one, so that translating allocates nothing once it is warm.
#[derive(Default)]
pub struct Translation {
    pub calls: Vec<f64>,
    pub reply: Reply,
    gives: Vec<Gives>,
}

struct Translator<'a, 'n> {
    fit: &'a Fit,
    is_to_pack: bool,
    from: Numbers<'n>,
    to: &'a mut Vec<f64>,
}

impl Fit {
    pub fn calls(&self, calls: &[f64], translation: &mut Translation) -> Result<()> {
        translation.calls.clear();
        translation.gives.clear();
        let mut translator =
            Translator { fit: self, is_to_pack: true, from: Numbers(calls), to: &mut translation.calls };
        while !translator.from.0.is_empty() {
            let refusal = |_| Error::new("malformed-buffer", "these packed calls do not fit the bindings' pack");
            translation.gives.push(translator.call().map_err(refusal)?);
        }
        Ok(())
    }

    pub fn reply(&self, translation: &Translation, reply: &mut Reply) -> Result<()> {
        reply.0.clear();
        let mut translator = Translator { fit: self, is_to_pack: false, from: Numbers(&[]), to: &mut reply.0 };
        for (result, gives) in translation.reply.results().zip(&translation.gives) {
            match result {
                Ok(numbers) => translator.result(numbers, gives)?,
                Err(error) if error.is_fatal() => return Err(error),
                Err(Error { code, message }) => {
                    translator.to.push(packed::FAILED);
                    translator.to.extend(packed::pack_text(&code).chain(packed::pack_text(&message)));
                }
            }
        }
        Ok(())
    }
}

fn position(number: f64) -> Option<usize> {
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

impl<'a, 'n> Translator<'a, 'n> {
    fn call(&mut self) -> Result<Gives> {
        let fit = self.fit;
        let code = if self.from.0[0] >= 0.0 { None } else { Some(self.copy()? as i32) };
        match code {
            None | Some(packed::PREVIEW) => self.listed(&fit.events, |event| event).map(drop)?,
            Some(packed::QUERY) => return self.listed(&fit.queries, |query| &query.arguments).map(Gives::Answer),
            Some(packed::GET) => return self.place(true).map(Gives::State),
            Some(packed::SET) => self.assignment(true)?,
            Some(packed::ADVANCE) => self.copy().map(drop)?,
            Some(packed::TAG | packed::UNTAG) => self.pair(&fit.tags).and_then(|()| self.actor())?,
            Some(packed::SPAWN) => self.spawn()?,
            Some(packed::DESPAWN) => self.actor()?,
            Some(packed::ACTOR_ID) => return self.value(&Type::Text, &Type::Text).map(|()| Gives::Actor),
            Some(packed::ACTOR_NAME) => return self.actor().map(|()| Gives::Text),
            Some(_) => return Err(malformed()),
        }
        Ok(Gives::Outcomes)
    }

    /// Translates an id and the arguments that follow it, and gives the id as the bindings wrote it.
    fn listed<T>(&mut self, among: &[T], arguments: impl Fn(&T) -> &Pair) -> Result<usize> {
        let id = position(self.from.number()?).filter(|&id| id < among.len()).ok_or_else(malformed)?;
        self.to.push(arguments(&among[id]).id as f64);
        self.pair(arguments(&among[id])).map(|()| id)
    }

    /// Gives its id as the bindings wrote it.
    fn place(&mut self, names_its_actor: bool) -> Result<usize> {
        let fit = self.fit;
        let id = position(self.from.number()?).filter(|&id| id < fit.state.len()).ok_or_else(malformed)?;
        let place = &fit.state[id];
        self.to.push(place.arguments.id as f64);
        if names_its_actor && fit.has_an_actor[id] {
            self.actor()?;
        }
        self.pair(&place.arguments).map(|()| id)
    }

    /// A place, and the value to write there.
    fn assignment(&mut self, names_its_actor: bool) -> Result<()> {
        let fit = self.fit;
        let value = &fit.state[self.place(names_its_actor)?].answer;
        self.value(&value.to, &value.from)
    }

    fn spawn(&mut self) -> Result<()> {
        self.value(&Type::Text, &Type::Text)?;
        // Next comes the actor to copy, if there is one.
        if self.from.take_none() {
            self.to.push(f64::NAN);
        } else {
            self.actor()?;
        }
        for _ in 0..self.count()? {
            self.assignment(false)?;
        }
        (0..self.count()?).try_for_each(|_| self.pair(&self.fit.tags))
    }

    fn result(&mut self, numbers: Numbers<'n>, gives: &Gives) -> Result<()> {
        let (fit, header) = (self.fit, self.to.len());
        self.to.push(0.0);
        self.from = numbers;
        match gives {
            Gives::Answer(id) => self.pair(&fit.queries[*id].answer)?,
            Gives::State(id) => self.pair(&fit.state[*id].answer)?,
            Gives::Actor => self.actor()?,
            Gives::Text => self.value(&Type::Text, &Type::Text)?,
            Gives::Outcomes => {
                while !self.from.0.is_empty() {
                    self.outcome()?;
                }
            }
        }
        self.to[header] = (self.to.len() - header - 1) as f64;
        Ok(())
    }

    /// One that the bindings lack has the id after their last, and then its name.
    fn outcome(&mut self) -> Result<()> {
        match position(self.from.number()?).and_then(|id| self.fit.outcomes.get(id)).ok_or_else(malformed)? {
            Ok(known) => {
                self.to.push(known.id as f64);
                self.pair(known)
            }
            Err((name, fields)) => {
                self.to.push(self.fit.known_outcomes as f64);
                self.to.extend(packed::pack_text(name));
                self.from.value(fields).map(drop)
            }
        }
    }

    fn copy(&mut self) -> Result<f64> {
        self.from.number().inspect(|&number| self.to.push(number))
    }

    fn count(&mut self) -> Result<usize> {
        self.from.count().inspect(|&count| self.to.push(count as f64))
    }

    fn ids(&self) -> &'a Ids {
        if self.is_to_pack { &self.fit.to_pack } else { &self.fit.to_bindings }
    }

    /// To the bindings, an actor whom they do not declare has the pack's id plus the number that they do.
    fn actor(&mut self) -> Result<()> {
        let known = self.fit.to_pack.actors.len();
        let other = |id: usize| if self.is_to_pack { id - known } else { id.saturating_add(known) };
        let id = position(self.from.number()?)
            .map(|id| self.ids().actors.get(id).copied().flatten().unwrap_or_else(|| other(id)));
        self.to.push(id.map_or(NO_SUCH_ID, |id| id as f64));
        Ok(())
    }

    fn member(&mut self, from: usize, to: usize) -> Result<()> {
        let ids = &self.ids().members[from];
        let unknown = |id: usize| self.fit.members[to].get(Member::numbered(id - ids.len())?.name()).copied();
        let id = position(self.from.number()?)
            .and_then(|id| ids.get(id).copied().or_else(|| self.is_to_pack.then(|| unknown(id))?));
        self.to.push(id.map_or(NO_SUCH_ID, |id| id as f64));
        Ok(())
    }

    fn pair(&mut self, pair: &Pair) -> Result<()> {
        self.value(&pair.from, &pair.to)
    }

    fn value(&mut self, from: &Type, to: &Type) -> Result<()> {
        match (from, to) {
            (Type::Actor, _) => self.actor()?,
            (Type::Enum(from), Type::Enum(to)) => self.member(*from, *to)?,
            (Type::Optional(_), _) if self.from.take_none() => self.to.push(f64::NAN),
            (Type::Optional(from), Type::Optional(to)) => {
                self.to.extend(self.from.take(matches!(**from, Type::Record(_)).into())?);
                self.value(from, to)?;
            }
            (Type::List(from), Type::List(to)) => (0..self.count()?).try_for_each(|_| self.value(from, to))?,
            (Type::Record(from), Type::Record(to)) => self.record(from, to)?,
            _ => self.to.extend(self.from.value(from)?),
        }
        Ok(())
    }

    /// Fields are nearly always in the same order on both sides. One that is not sends the reader back to the first.
    fn record(&mut self, from: &[(String, Type)], to: &[(String, Type)]) -> Result<()> {
        let (start, mut next) = (self.from, 0);
        for (name, ty) in to {
            let Some(index) = from.iter().position(|(other, _)| other == name) else {
                self.starting_value(ty);
                continue;
            };
            if index < next {
                (self.from, next) = (start, 0);
            }
            self.skip(&from[next..index])?;
            self.value(&from[index].1, ty)?;
            next = index + 1;
        }
        self.skip(&from[next..])
    }

    fn skip(&mut self, fields: &[(String, Type)]) -> Result<()> {
        fields.iter().try_for_each(|(_, ty)| self.from.value(ty).map(drop))
    }

    /// For a field that the pack has gained.
    fn starting_value(&mut self, ty: &Type) {
        match ty {
            Type::Optional(_) => self.to.push(f64::NAN),
            Type::Actor => self.to.push(NO_SUCH_ID),
            Type::Record(fields) => fields.iter().for_each(|(_, ty)| self.starting_value(ty)),
            _ => self.to.push(0.0),
        }
    }
}
