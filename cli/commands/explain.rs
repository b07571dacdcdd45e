use anyhow::Result;
use serde_json::json;
use tagalong_compiler::{Code, nearest};
use tagalong_files::Usage;

use crate::print::Printer;

const PAGES: &str = include_str!("../../docs/errors.md");

#[derive(clap::Args)]
pub struct Explain {
    /// As it stands above a message, such as `needs-quotes`. Without one, all are listed.
    code: Option<String>,
}

impl Explain {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let codes: Vec<&str> = Code::ALL.iter().map(|code| code.name()).collect();
        let Some(code) = &self.code else {
            return printer.say(|| codes.join("\n"), json!({"codes": codes})).map(|()| true);
        };
        let pages = PAGES.replace("\r\n", "\n");
        let Some(page) =
            pages.split("\n## ").find_map(|section| section.strip_prefix(code.as_str())?.strip_prefix('\n'))
        else {
            let advice = nearest(code, codes)
                .map_or("`tagalong explain` lists them".into(), |guess| format!("did you mean `{guess}`?"));
            return Err(Usage(format!("there is no code `{code}`; {advice}")).into());
        };
        let mut is_example = false;
        let mut plain = |line: &str| {
            is_example ^= line.starts_with("```");
            (!line.starts_with("```")).then(|| format!("{}{line}", if is_example { "    " } else { "" }))
        };
        let text = page.trim().lines().filter_map(&mut plain).collect::<Vec<_>>().join("\n");
        printer.say(|| format!("{code}\n\n{text}"), json!({"code": code, "page": page.trim()})).map(|()| true)
    }
}
