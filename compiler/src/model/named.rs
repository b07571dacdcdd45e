use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Named {
    pub name: String,
    /// Its former names, oldest first.
    pub was: Vec<String>,
    pub doc: String,
    /// The default span if the compiler declares it.
    pub span: Span,
}

impl Named {
    pub fn built_in(name: impl Into<String>, doc: &str) -> Self {
        Self { name: name.into(), doc: doc.into(), ..Self::default() }
    }

    pub fn oldest(&self) -> &str {
        self.was.first().unwrap_or(&self.name)
    }

    /// The name of something that belongs to this, and is renamed with it.
    pub fn within(&self, before: &str, after: &str) -> Self {
        let wrap = |name: &String| format!("{before}{name}{after}");
        Self { name: wrap(&self.name), was: self.was.iter().map(wrap).collect(), doc: String::new(), span: self.span }
    }

    pub fn add_former_names(&mut self, names: impl IntoIterator<Item = String>) {
        for name in names {
            if !self.was.contains(&name) {
                self.was.push(name);
            }
        }
    }
}
