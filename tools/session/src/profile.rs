//! Where a game's steps went, read from a build for profiling.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use tagalong_compiler::instrument::{PROFILE_QUERY, Rule};
use tagalong_runtime::World;

use crate::Rules;

/// A rule under one chain of callers.
struct Node<'r> {
    parent: usize,
    rule: Option<&'r Rule>,
    calls: u64,
    own_steps: u64,
    /// With those of the rules that it runs.
    all_steps: u64,
}

pub struct Profile<'r> {
    rules: &'r Rules,
    /// The first is the root, and each comes after its parent.
    nodes: Vec<Node<'r>>,
}

pub struct Rank<'r> {
    pub rule: &'r Rule,
    pub calls: u64,
    pub own_steps: u64,
    pub all_steps: u64,
}

impl<'r> Profile<'r> {
    pub fn read(world: &mut World, rules: &'r Rules) -> Result<Self> {
        let known = &rules.output.as_ref().context("a profile needs the pack's sources")?.rules;
        let node = |&[parent, rule, calls, steps]: &[i64; 4]| {
            let rule = usize::try_from(rule).ok().and_then(|rule| known.get(rule));
            Node {
                parent: parent as usize,
                rule,
                calls: calls as u64,
                own_steps: steps as u64,
                all_steps: steps as u64,
            }
        };
        let mut nodes: Vec<Node> = world.query::<Vec<i64>>(PROFILE_QUERY, ())?.as_chunks().0.iter().map(node).collect();
        for index in (1..nodes.len()).rev() {
            let (parent, steps) = (nodes[index].parent, nodes[index].all_steps);
            nodes[parent].all_steps += steps;
        }
        Ok(Self { rules, nodes })
    }

    pub fn steps(&self) -> u64 {
        self.nodes.first().map_or(0, |root| root.all_steps)
    }

    /// By their own steps, most first.
    pub fn ranks(&self) -> Vec<Rank<'r>> {
        let mut ranks: HashMap<&Rule, Rank> = HashMap::new();
        for (node, rule) in self.nodes.iter().filter_map(|node| Some((node, node.rule?))) {
            let rank = ranks.entry(rule).or_insert(Rank { rule, calls: 0, own_steps: 0, all_steps: 0 });
            rank.calls += node.calls;
            rank.own_steps += node.own_steps;
            rank.all_steps += node.all_steps;
        }
        let mut ranks: Vec<Rank> = ranks.into_values().filter(|rank| rank.own_steps > 0).collect();
        ranks.sort_by_key(|rank| (std::cmp::Reverse(rank.own_steps), rank.rule.span, &rank.rule.name));
        ranks
    }

    /// An SVG picture. Each rule is a bar as wide as its steps, with those that it runs below it.
    pub fn flame_graph(&self) -> Result<String> {
        const WIDTH: f64 = 1200.0;
        const BAR: usize = 20;
        const LETTER: f64 = 7.3;
        let (mut bars, scale) = (String::new(), WIDTH / self.steps().max(1) as f64);
        // For each node: its depth, and where its next child starts.
        let mut places = vec![(0, 0.0); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(rule) = node.rule else { continue };
            let ((depth, x), width) = (places[node.parent], node.all_steps as f64 * scale);
            (places[node.parent].1, places[index]) = (x + width, (depth + 1, x));

            let (name, y, hue) = (rule.name.replace('`', ""), depth * BAR, 10 + index * 17 % 45);
            let share = 100.0 * width / WIDTH;
            let tip = format!("{name} at {}: {share:.1}%, {} calls", self.rules.place_of(rule), node.calls);
            let label: String = name.chars().take(((width - 6.0) / LETTER) as usize).collect();
            write!(
                bars,
                r#"<g><title>{}</title><rect x="{x:.1}" y="{y}" width="{width:.1}" height="{BAR}" "#,
                as_xml(&tip)
            )?;
            write!(bars, r#"fill="hsl({hue},85%,68%)" stroke="white" stroke-width="0.5"/>"#)?;
            writeln!(bars, r#"<text x="{:.1}" y="{}">{}</text></g>"#, x + 3.0, y + 14, as_xml(&label))?;
        }
        let height = BAR * places.iter().map(|(depth, _)| *depth).max().unwrap_or(0).max(1);
        let size = format!(r#"width="{WIDTH}" height="{height}" font-family="monospace" font-size="12""#);
        Ok(format!("{} {size}>\n{bars}</svg>\n", tagalong_files::FLAME_GRAPH_START))
    }
}

fn as_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}
