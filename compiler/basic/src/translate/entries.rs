//! The code that the runtime enters: after an error, and for a variable in a macro string.

use std::collections::{BTreeMap, BTreeSet};

use msxc_source::{Diagnostic, Span};

use super::{Attempt, Translator};
use crate::expr::{Expr, Op, VariableId, call};
use crate::fault::Fault;
use crate::flow::{SiteId, Task};
use crate::graph::{Action, NodeId};
use crate::runtime::{self, Gives};
use crate::syntax::ast::{self, Kind, Reference, Relation, Resume, Statement as S};
use crate::syntax::keyword::Keyword as K;
use crate::syntax::{Token, parse_reference};

const MOST_MACRO_NAMES: usize = 255;

impl Translator<'_> {
    /// Holds the site that is running, or with `failed`, the one that had the error.
    fn site_variable(&mut self, failed: bool) -> VariableId {
        self.named(if failed { "failed statement" } else { "statement" }.into(), Kind::Integer)
    }

    fn can_be_resumed(&self, site: SiteId) -> bool {
        let site = &self.flow.sites[site];
        let statement = self.flow.steps.all[site.step].statement();
        let cannot_fail = matches!(statement, None | Some(S::Remark(_) | S::Data(_) | S::Else));
        self.flow.steps.resumable && site.catches_errors() && !cannot_fail
    }

    pub(super) fn note_for_resume(&mut self) {
        if self.can_be_resumed(self.site) {
            let variable = self.site_variable(false);
            self.set(variable, self.resumable_sites);
            self.resumable_sites += 1;
        }
    }

    pub(super) fn on_error(&mut self, line: u16) -> Attempt {
        if line == 0 {
            self.set(runtime::ERROR_TARGET, 0);
            let is_calm = Expr::from(runtime::ERROR_ACTIVE).is(Relation::EQUAL, 0);
            self.unless(is_calm, |translator| translator.halt("error_give_up", []));
        } else {
            let step = self.line(line)?;
            let index = self.flow.steps.error_handlers.iter().position(|&known| known == step);
            self.set(runtime::ERROR_TARGET, index.map_or(0, |index| index as i32 + 1));
        }
        Ok(())
    }

    pub(super) fn resume(&mut self, resume: Resume) -> Attempt {
        self.require(runtime::ERROR_ACTIVE.into(), Fault::ResumeWithoutError);
        let line = if let Resume::Line(line) = resume { Some(self.line(line)?) } else { None };
        self.set(runtime::ERROR_ACTIVE, 0);
        self.set(runtime::ERROR_CODE, 0);
        match line {
            Some(step) => self.go_to(step),
            None => {
                let table = self.resume_table(usize::from(resume == Resume::Next));
                self.jump(table);
            }
        }
        Ok(())
    }

    /// Goes to the statement that failed, or to the one after it.
    fn resume_table(&mut self, which: usize) -> NodeId {
        if let Some(table) = self.resume_tables[which] {
            return table;
        }
        let flow = self.flow;
        let sites = flow.sites.iter().filter(|&(id, _)| self.can_be_resumed(id));
        let targets = sites
            .map(|(_, site)| self.node_at(flow.steps.all[site.step].resumes[which], site.types));
        let targets = targets.flatten().collect();
        let failed = self.site_variable(true);
        let table =
            self.aside(|translator| translator.close(Action::Switch(failed.into()), targets));
        *self.resume_tables[which].insert(table)
    }

    /// Writes `body` for each set of default types that `sites` have, and the choice among them.
    fn for_current_types(
        &mut self,
        sites: Vec<SiteId>,
        body: impl Fn(&mut Self),
    ) -> Option<NodeId> {
        let by_types: BTreeMap<_, _> =
            sites.into_iter().map(|s| (self.flow.sites[s].types, s)).collect();
        let first_node = self.graph.nodes.len() as u32;
        let (&last_types, _) = by_types.last_key_value()?;
        let (entry, current) = (self.node(), Expr::from(self.types_variable()));
        self.open = entry;
        for (types, site) in by_types {
            self.begin(site, self.open);
            let path = self.aside(&body);
            match types == last_types {
                true => self.jump(path),
                false => self.jump_if(current.clone().is(Relation::EQUAL, types.0 as i32), path),
            }
        }
        (first_node..self.graph.nodes.len() as u32)
            .for_each(|id| self.graph.nodes[NodeId(id)].caught = false);
        Some(entry)
    }

    pub(super) fn recovery(&mut self) {
        let flow = self.flow;
        let sites = flow.sites.iter().filter(|(_, site)| site.catches_errors());
        self.graph.recovery =
            self.for_current_types(sites.map(|(id, _)| id).collect(), |translator| {
                let [running, failed] =
                    [false, true].map(|failed| translator.site_variable(failed));
                translator.set(failed, running);
                let handlers = flow.steps.error_handlers.iter();
                let cases = handlers.map(|&step| translator.aside(|t| t.go_to(step))).collect();
                translator.close(Action::Switch(Expr::from(runtime::ERROR_TARGET).plus(-1)), cases);
            });
    }

    pub(super) fn macro_fetch(&mut self) {
        let flow = self.flow;
        let scans = |site: &SiteId| {
            matches!(
                flow.steps.all[flow.sites[*site].step].statement(),
                Some(S::Command(K::Draw | K::Play, _))
            )
        };
        let names = self.macro_names();
        self.graph.macro_fetch =
            self.for_current_types(flow.sites.ids().filter(scans).collect(), |translator| {
                translator.keeps_strings = true;
                let done = translator.aside(|t| t.close(Action::Leave, Vec::new()));
                let mut cases = Vec::new();
                for reference in names.values() {
                    cases.push(translator.aside(|t| match t.give(reference) {
                        Ok(()) => t.jump(done),
                        Err(fault) => t.fail(fault),
                    }));
                }
                cases.push(done);
                translator.close(Action::Switch(call("macro_wanted", Gives::BYTE, [])), cases);
            });
        if self.graph.macro_fetch.is_some() && names.len() > MOST_MACRO_NAMES {
            let message = format!("PLAY and DRAW strings name over {MOST_MACRO_NAMES} variables");
            self.report(Diagnostic::error(Span::NONE, message));
        }
        self.graph.macro_names = names.into_keys().collect();
    }

    fn give(&mut self, reference: &Reference) -> Attempt {
        let value = self.target(reference)?;
        match value.kind {
            Kind::Text => self.run_routine("macro_give_string", [value.expr.bytes()]),
            _ => self.run_routine("macro_give_number", [Op::ToInteger.of([value.expr])]),
        }
        Ok(())
    }

    /// Whatever may stand between `=` or `X` and `;`, as the runtime's scanner spells it.
    fn macro_names(&self) -> BTreeMap<Vec<u8>, Reference> {
        let tokens = self.flow.steps.all.values().flat_map(|step| match step.task {
            Task::Statement(part) => &part.tokens[..],
            _ => &[],
        });
        let literals = tokens
            .filter_map(|token| if let Token::Text(text) = token { Some(&text[..]) } else { None });
        let compact =
            |text: &[u8]| text.iter().filter(|&&b| b != b' ').map(u8::to_ascii_uppercase).collect();
        let texts: BTreeSet<Vec<u8>> =
            literals.chain(self.graph.data.texts()).map(compact).collect();
        let mut spellings = BTreeSet::new();
        for command in texts.iter().flat_map(|text| text.split(|&byte| byte == b';').rev().skip(1))
        {
            let starts = (0..command.len()).filter(|&at| b"=X".contains(&command[at]));
            spellings.extend(starts.map(|at| command[at + 1..].to_vec()));
        }
        let statements = || self.flow.steps.statements();
        let is_computed = |argument: &Option<_>| !matches!(argument, Some(ast::Expr::Text(_)));
        let computes = statements().any(
            |s| matches!(s, S::Command(K::Draw | K::Play, all) if all.iter().any(is_computed)),
        );
        let asks = statements().any(|s| matches!(s, S::Input { .. } | S::LineInput { .. }));
        if computes && (asks || texts.iter().any(|text| text.starts_with(b";"))) {
            spellings.extend(self.plain_names().iter().map(|name| name.to_string().into_bytes()));
        }
        let named = |text: Vec<u8>| {
            Some((text.clone(), parse_reference(&text).filter(|_| text.len() < 256)?))
        };
        spellings.into_iter().filter_map(named).collect()
    }
}
